"""Logging to standard error, with every token, key and invite taken out."""

import logging
import re
import sys
from collections.abc import Callable, Iterable
from functools import partial
from typing import TextIO

# Ours; a provider's, which its errors may quote in part; and the tokens in Discord's and Telegram's URLs.
_SECRET_SHAPES = (
    r"\b(?:invite|key|room|watch)-[0-9a-f]{32}|\bsk-[\w*-]{8,}"
    r"|(?<=/)aW50ZXJhY3Rpb24[\w-]+|(?<=/bot)\d+(?::|%3[Aa])[\w-]+"
)
_MIN_SECRET_CHARACTERS = 4  # a placeholder such as "x" would blank half the log


def redactor(secrets: Iterable[str]) -> Callable[[str], str]:
    known = [re.escape(secret) for secret in secrets if len(secret) >= _MIN_SECRET_CHARACTERS]
    return partial(re.compile("|".join([*sorted(known, key=len, reverse=True), _SECRET_SHAPES])).sub, "[secret]")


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
