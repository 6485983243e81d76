"""What the library shows can't be taken back, so each name must be one that its page promises."""

import inspect
import re
from dataclasses import fields, is_dataclass
from pathlib import Path

import hustings
from hustings.adapters.library import events, turns

PAGE = (Path(__file__).parents[3] / "docs/library.md").read_text(encoding="utf-8")


def test_every_public_name_argument_and_field_is_documented():
    public = [getattr(hustings, name) for name in hustings.__all__]
    functions = filter(inspect.isfunction, public)
    types = filter(is_dataclass, [*vars(events).values(), *vars(turns).values()])
    names = {
        *hustings.__all__,
        *(argument for function in functions for argument in inspect.signature(function).parameters),
        *(field.name for each in types for field in fields(each)),
    }
    documented = set(re.findall(r"\w+", " ".join(re.findall("`([^`\n]+)`", PAGE))))
    assert names - documented == set()


def test_a_stream_can_only_be_read_and_closed():
    assert [name for name in dir(hustings.run_debate("Cities should ban cars")) if name[0] != "_"] == ["aclose"]
