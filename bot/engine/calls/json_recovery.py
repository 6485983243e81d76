"""Finds what a model meant as JSON: as it is, then repaired, then by pattern."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

import json_repair

from hustings.bot.core.input.json_scanner import scan

_MAX_OBJECTS_TRIED = 50
_MOST_REPAIRED_CHARACTERS = 6000  # repairing junk takes time by the square of its length
_OPENING = re.compile(r"(?=\{)")
_TRAILING_COMMA = re.compile(r",(?=\s*[}\]])")
# To the quote that is followed by JSON's own punctuation, or to the end of a text that was cut off.
_STRING_BODY = r'"((?:[^"\\]|\\.|"(?!\s*(?:[}\]]|,\s*["}\]]|\Z)))*)("?)'


def objects_in(text: str) -> Iterator[tuple[dict[str, Any], slice]]:
    """Every JSON object, whatever surrounds it, and its place. The last comes first. Keys are in lower case."""
    first = len(text)
    for _ in range(_MAX_OBJECTS_TRIED):
        first = max(text.rfind("{", 0, first), 0)
    found = {
        each.place.start: (each.value, each.place)
        for candidate in dict.fromkeys((_TRAILING_COMMA.sub(" ", text), text))  # as it was written comes out on top
        for each in scan(candidate, _OPENING, first, nested=True, as_object=_fields)
        if not each.error
    }
    return (found[start] for start in sorted(found, reverse=True))


def _fields(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A key that is given two different values has none."""
    fields: dict[str, Any] = {}
    for written, value in pairs:
        key = written.strip().casefold()
        fields[key] = value if fields.get(key, value) == value else None
    return fields


def object_with(text: str, key: str) -> dict[str, Any] | None:
    return next((found for found, _ in objects_in(text) if key in found), None)


def repaired_with(text: str, key: str) -> dict[str, Any] | None:
    """The last object that has this key, mended by guesswork. Never for scores: it reads a cut-off 10 as 1."""
    named = [found.start() for found in re.finditer(rf"""\b{key}["']?\s*:""", text, re.IGNORECASE)]
    start = text.rfind("{", 0, named[-1]) if named else -1
    if start < 0 or len(text) - start > _MOST_REPAIRED_CHARACTERS:
        return None
    try:
        mended = json_repair.loads(text[start:])
    except (ValueError, RecursionError):
        return None
    objects = (
        _fields([*each.items()]) for each in (mended if isinstance(mended, list) else [mended]) if type(each) is dict
    )
    return next((each for each in objects if key in each), None)


def blanked(text: str, places: Iterable[slice]) -> str:
    for place in places:
        text = text[: place.start] + " " * (place.stop - place.start) + text[place.stop :]
    return text


def without_strings(text: str, *keys: str) -> str:
    """These keys' texts as spaces, since one may quote a speech that imitates a field."""
    key = f"(?:{'|'.join(keys)})"
    opening = rf"""\b{key}["'*]*+\s*+:[\s*]*+"""
    in_double, in_single = r'(?:[^"\\]|\\.)*+', r"(?:[^'\\]|\\.|'(?=\w))*+"
    to_line_end = rf"(^[-* \t]*+{key}\**:)([^\n]*)"
    pattern = rf"""({opening}")({in_double})|({opening}')({in_single})|({opening}“)([^”\n]*)|{to_line_end}"""

    def blank(found: re.Match[str]) -> str:
        lead, words = (group for group in found.groups() if group is not None)
        return lead + " " * len(words)

    return re.sub(pattern, blank, text, flags=re.DOTALL | re.IGNORECASE | re.MULTILINE)


def is_placeholder(value: object) -> bool:
    """As in an echo of the shape or the schema that was asked for."""
    return "type" in value if isinstance(value, dict) else value in ("...", "…", "N")


def string_by_pattern(text: str, key: str) -> str:
    found = re.search(rf'"?{key}"?\s*[:：]\s*{_STRING_BODY}', text, re.DOTALL | re.IGNORECASE)
    if found:
        return _unescaped(found[1]) + ("" if found[2] else "…")
    unquoted = re.search(rf"\b{key}\W{{0,3}}[:：][\s*]*(.+)", text, re.IGNORECASE)
    return unquoted[1].strip("'\", ") if unquoted else ""


def _unescaped(body: str) -> str:
    with suppress(ValueError):
        return str(json.loads(f'"{body}"', strict=False))
    return body.replace('\\"', '"').replace("\\n", "\n")
