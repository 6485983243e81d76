"""Cleaning and cutting untrusted text. Lengths are in code points."""

import re
import unicodedata

CUT_MARK = " […]"
LONGEST_NORMALISED = 1000

# Control characters would drive a terminal, and a lone surrogate cannot be stored as UTF-8.
# An escape takes its sequence with it. A pattern that opens with one set of characters is searched fastest.
_UNSAFE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufeff\u202a-\u202e\u2066-\u2069](?:(?<=\x1b)\\[[0-9;]{0,32}[A-Za-z])?"
)
_SENTENCE_END = re.compile(r"(?:(?<!\d)[.!?]|(?<=\d\d)[.!?])[\"'”’)*_]*(?=\s)|[。！？][”’」）*_]*|\S(?=\n\n)")
_FENCE = re.compile(r"^ {0,3}```", re.MULTILINE)
_CLOSING_FENCE = "\n```\n"


def clean(text: str) -> str:
    return _UNSAFE.sub("", text.replace("\r\n", "\n").replace("\r", "\n")).strip()


def one_line(text: str) -> str:
    return " ".join(clean(text).split())


def normalised(text: str) -> str:
    """A full-width "３" as "3". Time grows with the square of a run of accents, so a long text is left as it is."""
    return unicodedata.normalize("NFKC", text) if len(text) <= LONGEST_NORMALISED else text


def shorten(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1].rstrip() + "…"


def natural_break(text: str, earliest: int, latest: int) -> int:
    """The last sentence end in this range, else the last space, else `latest`."""
    ends = [found.end() for found in _SENTENCE_END.finditer(text[: latest + 1])]
    space = text.rfind(" ", earliest, latest + 1)
    return max((end for end in ends if earliest <= end <= latest), default=space if space > 0 else latest)


def first_sentence(text: str, at_least: int) -> str:
    end = _SENTENCE_END.search(text, at_least)
    return text[: end.end()] if end else text


def cut_at_sentence(text: str, min_length: int, max_length: int) -> str:
    """End the text early with a visible mark, within both limits."""
    room = max_length - len(CUT_MARK) - (len(_CLOSING_FENCE) if _FENCE.search(text) else 0)
    if room < 1:
        return text[: max_length - 1] + "…"
    latest = min(room, len(text))
    earliest = min(max(min_length, latest // 3), latest)
    kept = text[: natural_break(text + " ", earliest, latest)]
    if len(_FENCE.findall(kept)) % 2:
        kept += _CLOSING_FENCE
    marked = kept + CUT_MARK
    return marked if len(marked) >= min_length else shorten(text, max_length)


def mark_unfinished(text: str) -> str:
    """Text that broke off, taken back to its last whole sentence."""
    return text and cut_at_sentence(text, 1, len(text) + len(CUT_MARK))
