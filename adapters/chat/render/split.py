"""Splits Markdown into parts that each fit a message. A fence closes and reopens, and no text is lost."""

import re
import unicodedata
from collections.abc import Iterator

from hustings.bot.core.input.text import natural_break

FENCE = "```"
_OPENER = re.compile(r"(?P<before>)[ \t]*(?P<fence>`{3,}(?=[^`]*$)|~{3,})(?P<info>.*)")
# In a chat, unlike in CommonMark, a fence may share its line with other text.
_LATE_OPENER = re.compile(r"(?P<before>[^`]+)(?P<fence>```)(?P<info>[\w+#.-]{0,20})")
_LANGUAGE = re.compile(r"[\w+#.-]{0,20}")
_JOINER = "\u200d"


def blocks(text: str) -> Iterator[tuple[str | None, list[str]]]:
    """Runs of lines. Prose comes with None, and code with its language and without its fences."""
    fence, language = "", None
    lines: list[str] = []
    for line in text.split("\n"):
        if fence and (closer := re.fullmatch(rf"(|.*[^`~]){fence}{fence[0]}*\s*", line)):
            yield language, [*lines, closer[1]] if closer[1].strip() else lines
            fence, language, lines = "", None, []
        elif not fence and (opener := _OPENER.fullmatch(line) or _LATE_OPENER.fullmatch(line)):
            if lines or opener["before"]:
                yield None, [*lines, opener["before"].rstrip()] if opener["before"] else lines
            fence, info = opener["fence"], opener["info"].strip()
            language, lines = (info, []) if _LANGUAGE.fullmatch(info) else ("", [info])
        else:
            lines.append(line)
    if lines or fence:
        yield language, lines


def fenced(language: str | None, text: str) -> str:
    """A chat knows only one kind of fence, so none may stand inside it."""
    if language is None:
        return text
    return f"{FENCE}{language}\n{_defused(text)}\n{FENCE}"


def _defused(code: str) -> str:
    return re.sub("``(?=`)", "``\u200b", code)


def split_markdown(text: str, limit: int) -> list[str]:
    parts = [""]
    for language, lines in blocks(text):
        block = "\n".join(lines) if language is None else _defused("\n".join(lines))
        for number, piece in enumerate(_pieces(block, limit - len(fenced(language, "")))):
            whole = fenced(language, piece)
            if number == 0 and len(parts[-1]) + 1 + len(whole) <= limit:
                parts[-1] += f"\n{whole}"
            else:
                parts.append(whole)
    return [part.strip("\n") for part in parts if part.strip()] or [""]


def _pieces(text: str, room: int) -> Iterator[str]:
    while len(text) > room:
        end = _break_in(text, room)
        yield text[:end]
        text = text[end:].removeprefix("\n")
    yield text


def _break_in(text: str, room: int) -> int:
    earliest = room // 2
    for separator in ("\n\n", "\n"):
        if (found := text.rfind(separator, earliest, room + 1)) > 0:
            return found
    end = natural_break(text, earliest, room)
    while end > earliest + 1 and _inside_a_glyph(text, end):
        end -= 1
    return end


def _inside_a_glyph(text: str, index: int) -> bool:
    before, after = text[index - 1], text[index]
    return before in (_JOINER, "\\") or after == _JOINER or unicodedata.category(after) in ("Mn", "Me", "Sk")
