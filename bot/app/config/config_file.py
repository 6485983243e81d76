"""Reads `hustings.toml`. Each fault names its place and its cure, and quotes no value: it may be a key."""

import difflib
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

from hustings.bot.user_files import read_toml
from hustings.bot.core.refusals import SetupError

T = TypeVar("T")


class Table:
    """Remembers what was asked for, so that a misspelt key is an error and not a silent default."""

    def __init__(self, path: Path | None, place: tuple[str, ...], values: dict[str, Any]) -> None:
        self._path = path
        self._place = place
        self._values = values
        self._known: list[str] = []

    @property
    def name(self) -> str:
        return self._place[-1]

    def error(self, complaint: str) -> SetupError:
        keys = (key if re.fullmatch(r"[\w-]+", key, re.ASCII) else f'"{key}"' for key in self._place)
        return SetupError(f"{self._path}{f', under [{place}]' if (place := '.'.join(keys)) else ''}: {complaint}")

    def read(self, key: str, parse: Callable[[Any], T]) -> T | None:
        """`parse` raises ValueError with what the value must be."""
        self._known.append(key)
        try:
            return parse(self._values[key]) if key in self._values else None
        except ValueError as error:
            raise self.error(f"{key} must be {error}.") from None

    def table(self, key: str) -> "Table | None":
        values = self.read(key, _table)
        return None if values is None else Table(self._path, (*self._place, key), values)

    def tables(self, key: str) -> Iterator["Table"]:
        """Each `[key.NAME]`."""
        if outer := self.table(key):
            for name, values in outer._values.items():
                if not isinstance(values, dict):
                    raise outer.error(f"each entry needs a heading with its name, as in [{key}.NAME].")
                yield Table(self._path, (*outer._place, name), values)

    def refuse_the_rest(self) -> None:
        for key in sorted(self._values.keys() - set(self._known)):
            if close := difflib.get_close_matches(key.casefold(), self._known, 1, 0.7):
                raise self.error(f"{key} is not known. Did you mean {close[0]}?")
            if len(self._place) == 2 and isinstance(self._values[key], dict):
                raise self.error(f'put a name with a dot in quotes, as in [{self._place[0]}."{self.name}.{key}"].')
            raise self.error(f"{key} is not known. Use {', '.join(self._known)}. Keys and other settings go in .env.")


def read_config(path: Path | None) -> Table:
    return Table(path, (), read_toml(path) if path else {})


def text(value: object) -> str:
    if not isinstance(value, str) or not value.strip():
        raise ValueError("text in quotes, and not empty")
    return value.strip()


def _table(value: object) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise ValueError("a table: a [heading] in single brackets, or { name = value }")
    return value
