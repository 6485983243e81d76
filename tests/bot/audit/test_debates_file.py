"""A file of debates, as people save it."""

import json
from pathlib import Path

import pytest

from hustings.bot.audit.cases import Case, Said
from hustings.bot.audit.debates_file import read_debates
from hustings.bot.core.refusals import SetupError
from hustings.bot.formats.public_names import Role, Winner

SPEECHES = [
    {"round": 1, "side": "opposing", "content": "咖啡\u2028提神"},
    {"round": 1, "side": "pro", "content": "Tea"},
]
DEBATE = {"topic": "茶比咖啡好", "winner": "tie", "speeches": SPEECHES, "votes": 3}
LINE = json.dumps(DEBATE, ensure_ascii=False)


def read(data):
    Path("d.jsonl").write_bytes(data if isinstance(data, bytes) else data.encode())
    return read_debates(Path("d.jsonl"))


@pytest.mark.parametrize(
    "data",
    [
        f"{LINE}\n{LINE}",
        f"\ufeff{LINE}\r\n\r\n\ufeff{LINE},\r\n\x1a",
        f"{LINE}\n{LINE}\n".encode("utf-16"),
        f"```json\n# Voted on in May\n{LINE}\n{LINE.replace('tie', 'ｔｉｅ.')}\n```\n",
        json.dumps([DEBATE] * 2, indent=2),
        LINE.replace('"tie"', '" Draw"').replace("topic", "Topic").replace(": 1,", ': "1",') * 2,
    ],
)
def test_each_form_reads_the_same(data):
    speeches = (Said(1, Role.CON, "咖啡\u2028提神"), Said(1, Role.PRO, "Tea"))
    assert read(data) == [Case("茶比咖啡好", "zh", speeches, people_chose=Winner.DRAW)] * 2


@pytest.mark.parametrize(
    ("data", "said"),
    [
        ("", "holds no debates"),
        (LINE.encode("gb18030"), "not in UTF-8"),
        (f"{LINE}\n\n{LINE[:-9]}", "line 3: this is not JSON"),
        ("[" * 100_000, "not JSON"),
        ("[7]", "debate 1: a debate and its speeches must be objects"),
        (LINE.replace("tie", "both"), '"winner" can\'t be "both"'),
        (LINE.replace("topic", "title"), '"topic" is missing'),
        (LINE.replace('"pro"', '"con"'), "speaks twice"),
        (LINE.replace(": 1,", ": 2,"), "rounds from 1"),
        (LINE.replace(": 1,", ": 0,"), "round"),
        (LINE.replace("Tea", " "), "0 characters"),
    ],
    ids=range(11),
)
def test_a_fault_is_named_with_its_place(data, said):
    with pytest.raises(SetupError, match=said):
        read(data)
