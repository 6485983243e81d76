"""Reads `.env` as people really save it."""

import io
import re
from pathlib import Path

from dotenv.parser import parse_stream

from hustings.bot.core.refusals import SetupError
from hustings.bot.user_files import read_text

_CURLY_QUOTED = re.compile(r"[“”‘’](.*)[“”‘’]")
_INVISIBLE = re.compile("[\u200b-\u200d\u2060\ufeff]")


def read_env_file(path: Path) -> dict[str, str]:
    """Values are taken as written: a `$` in a key is not a variable."""
    if not path.is_file():
        return {}
    values: dict[str, str] = {}
    for binding in parse_stream(io.StringIO(_INVISIBLE.sub("", read_text(path)))):
        if binding.error or (binding.key and binding.value is None):
            written = binding.original.string
            line = binding.original.line + written[: len(written) - len(written.lstrip())].count("\n")
            # The line itself is not shown, because it may hold a key.
            raise SetupError(f"Line {line} of {path} can't be read. Write it as NAME=value, and close any quote.")
        if binding.key and binding.value and (value := tidy_value(binding.value)):
            values[binding.key.upper()] = value
    return values


def tidy_value(value: str) -> str:
    """Without the spaces and quotes that copying, word processors and `docker --env-file` leave around it."""
    value = value.strip()
    if quoted := _CURLY_QUOTED.fullmatch(value) or re.fullmatch(r"""["'](.*)["']""", value):
        return quoted[1].strip()
    return value
