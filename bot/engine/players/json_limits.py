"""The limits on JSON from outside, by whatever route it comes."""

import json
import re
from itertools import accumulate

MAX_BODY_BYTES = 256 * 1024
MAX_DEPTH = 32
MAX_DIGITS = 100  # reading a number, or showing it, takes time by the square of its length

_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"?', re.DOTALL)
_STEPS = bytes.maketrans(b"[{]}", b"\x01\x01\xff\xff")  # 1 and -1, as signed bytes
_NOT_BRACKETS = bytes(set(range(128)) - set(b"[{]}"))


class TooDeep(ValueError):
    pass


def read_json(body: bytes) -> object:
    """Or a ValueError. The body is UTF-8, with or without a byte-order mark."""
    text = body.decode("utf-8-sig", "surrogatepass")
    if text.count("[") + text.count("{") > MAX_DEPTH and _depth(text) > MAX_DEPTH:
        raise TooDeep
    return _DECODER.decode(text)


def _depth(text: str) -> int:
    """By its brackets alone, so that nothing is built from a text that is refused."""
    steps = _STRING.sub("", text).encode("ascii", "ignore").translate(_STEPS, _NOT_BRACKETS)
    return max(accumulate(memoryview(steps).cast("b"), initial=0))


def _integer(digits: str) -> int:
    if len(digits) > MAX_DIGITS:
        raise ValueError(f"a number is over the limit of {MAX_DIGITS} digits")
    return int(digits)


_DECODER = json.JSONDecoder(strict=False, parse_int=_integer)  # not strict, because shell scripts send raw line breaks
