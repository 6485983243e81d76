"""The limits on JSON from outside, by whatever route it comes."""

import json
from typing import Any

MAX_BODY_BYTES = 256 * 1024
MAX_DEPTH = 32
MAX_DIGITS = 100  # reading a number, or showing it, takes time by the square of its length


class TooDeep(ValueError):
    pass


def read_json(body: bytes) -> object:
    """Or a ValueError. A byte-order mark is understood."""
    try:
        parsed = _DECODER.decode(body.decode(json.detect_encoding(body), "surrogatepass"))
    except RecursionError:
        raise TooDeep from None
    if body.count(b"[") + body.count(b"{") <= MAX_DEPTH:
        return parsed
    containers: list[Any] = [[parsed]]
    for _ in range(MAX_DEPTH + 1):
        items = (item for each in containers if each for item in (each.values() if type(each) is dict else each))
        if not (containers := [item for item in items if type(item) in (dict, list)]):
            return parsed
    raise TooDeep


def _integer(digits: str) -> int:
    if len(digits) > MAX_DIGITS:
        raise ValueError(f"a number is over the limit of {MAX_DIGITS} digits")
    return int(digits)


_DECODER = json.JSONDecoder(strict=False, parse_int=_integer)  # not strict, because shell scripts send raw line breaks
