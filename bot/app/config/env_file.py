"""Reads `.env` as people really save it."""

import io
import logging
import re
from pathlib import Path

from dotenv import dotenv_values

from hustings.bot.core.refusals import SetupError
from hustings.bot.user_files import read_text

_CURLY_QUOTED = re.compile(r"[“”‘’](.*)[“”‘’]")
# What copying leaves behind. A joiner is part of an emoji or a Persian word, so it goes only after ASCII.
_INVISIBLE = re.compile(r"[\u200b\u2060\ufeff]|(?<![^\x00-\x7f\u200b\u2060\ufeff])[\u200c\u200d]+")
# A line, or more where a quoted value runs on.
_STATEMENT = re.compile(r"""(?:[^\n=#]*+=[ \t]*+(?:"(?:\\.|[^"\\])*+"|'(?:\\.|[^'\\])*+'))?[^\n]*""", re.DOTALL)


def read_env_file(path: Path) -> dict[str, str]:
    """Values are taken as written: a `$` in a key is not a variable."""
    if not path.is_file():
        return {}
    text, values = _INVISIBLE.sub("", read_text(path)), {}
    for statement in _STATEMENT.finditer(text):
        if not statement[0].strip() or statement[0].lstrip().startswith("#"):
            continue
        name, value = _assignment(statement[0])
        if value is None:
            line = text.count("\n", 0, statement.start()) + 1  # the line itself is not shown: it may hold a key
            raise SetupError(f"Line {line} of {path} can't be read. Write it as NAME=value, and close any quote.")
        if value := tidy_value(value):
            values[name.upper()] = value
    return values


def _assignment(statement: str) -> tuple[str, str | None]:
    """One at a time, since dotenv passes over what it can't read, and only logs that."""
    log = logging.getLogger(dotenv_values.__module__)
    was_disabled, log.disabled = log.disabled, True
    try:
        return next(iter(dotenv_values(stream=io.StringIO(statement), interpolate=False).items()), ("", None))
    finally:
        log.disabled = was_disabled


def tidy_value(value: str) -> str:
    """Without the spaces and quotes that copying, word processors and `docker --env-file` leave around it."""
    value = value.strip()
    if quoted := _CURLY_QUOTED.fullmatch(value) or re.fullmatch(r"""["'](.*)["']""", value):
        return quoted[1].strip()
    return value
