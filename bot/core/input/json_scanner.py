"""Finds JSON values within other text."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

# What may lie between the values of a file: commas, comments and code fences too.
BETWEEN_VALUES = re.compile(r"(?:[\s,\ufeff\x1a]|(?:#|//|```).*)*+")


class Scanned(NamedTuple):
    value: Any
    place: slice
    error: Exception | None = None  # then it only looked like a value


def scan(
    text: str,
    lead: re.Pattern[str],
    position: int = 0,
    *,
    nested: bool = False,
    as_object: Callable[[list[tuple[str, Any]]], Any] | None = None,
) -> Iterator[Scanned]:
    """A value is tried wherever a match of `lead` ends. With `nested`, that includes the inside of another."""
    decoder = json.JSONDecoder(strict=False, object_pairs_hook=as_object)  # a string may hold raw line breaks
    while (found := lead.search(text, position)) and (start := found.end()) < len(text):
        position = start + 1
        try:
            value, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            yield Scanned(None, slice(start, position), error)
        else:
            yield Scanned(value, slice(start, end))
            position = position if nested else end
