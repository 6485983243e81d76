"""Reads one score as a judge wrote it: whole and on our scale, or not at all."""

import re

from hustings.bot.core.outcomes import MAX_SCORE

_HALF_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | {0x3000: 0x20}
_SCALE = rf" ?(?:/|out of|of) ?{MAX_SCORE}| ?\( ?(?:/|out of|满分) ?{MAX_SCORE} ?分?\)"
_UNIT = r"(?: ?(?:分|points?\b))?"
_SCORE = re.compile(rf"(\d{{1,2}}(?:\.\d{{1,20}})?)\**{_UNIT}({_SCALE})?{_UNIT}", re.IGNORECASE)
_SET_APART = re.compile(r"""[\s*`]*(?:\Z|[,;:.(}|"'—–。、]|//)|[\s*`]+(?:- |#)""")
# What turns the number before it into another number, a range, a guess or a mark on another scale.
_QUALIFIED = re.compile(
    r"[^\w}]*(?:\d|或|到|至|满分|也许|可能|不对|改|(?:or|to|out of|of|maybe|perhaps|possibly|actually|no wait|wait"
    r"|make that|i mean|percent|max\w*|on a|scale)\b|(?:no|and|but)\W+(?:\d|a half))",
    re.IGNORECASE,
)
_SETTLED_CHARACTERS = 24  # of comment, after which no qualification is still to come


def half_width(text: str) -> str:
    """Full-width digits and punctuation as ASCII, each in its place."""
    return text.translate(_HALF_WIDTH)


def score_from(value: object) -> float | None:
    """From a value in well-formed JSON."""
    if isinstance(value, dict):
        is_alone = value.keys() <= {"score", "reason", "comment", "explanation"}  # or another key may give a scale
        value = value.get("score") if is_alone else None
    if isinstance(value, str) and (found := _SCORE.fullmatch(half_width(value).strip())):
        value = float(found[1])
    if isinstance(value, int | float) and not isinstance(value, bool) and 0 <= value <= MAX_SCORE:
        return abs(float(value))  # JSON has a -0.0
    return None


def score_opening(text: str, *, ends_the_answer: bool) -> float | None:
    """From the rest of a line. An answer may have been cut off, and a last "1" may be half of "10"."""
    if not (found := _SCORE.match(text)):
        return None
    score, rest = float(found[1]), text[found.end() :]
    if score > MAX_SCORE or not _SET_APART.match(rest) or _QUALIFIED.match(rest):
        return None
    is_closed = score == MAX_SCORE or found[2] or re.search("[}\"']", rest) or len(rest) >= _SETTLED_CHARACTERS
    return score if is_closed or not ends_the_answer else None
