"""The rules name no seat and no format, and whatever shows a match is given a view of it."""

import ast
import re

from hustings.bot.core.format import Job
from hustings.bot.formats.files import builtin, meeting
from tests.support.shared import PROJECT

# Setting a match up is an edge: it reads the options, which have the public names.
RULES = [*(PROJECT / "bot/core").rglob("*.py"), *(PROJECT / "bot/engine").rglob("*.py")]
RULES = [file for file in RULES if not file.is_relative_to(PROJECT / "bot/engine/setup")]
SETTING_UP = (("club", "planning.py"), ("club", "rooms.py"), ("arena", "legs.py"))  # likewise
RULES = [file for file in RULES if file.parts[-2:] not in SETTING_UP]


def names_in(file):
    """Its strings, the attributes that it uses and the modules that it imports from."""
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        match node:
            case ast.Constant(value=str() as name) | ast.Attribute(attr=name) | ast.ImportFrom(module=name):
                yield name.casefold()


def test_no_rule_names_a_seat_or_a_format():
    seats = {*meeting().seats, *(seat for file in builtin().values() for seat in file.content.all_seats)}
    banned = {*seats, *builtin(), "hustings.bot.formats.public_names"} - set(
        Job
    )  # the chair's seat is named for its job
    assert banned >= {"pro", "executor", "oxford"}
    named = [(file.name, name) for file in RULES for name in names_in(file) if name in banned]
    assert named == [("languages.py", "chinese")]  # the language


def test_only_the_public_names_and_old_payloads_name_a_format():
    files = (file for folder in ("adapters", "bot", "storage") for file in (PROJECT / folder).rglob("*.py"))
    quoted = re.compile("|".join(f'"{name}"' for name in builtin()))
    naming = {file.name for file in files if quoted.search(file.read_text(encoding="utf-8"))}
    defaults = {"files.py", "matches.py", "library.py", "events.py"}  # which say that `standard` is the default
    assert naming - defaults == {"public_names.py", "old_payloads.py", "views.py"}  # the room's page has a `blind` flag


def test_no_adapter_reads_a_live_match_but_through_a_view():
    files = [*(PROJECT / "adapters").rglob("*.py"), *(PROJECT / "bot/run").glob("*.py")]
    assert [file.name for file in files if re.search(r"live\.state\b", file.read_text(encoding="utf-8"))] == []
