"""The files that people write: `.env` and motions."""

import csv
import io
import json
import unicodedata
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from hustings.bot.app.config.env_file import read_env_file
from hustings.bot.core.input.limits import TOPIC_CHARACTERS
from hustings.bot.core.input.text import one_line
from hustings.bot.core.refusals import SetupError
from hustings.bot.tournament.motions import read_motions
from tests.end_to_end.properties.texts import examples, made_of

savings = st.tuples(st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]), st.sampled_from(["\n", "\r\n", "\r"]))
values = made_of([*"ab1$=:/@-_.猫", "${A}"], 8).filter(bool)
assignments = st.sampled_from(
    ["{}={}", "export {}={}", "{} = {} # why", '{}="{}"', "{}='{}'", "{}=“{}”", "\n# no\n{}={}\u200b"]
)
motions = made_of([*"ab猫😀,;|\"'# ", "e\u0301", " motion b", "1."], 10).map(lambda rest: one_line(f"Ban {rest}"))
junk = made_of(
    [*"ab猫=,;|\t\"'#\n\r\\{}[]: \x1a\ufeff", "motion", '"motion"', '"motions"', "1.", "null", "x" * 300, "\\ud800"]
)


def saved(name, text, saving=("utf-8", "\n")):
    Path(name).write_text(text, encoding=saving[0], newline=saving[1])
    return Path(name)


@examples
@given(st.dictionaries(st.sampled_from(["A", "B_2", "DISCORD_TOKEN"]), values), assignments, savings)
def test_settings_come_back_however_they_are_saved(settings, assignment, saving):
    text = "\n".join(assignment.format(*each) for each in settings.items())
    assert read_env_file(saved(".env", text, saving)) == settings


@examples
@given(junk, junk)
def test_a_broken_env_file_is_refused_without_showing_it(before, after):
    try:
        settings = read_env_file(saved(".env", f"{before}the-secret{after}"))
    except SetupError as error:
        settings = {"refusal": str(error)}
    assert all(settings.values())
    assert "the-secret" not in settings.get("refusal", "")


def as_table(delimiter):
    def write(written):
        file = io.StringIO()
        csv.writer(file, delimiter=delimiter, lineterminator="\n").writerows([("id", "Motion"), *enumerate(written)])
        return file.getvalue()

    return write


FORMS = [
    ("m.txt", "\n".join),
    ("m.txt", lambda written: "\n".join(f"{number}. {each}" for number, each in enumerate(written, 1))),
    ("m.json", json.dumps),
    ("m.jsonl", lambda written: "\n".join(json.dumps({"topic": each}) for each in written)),
    *(("m.csv", as_table(delimiter)) for delimiter in ",;\t"),
]


@examples
@given(st.lists(motions, min_size=1, max_size=5, unique=True), st.sampled_from(FORMS), savings)
def test_motions_come_back_in_any_form(written, form, saving):
    name, write = form
    assert read_motions(saved(name, write(written), saving)) == [unicodedata.normalize("NFC", each) for each in written]


@examples
@given(junk, st.sampled_from(["m.txt", "m.csv", "m.json"]))
def test_any_file_gives_lawful_motions_or_is_refused(text, name):
    try:
        found = read_motions(saved(name, text))
    except SetupError:
        return
    assert found
    assert all(0 < len(each) <= TOPIC_CHARACTERS and each == one_line(each) for each in found)
