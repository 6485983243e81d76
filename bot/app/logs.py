"""Logging to standard error, with every token, key and invite taken out."""

import logging
import sys
from collections.abc import Iterable
from typing import TextIO

from hustings.bot.core.input.redaction import redactor


class Redacting(logging.Formatter):
    def __init__(self, layout: str, secrets: Iterable[str]) -> None:
        super().__init__(layout, "%Y-%m-%d %H:%M:%S")
        self._redact = redactor(secrets)

    def format(self, record: logging.LogRecord) -> str:
        return self._redact(super().format(record))  # after formatting, to cover tracebacks


class _ToStandardError(logging.StreamHandler[TextIO]):
    def emit(self, record: logging.LogRecord) -> None:
        self.stream = sys.stderr  # a live display swaps it, to print above itself
        super().emit(record)


def configure_logging(level: int, *, timestamps: bool, secrets: Iterable[str] = ()) -> None:
    """Libraries stay at WARNING whatever our own level, because below it they log requests whole."""
    handler = _ToStandardError()
    handler.setFormatter(Redacting("%(asctime)s %(levelname)s %(message)s" if timestamps else "%(message)s", secrets))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("hustings").setLevel(level)
