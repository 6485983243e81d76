"""What the library shows can't be taken back, so each name must be one that its page promises."""

import inspect
import re
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import get_args

import pytest

import hustings
from hustings.adapters.library import events, turns

PAGE = (Path(__file__).parents[3] / "docs/library.md").read_text(encoding="utf-8")
# Where each type's fields are given, if not in the row that begins with its name or its `type`.
ROWS = {"Config": "debate_start", "Score": "Round", "Spend": "Result"}
TYPES = [each for module in (events, turns) for each in vars(module).values() if is_dataclass(each)]


def names_in(text):
    return set(re.findall(r"\w+", " ".join(re.findall("`([^`\n]+)`", text))))


def first_columns(heading):
    """Of each table with this heading, the names in the first column."""
    tables = re.findall(rf"^\| {heading} \|.*\n((?:\|.*\n)+)", PAGE, re.MULTILINE)
    return [names_in(" ".join(row.split("|")[1] for row in table.splitlines())) for table in tables]


def title_of(kind):
    return next((field.default for field in fields(kind) if field.name == "type"), kind.__name__)


def parameters(*functions):
    return {name for function in functions for name in inspect.signature(function).parameters}


def test_every_public_name_is_documented():
    assert set(hustings.__all__) - names_in(PAGE) == set()


def test_the_tables_of_arguments_are_the_functions_arguments():
    assert first_columns("Argument") == [
        parameters(hustings.run_debate, hustings.run_brainstorm),
        parameters(hustings.join_debate) - {"url"},  # the sentence above its table explains that
    ]


def test_the_table_of_events_lists_every_event():
    assert first_columns("`type`") == [set(map(title_of, get_args(hustings.Event)))]


@pytest.mark.parametrize("kind", TYPES, ids=lambda kind: kind.__name__)
def test_each_field_is_documented_with_its_own_type(kind):
    names = {field.name for field in fields(kind)} - {"type"}
    if tables := first_columns(f"`{kind.__name__}` field"):
        assert tables == [names]
    else:
        title = ROWS.get(kind.__name__) or title_of(kind)
        (row,) = re.findall(rf"^\| `{title}` \|([^|]*)", PAGE, re.MULTILINE)
        assert names - names_in(row) == set()


def test_a_stream_can_only_be_read_and_closed():
    assert [name for name in dir(hustings.run_debate("Cities should ban cars")) if name[0] != "_"] == ["aclose"]
