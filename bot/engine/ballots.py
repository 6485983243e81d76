"""The shapes that the judge is asked for, and how its answers are read."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from hustings.bot.core.outcomes import DIMENSIONS, MAX_SCORE, Marks, Summary
from hustings.bot.core.seats import Role
from hustings.bot.core.text import one_line, shorten
from hustings.bot.engine.layers import object_with, objects_in, string_by_pattern, strings_by_pattern, without_strings

REASON_CHARACTERS = 600
QUOTE_CHARACTERS = 300
SUMMARY_CHARACTERS = 1200
POINT_CHARACTERS = 300
SHORTEST_POINT = 30
MAX_POINTS = 4

_LISTS = ("pro_strengths", "con_strengths", "key_moments")
_TEXTS = ("quote", "reason")
_NUMBER = r"-?\d{1,6}(?:\.\d{1,6})?"
_SCORE = re.compile(rf"({_NUMBER})(?:\s*/\s*{MAX_SCORE})?")
_LABEL = r"""["']({0})["']\s*:|^[^\w\n]*({0})\b(?=[\s*]*(?:[:：(]|$))"""


def ballot_schema(labels: Iterable[str], *, bounded: bool) -> dict[str, Any]:
    """Providers enforce an enum but not a range, and only a local grammar enforces lengths."""
    score = {"type": "integer", "enum": list(range(MAX_SCORE + 1))}
    texts = {"quote": text_schema(QUOTE_CHARACTERS // 3, bounded), "reason": text_schema(REASON_CHARACTERS, bounded)}
    return object_schema(dict.fromkeys(labels, object_schema(texts | dict.fromkeys(DIMENSIONS, score))))


def summary_schema(lists: Sequence[str] = _LISTS, *, bounded: bool) -> dict[str, Any]:
    points: dict[str, Any] = {"type": "array", "items": text_schema(POINT_CHARACTERS, bounded)}
    if bounded:
        points |= {"minItems": 1, "maxItems": 1}
        points["items"]["minLength"] = SHORTEST_POINT  # or a small model stops after its opening words
    return object_schema({"summary": text_schema(SUMMARY_CHARACTERS // 2, bounded), **dict.fromkeys(lists, points)})


def object_schema(properties: Mapping[str, Any]) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


def text_schema(limit: int, bounded: bool) -> dict[str, Any]:
    return {"type": "string", "maxLength": limit} if bounded else {"type": "string"}


def read_marks(text: str, labels: Mapping[Role, str]) -> tuple[Marks, ...] | None:
    """Marks for each of these sides, or None unless every score is there, whole and in range. Quotes are unchecked."""
    sides = {label.casefold(): side for side, label in labels.items()}
    whole = [_all_marks(found, sides) for found in objects_in(text) if all(label in found for label in sides)]
    if whole:
        # Where two disagree, one may be quoted from a speech, and we can't tell which.
        return whole[0] if len({tuple(each.scores for each in marks or ()) for marks in whole}) == 1 else None
    return _all_marks(_ballot_by_pattern(text, list(sides)), sides)


def _all_marks(ballot: Mapping[str, Any], sides: Mapping[str, Role]) -> tuple[Marks, ...] | None:
    marks = tuple(filter(None, (_marks(side, ballot.get(label)) for label, side in sides.items())))
    return marks if len(marks) == len(sides) else None


def _marks(side: Role, given: object) -> Marks | None:
    if not isinstance(given, dict):
        return None
    nested = given.get("scores")
    fields = {key.casefold(): value for key, value in (given | nested if isinstance(nested, dict) else given).items()}
    found = [_SCORE.fullmatch(str(fields.get(dimension)).strip()) for dimension in DIMENSIONS]
    scores = [float(score[1]) for score in found if score and 0 <= float(score[1]) <= MAX_SCORE]
    if len(scores) < len(DIMENSIONS):
        return None
    logic, evidence, persuasion, rebuttal = scores
    reason, quote = _line(fields.get("reason"), REASON_CHARACTERS), _line(fields.get("quote"), QUOTE_CHARACTERS)
    return Marks(side, logic, evidence, persuasion, rebuttal, reason, quote)


def _ballot_by_pattern(text: str, wanted: Sequence[str]) -> dict[str, Any]:
    # Any label of the same make ends a section, or one side's marks could be read as the other's.
    make = re.sub(r"\d+", r"\\d+", wanted[0])
    labels = list(re.finditer(_LABEL.format(make), without_strings(text, *_TEXTS), re.IGNORECASE | re.MULTILINE))
    if not labels:
        return {wanted[0]: _marks_by_pattern(text, "{" in text)} if len(wanted) == 1 else {}
    ends = [label.start() for label in labels[1:]] + [len(text)]
    return {
        (label[1] or label[2]).casefold(): _marks_by_pattern(text[label.end() : end], "{" in text)
        for label, end in zip(labels, ends, strict=True)
    }


def _marks_by_pattern(section: str, is_json: bool) -> dict[str, str]:
    # In JSON that was cut off, a last "1" may be half of "10": a score is whole only if something follows.
    end = r"(?=[\"']?\s*[,}\n]|\s)" if is_json else r"(?!\d|\.\d|\s*/)"
    fields, bare = {name: string_by_pattern(section, name) for name in _TEXTS}, without_strings(section, *_TEXTS)
    for dimension in DIMENSIONS:
        label = rf"""["']{dimension}["']\s*:\s*["']?""" if is_json else rf"\b{dimension}[\s*]*[:：=][\s*]*"
        values = set(re.findall(rf"{label}({_NUMBER})(?:\s*/\s*{MAX_SCORE})?{end}", bare, re.IGNORECASE))
        if len(values) == 1:
            fields[dimension] = values.pop()
    return fields


def read_summary(text: str) -> Summary | None:
    fields = object_with(text, "summary") or {
        "summary": string_by_pattern(text, "summary"),
        **{name: strings_by_pattern(text, name) for name in _LISTS},
    }
    summary = _line(fields["summary"], SUMMARY_CHARACTERS)
    return Summary(summary, *(_points(fields.get(name)) for name in _LISTS)) if summary else None


def _points(given: object) -> tuple[str, ...]:
    lines = (_line(item, POINT_CHARACTERS) for item in (given if isinstance(given, list) else [given]))
    return tuple(dict.fromkeys(filter(None, lines)))[:MAX_POINTS]


def _line(given: object, limit: int) -> str:
    return shorten(one_line(given), limit) if isinstance(given, str) else ""
