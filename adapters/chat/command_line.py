"""Reads a command as people type it on a phone: no space before Chinese, long dashes and curly quotes."""

import re
from bisect import bisect_left
from collections.abc import Collection
from dataclasses import dataclass

from hustings.bot.core.text import normalised

FLAGS = ("deliver", "vote")  # may stand with no value
FREE_TEXT = ("context",)  # after the topic, it runs to the next option with no need of quotes

_COMMAND = re.compile(r"\s*[/／](?P<name>[A-Za-z]\w*)(?:@(?P<bot>\w+))?(?![\w/])", re.ASCII)
_QUOTES = {'"': '"”', "“": '”"“', "”": "”", "„": "“”", "'": "'’", "‘": "’'", "「": "」", "『": "』", "«": "»"}
_GAP = re.compile(r"[\s,，]*")
_WORD_END = r"[\s,，]"
_YES_OR_NO = re.compile(r"(?:yes|no|true|false|on|off|是|否)(?![^\s,，])", re.IGNORECASE)
_SETTING = re.compile(r"(?<![\w:/.@-])(?:[-—–]{0,2}([A-Za-z][\w-]*)\s*=|[-—–]{1,2}([A-Za-z][\w-]*))", re.ASCII)
_BETWEEN_SETTINGS = " \t\r\n,;、。"


@dataclass(frozen=True, slots=True)
class TypedCommand:
    name: str  # in lower case
    bot: str | None  # whom it is addressed to
    rest: str


def read_command(text: str) -> TypedCommand | None:
    found = _COMMAND.match(text)
    return TypedCommand(found["name"].lower(), found["bot"], text[found.end() :].strip()) if found else None


def read_options(text: str, names: Collection[str]) -> tuple[str, dict[str, str]]:
    """The topic, and the options before and after it. Anything else that looks like one is part of the topic."""
    reader = _Reader(text.strip(), names)
    before, start = reader.options_from(0, after_topic=False)
    if (quoted := reader.quoted_at(start)) and (after := reader.only_options_from(quoted[1])) is not None:
        return quoted[0], before | after
    for key in reader.key.finditer(reader.text, start):
        if (after := reader.only_options_from(key.start())) is not None:
            return reader.text[start : key.start()].rstrip().rstrip(",，"), before | after
    return reader.text[start:], before


def read_settings(text: str) -> dict[str, str]:
    """With no topic, a value runs to the next name. Text before the first name is returned as a name with no value."""
    stray, *rest = _SETTING.split(normalised(text))
    found = {stray: ""} if (stray := stray.strip(_BETWEEN_SETTINGS)) else {}
    for before_equals, after_dash, value in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        found[(before_equals or after_dash).lower().replace("-", "_")] = value.strip(_BETWEEN_SETTINGS)
    return found


class _Reader:
    """Any option may be the first after the topic. Trying each is quick only because nothing is read twice."""

    def __init__(self, text: str, names: Collection[str]) -> None:
        self.text = text
        self._passed: set[int] = set()  # options after the topic that led to something else
        self._places: dict[str, list[int]] = {}  # by pattern
        # Phones turn -- into a long dash, which is also ordinary punctuation. So only a known name counts.
        self.key = re.compile(
            rf"(?<![A-Za-z0-9_?&/-])(?P<dash>[-—–－]{{1,2}})?(?P<name>(?a:{'|'.join(map(re.escape, names))}))"
            r"(?:\s*(?P<equals>[=＝])\s*|(?(dash)(?![A-Za-z_-])\s*|(?!)))",
            re.IGNORECASE,
        )

    def options_from(self, position: int, *, after_topic: bool) -> tuple[dict[str, str], int]:
        options = {}
        while key := self.key.match(self.text, position := self._after_gap(position)):
            if position in self._passed:
                break
            if after_topic:
                self._passed.add(position)
            options[key["name"].lower()], position = self._value(key, after_topic)
        return options, position

    def only_options_from(self, position: int) -> dict[str, str] | None:
        options, end = self.options_from(position, after_topic=True)
        return options if end == len(self.text) else None

    def quoted_at(self, position: int) -> tuple[str, int] | None:
        closers = _QUOTES.get(self.text[position : position + 1])
        # A letter after the mark makes it an apostrophe.
        closer = self._next(f"[{closers}](?![A-Za-z])", position + 1) if closers else len(self.text)
        return (self.text[position + 1 : closer], closer + 1) if closer < len(self.text) else None

    def _value(self, key: re.Match[str], after_topic: bool) -> tuple[str, int]:
        name, start = key["name"].lower(), key.end()
        if name in FLAGS and not key["equals"] and not _YES_OR_NO.match(self.text, start):
            return "yes", start
        if quoted := self.quoted_at(start):
            return quoted
        following = self.key.search(self.text, start)
        end = following.start() if following else len(self.text)
        if not (after_topic and name in FREE_TEXT) and end > start:
            end = self._next(_WORD_END, start)
        return self.text[start:end].strip(), end

    def _next(self, pattern: str, position: int) -> int:
        """Where it is next found, or else the end."""
        if pattern not in self._places:
            self._places[pattern] = [*(found.start() for found in re.finditer(pattern, self.text)), len(self.text)]
        return self._places[pattern][bisect_left(self._places[pattern], position)]

    def _after_gap(self, position: int) -> int:
        found = _GAP.match(self.text, position)
        return found.end() if found else position
