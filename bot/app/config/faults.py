"""Checks settings against their model, and words each fault. It names the place and the cure, and quotes no value."""

import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from types import UnionType
from typing import Any, TypeVar, get_args, get_origin

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from hustings.bot.core.input.spelling import CLOSE, nearest
from hustings.bot.core.refusals import Refusal, SetupError
from hustings.bot.locales import Words

M = TypeVar("M", bound=BaseModel)
T = TypeVar("T")


def validated(model: type[M], values: Mapping[str, Any], file: Path | None = None) -> M:
    try:
        return model.model_validate(values)
    except ValidationError as failure:
        first = min(failure.errors(), key=lambda error: error["type"] != "extra_forbidden")  # it may explain the rest
        raise SetupError(_worded(first, model, file)) from None


def checked(name: str, parse: Callable[[str], T], value: str | None) -> T | None:
    """For a variable whose name, or whose choices, come from `hustings.toml`."""
    try:
        return parse(value) if value else None
    except ValueError as error:
        raise SetupError(_must_be(name, error)) from None


def _worded(error: ErrorDetails, model: type[BaseModel], file: Path | None) -> str:
    *place, key = map(str, error["loc"])
    match error["type"]:
        case "value_error" if key == "[key]":  # a table's name
            complaint = f"{error['ctx']['error']}."
        case "value_error":
            complaint = _must_be(key, error["ctx"]["error"])
        case "missing":
            complaint = f"{key} is missing. Add it."
        case "extra_forbidden":
            known = _keys_at(model, place)
            if meant := nearest(key, known, CLOSE):
                complaint = f"{key} is not known. Did you mean {meant}?"
            elif len(place) == 2 and isinstance(error["input"], dict):
                complaint = f'put a name with a dot in quotes, as in [{place[0]}."{place[1]}.{key}"].'
            else:
                complaint = f"{key} is not known. Use {', '.join(known)}. Keys and other settings go in .env."
        case _ if len(place) == 1:
            complaint = f"each entry needs a heading with its name, as in [{place[0]}.NAME]."
        case _:
            complaint = f"{key} must be a table: a [heading] in single brackets, or {{ name = value }}."
    heading = ".".join(part if re.fullmatch(r"[\w-]+", part, re.ASCII) else f'"{part}"' for part in place)
    return f"{file}{heading and f', under [{heading}]'}: {complaint}" if file else complaint


def _must_be(name: str, error: ValueError) -> str:
    """A parser's error says what the value must be, or holds a refusal that has its own sentence."""
    if isinstance(refusal := error.args[0], Refusal):
        sentence = Words().problem(refusal.problem)
        return sentence if name in sentence else f"{name}: {sentence}"
    return f"{name} must be {error}."


def _keys_at(model: Any, place: Sequence[str]) -> list[str]:
    for key in place:
        model = get_args(model)[1] if get_origin(model) is dict else model.model_fields[key].annotation
        model = get_args(model)[0] if isinstance(model, UnionType) else model
    return list(model.model_fields)
