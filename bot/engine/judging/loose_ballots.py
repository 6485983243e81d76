"""Finds the scores in a ballot that is prose, or JSON that is broken or cut off."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from hustings.bot.engine.calls.json_recovery import without_strings
from hustings.bot.engine.judging.scores import half_width, score_opening

TEXTS = ("quote", "reason")
_LABEL = r"""["']({0})["']\s*:|(?:^[^\w\n"']*+|(?<=[{{,]) ?)({0})\b(?=[ \t*]*+(?:[:(]|\r?$))"""
_CLOSED_AT_ONCE = re.compile(r"[^,}]*\}")
_RUNS_ON = re.compile(r"[\d.]+,?\s+[.,]?\d")  # in JSON, a line break does not end a value
_IN_A_SENTENCE = re.compile(r"\d+(?: [a-z]{2,}){3}")  # as in "Evidence: 3 studies were cited"
_LINE_CHARACTERS = 200


@dataclass(frozen=True, slots=True)
class Section:
    """What follows one label, up to the next."""

    label: str | None  # None before the first
    text: str
    scores: dict[str, float | None]  # None where it is unreadable, or is given twice and differs
    left_open: bool  # as JSON that stops short


def sections(text: str, labels: Sequence[str], criteria: tuple[str, ...]) -> Iterator[Section]:
    bare = without_strings(half_width(text), *TEXTS)
    # Any label of the same make ends a section, or one side's marks could be read as the other's.
    make = re.sub(r"\d+", r"\\d+", labels[0])
    found = re.finditer(_LABEL.format(make), bare, re.IGNORECASE | re.MULTILINE)
    for label, following in pairwise([None, *found, None]):
        start, end = label.end() if label else 0, following.start() if following else len(text)
        yield Section(
            (label[1] or label[2]).casefold() if label else None,
            text[start:end],
            _scores(bare[start:end], criteria, is_last=following is None),
            left_open=bool(label and label[1]) and following is None and "}" not in bare[start:],
        )


@lru_cache
def _statement(criteria: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile(
        rf"""(?P<quoted>["'])?(?<![a-z])(?P<criterion>(?a:{"|".join(criteria)}))["']?[ \t*]*+"""
        r"""(?:[:=]|(?:score )?should be)[\s*]*+"""
        r"""(?P<nested>\{\s*+["']score["']\s*+:\s*+)?["']?(?=[-+.~]?\d)""",
        re.IGNORECASE,
    )


def _scores(bare: str, criteria: tuple[str, ...], *, is_last: bool) -> dict[str, float | None]:
    scores: dict[str, float | None] = {}
    statements = list(_statement(criteria).finditer(bare))
    for found, following in zip(statements, [*statements[1:], None], strict=False):
        rest = bare[found.end() : following.start() if following else len(bare)][:_LINE_CHARACTERS]
        line, line_break, after = rest.partition("\n")
        is_followed = after.strip() if found["quoted"] or "{" in bare else line_break  # JSON never ends in a number
        score = score_opening(line, ends_the_answer=is_last and not following and not is_followed)
        if (found["nested"] and not _CLOSED_AT_ONCE.match(rest)) or (found["quoted"] and _RUNS_ON.match(rest)):
            score = None
        elif score is None and not found["quoted"] and ":" in found[0] and _IN_A_SENTENCE.match(line):
            continue
        criterion = found["criterion"].casefold()
        scores[criterion] = score if scores.get(criterion, score) == score else None
    # Beside JSON's keys, bare words may have leaked from a quotation. They can cast doubt, but give no score.
    keys = {each["criterion"].casefold() for each in statements if each["quoted"]}
    return {name: score if name in keys or not keys else None for name, score in scores.items()}
