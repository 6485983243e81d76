"""Finds what a model meant as JSON: as it is, then repaired, then by pattern."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

_MAX_OBJECTS_TRIED = 50
_TRAILING_COMMA = re.compile(r",\s*(?=[}\]])")
_LENIENT = json.JSONDecoder(strict=False)  # allows raw line breaks and tabs in a string
# To the quote that is followed by JSON's own punctuation, or to the end of a text that was cut off.
_STRING_BODY = r'"((?:[^"\\]|\\.|"(?!\s*(?:[}\]]|,\s*["}\]]|\Z)))*)("?)'


def objects_in(text: str) -> Iterator[dict[str, Any]]:
    """Every JSON object, whatever surrounds it. The last comes first."""
    for candidate in (text, _TRAILING_COMMA.sub("", text)):
        for brace in islice(reversed(list(re.finditer(r"\{", candidate))), _MAX_OBJECTS_TRIED):
            with suppress(ValueError, RecursionError):
                found = _LENIENT.raw_decode(candidate, brace.start())[0]
                yield {key.strip().casefold(): value for key, value in found.items()}


def object_with(text: str, key: str) -> dict[str, Any] | None:
    return next((found for found in objects_in(text) if key in found), None)


def without_strings(text: str, *keys: str) -> str:
    """These keys' texts as spaces, since one may quote a speech that imitates a field."""
    pattern = rf'("(?:{"|".join(keys)})"\s*:\s*")((?:[^"\\]|\\.)*)'
    return re.sub(pattern, lambda found: found[1] + " " * len(found[2]), text, flags=re.DOTALL | re.IGNORECASE)


def string_by_pattern(text: str, key: str) -> str:
    found = re.search(rf'"?{key}"?\s*[:：]\s*{_STRING_BODY}', text, re.DOTALL | re.IGNORECASE)
    if found:
        return _unescaped(found[1]) + ("" if found[2] else "…")
    unquoted = re.search(rf"\b{key}\W{{0,3}}[:：][\s*]*(.+)", text, re.IGNORECASE)
    return unquoted[1].strip("'\", ") if unquoted else ""


def strings_by_pattern(text: str, key: str) -> list[str]:
    """The whole items of a list, even if the list itself was cut off."""
    found = re.search(rf'"{key}"\s*:\s*\[((?:\s*"(?:[^"\\]|\\.)*"\s*,?)*)', text, re.DOTALL | re.IGNORECASE)
    return [_unescaped(item) for item in re.findall(r'"((?:[^"\\]|\\.)*)"', found[1], re.DOTALL)] if found else []


def _unescaped(body: str) -> str:
    with suppress(ValueError):
        return str(_LENIENT.decode(f'"{body}"'))
    return body.replace('\\"', '"').replace("\\n", "\n")
