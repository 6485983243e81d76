"""Prints findings: one line each, with any cure on the next, and no secret in either."""

import re
from collections import Counter
from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from hustings.bot.core.input.redaction import redactor
from hustings.bot.core.input.text import one_line, shorten
from hustings.bot.engine.health_check import Finding, Outcome
from hustings.bot.locales import Words

OUTCOME_CELLS, SUBJECT_CELLS = 9, 12
LONGEST_VALUE = 400
NARROWEST_COLUMN = 30
_STYLES = {Outcome.OK: "green", Outcome.WARNING: "bold yellow", Outcome.FAILED: "bold red", Outcome.OFF: "dim"}
_UNBREAKABLE = re.compile(
    r"(?:[^\s\u3000-\u9fff\uff00-\uffef]+|\S)[，。：；、）”]* *"
)  # a word, or a Chinese character
_URL_LOGIN = re.compile(r"(?<=://)[^/\s]+@")


class Output:
    def __init__(self, words: Words, secrets: Iterable[str]) -> None:
        self.counts: Counter[Outcome] = Counter()
        self._words = words
        self._redact = redactor(secrets)
        self._console = Console(highlight=False, soft_wrap=True)

    def show(self, subject: str, findings: Iterable[Finding]) -> None:
        words = self._words
        for finding in findings:
            self.counts[finding.outcome] += 1
            values = {
                name: self._safe(value(words) if callable(value) else value) for name, value in finding.values.items()
            }
            outcome = Text(_padded(words(f"outcome.{finding.outcome}"), OUTCOME_CELLS), _STYLES[finding.outcome])
            margin = Text.assemble(outcome, (_padded(words(f"subject.{subject}"), SUBJECT_CELLS), "bold"))
            self._print(margin, words(f"finding.{finding.key}", **values))
            if finding.outcome in (Outcome.WARNING, Outcome.FAILED):
                cure = words(f"cure.{finding.key}", **values)
                self._print(Text(" " * margin.cell_len), words("doctor.cure", cure=cure))

    def checking(self) -> AbstractContextManager[object]:
        return self._console.status(self._words("doctor.checking")) if self._console.is_terminal else nullcontext()

    def sum_up(self) -> None:
        failures, warnings = self.counts[Outcome.FAILED], self.counts[Outcome.WARNING]
        key = "failed" if failures else "warned" if warnings else "well"
        self._console.print(Text("\n" + self._words(f"doctor.{key}", failures=failures, warnings=warnings)))

    def _safe(self, value: object) -> str:
        text = self._redact(one_line(str(value)))
        return shorten(_URL_LOGIN.sub("", text), LONGEST_VALUE)

    def _print(self, margin: Text, text: str) -> None:
        """A pipe gets whole lines, for grep. A link is never broken, so that it can be opened."""
        console, width = self._console, self._console.width - margin.cell_len
        lines = _wrapped(text, width) if console.is_terminal and width >= NARROWEST_COLUMN else [text]
        console.print(Text.assemble(margin, ("\n" + " " * margin.cell_len).join(lines)))


def _padded(text: str, cells: int) -> str:
    return text + " " * max(1, cells - cell_len(text))


def _wrapped(text: str, width: int) -> list[str]:
    lines = [""]
    for piece in _UNBREAKABLE.findall(text):
        if lines[-1] and cell_len(lines[-1] + piece.rstrip()) > width:
            lines.append("")
        lines[-1] += piece
    return [line.rstrip() for line in lines]
