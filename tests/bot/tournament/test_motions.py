"""A file of motions, as people save it."""

import json
from pathlib import Path

import pytest

from hustings.bot.core.refusals import SetupError
from hustings.bot.tournament.motions import read_motions

A, B = MOTIONS = ["Ban cars, and build trams", "-1 比 0 更好"]


def read(name, text, encoding="utf-8"):
    Path(name).write_bytes(text.encode(encoding))
    return read_motions(Path(name))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("m.txt", f"# Spring\n\n  {A} \r\n{B}\u200b\r\n{A}"),
        ("m.txt", f"1. {A}\n2) {B}\n"),
        ("m.md", f"- {A}\n- {B}\n"),
        ("m.csv", f'"{A}"\n{B}\n'),
        ("m.csv", f"Motion\n{A}\n{B}\n"),
        ("m.csv", f'motion,,\n"{A}",,\n{B},,\n,,\n'),
        ("m.csv", f'Motions,,\n\nid,topic, Motion \n1,transport,"{A}"\n2,maths,{B}\n3,none,\n'),
        ("m.csv", f'sep=;\n序号;辩题\n1;"Ban cars,\nand build trams"\n2;{B}\n'),
        ("m.tsv", f"id\tmotion\n1\t{A}\n2\t{B}\n"),
        ("m.jsonl", "\n".join(json.dumps({"id": 1, "motion": each}) for each in MOTIONS) + "\n\n"),
        ("m.JSONL", "\n".join(json.dumps({"Topic": each}) for each in MOTIONS)),
        ("m.json", json.dumps({"motions": [A, {"motion": B}]}, indent=2)),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_every_form_gives_the_same_motions(name, text, encoding):
    assert read(name, text, encoding) == MOTIONS


@pytest.mark.parametrize(
    ("name", "text", "named"),
    [
        ("m.txt", "\n \n", "holds no motions"),
        ("m.csv", "id,motion\n", "holds no motions"),
        ("m.txt", f"{A}\n{'x' * 501}", "Line 2 of m.txt has 501 characters"),
        ("m.csv", f"id,motion\n1,{A}", "Line 2 of m.csv has more cells"),
        ("m.csv", f"1,Tea\n2,{B}", "none is headed `motion`"),
        ("m.csv", 'id,motion\n1,"Tea\n2,Coffee\n3,Milk\n', "Line 2 of m.csv can't be read: .* Close each quote"),
        ("m.jsonl", '{"motion": "Tea"}\n{"motion": ', "m.jsonl, line 2: this is not JSON"),
        ("m.jsonl", '{"motion": "Tea"}\n{"id": 2}', "Line 2 of m.jsonl has an entry with no motion"),
        ("m.txt", f"id\tmotion\n1\t{B}", "Line 1 of m.txt seems to have columns"),
        ("m.txt", f"id,motion\n1,{B}", "the extension .csv"),
        ("m.txt", json.dumps(MOTIONS), "the extension .json"),
        ("m.xlsx", "PK", "Save it as CSV"),
    ],
)
def test_what_is_unclear_is_named(name, text, named):
    with pytest.raises(SetupError, match=named):
        read(name, text)


@pytest.mark.parametrize("saved", ["1.\t禁止汽车\n2.\tTax meat", "1.禁止汽车\nTax meat", "•\t禁止汽车\n- Tax meat"])
def test_list_marks_are_dropped_line_by_line(tmp_path, saved):
    (tmp_path / "motions.txt").write_text(saved, encoding="utf-8")
    assert read_motions(tmp_path / "motions.txt") == ["禁止汽车", "Tax meat"]
