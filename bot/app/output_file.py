"""The file that `-o` names."""

import os
from pathlib import Path

from hustings.bot.core.refusals import SetupError


def check_writable(path: Path) -> None:
    """Before anything is spent, and without touching what is there."""
    existed = os.path.lexists(path)
    write(path, "", mode="a")
    if not existed:
        path.unlink()


def write(path: Path, text: str, mode: str = "w") -> None:
    try:
        with path.open(mode, encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        raise SetupError(
            f"{path} can't be written: {error.strerror}. Give -o a file in a folder that exists."
        ) from None
