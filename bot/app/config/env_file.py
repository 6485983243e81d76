"""Reads `.env` as people really save it."""

import codecs
import io
import re
from pathlib import Path

from dotenv.parser import parse_stream

from hustings.bot.core.refusals import SetupError

MAX_BYTES = 1 << 20
_CURLY_QUOTED = re.compile(r"[“”‘’](.*)[“”‘’]")
_INVISIBLE = re.compile("[\u200b-\u200d\u2060\ufeff]")


def read_text(path: Path, most_bytes: int = MAX_BYTES, limit: str = "1 MiB") -> str:
    try:
        with path.open("rb") as file:
            data = file.read(most_bytes + 1)
    except OSError as error:
        raise SetupError(f"{path} can't be read: {error.strerror}.") from None
    if len(data) > most_bytes:
        raise SetupError(f"{path} is over the limit of {limit}. Is it the right file?")
    is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))  # as PowerShell's `>` writes
    try:
        text = data.decode("utf-16" if is_utf16 else "utf-8-sig")
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise SetupError(f"{path} is not in UTF-8. Save it again with the encoding UTF-8.")
    return text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")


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
