"""A message's text and its entities as Markdown, so that formatting and links are part of what was said."""

import re
from collections.abc import Sequence
from datetime import UTC

from telegram import MessageEntity

from hustings.adapters.chat.render.split import fenced
from hustings.bot.engine.setup.time_zones import full_time

_MARKS: dict[str, str] = {
    MessageEntity.BOLD: "**",
    MessageEntity.ITALIC: "*",
    MessageEntity.STRIKETHROUGH: "~~",
    MessageEntity.CODE: "`",
}
_QUOTES = (MessageEntity.BLOCKQUOTE, MessageEntity.EXPANDABLE_BLOCKQUOTE)
_WORDS_OF_A_LINE = re.compile(r"\S(?:.*\S)?")


def as_markdown(text: str, entities: Sequence[MessageEntity]) -> str:
    """Markdown that was typed as such is left as it is."""
    units = text.encode("utf-16-le", "surrogatepass")
    waiting = sorted(entities, key=lambda each: (-each.offset, each.length, each.type in _QUOTES))

    def between(start: int, end: int) -> str:
        return units[start * 2 : end * 2].decode("utf-16-le", "replace")

    def written(position: int, end: int) -> str:
        """Entities nest or stay apart, so those that begin before `end` lie inside it."""
        result = ""
        while waiting and waiting[-1].offset < end:
            entity = waiting.pop()
            start, stop = max(entity.offset, position), min(entity.offset + entity.length, end)
            result += between(position, start)
            inner, position = marked(written(start, stop), entity.type, entity.url, entity.language), max(stop, start)
            if entity.unix_time:  # its text may say only "tomorrow"
                inner += f" ({full_time(entity.unix_time.timestamp(), UTC)})"
            if entity.type in (MessageEntity.PRE, *_QUOTES):
                result += "\n" if result[-1:] not in ("", "\n") else ""
                inner += _gap_after(entity.type, between(stop, stop + 2))
            result += inner
        return result + between(position, end)

    return written(0, len(units) // 2)


def _gap_after(kind: str, following: str) -> str:
    """A fence needs a line of its own, and a quote would run on into the next line."""
    breaks = len(following) - len(following.lstrip("\n"))
    return "\n" * max(0, (2 if kind in _QUOTES else 1) - breaks) if following.strip("\n") else ""


def marked(text: str, kind: str, url: str | None = None, language: str | None = None) -> str:
    if kind == MessageEntity.PRE:
        return fenced(language or "", text)
    if kind in _QUOTES:
        return quoted(text)
    if url and url != text and not url.startswith("tg:"):
        label = re.sub(r"[\[\]]", r"\\\g<0>", " ".join(text.split()))
        address = url.replace("(", "%28").replace(")", "%29").replace(" ", "%20")
        return f"{' ' * text[:1].isspace()}[{label}]({address}){' ' * text[-1:].isspace()}"
    mark = _MARKS.get(kind, "")
    return _WORDS_OF_A_LINE.sub(lambda words: f"{mark}{words[0]}{mark}", text)  # a mark can't stand beside a space


def quoted(text: str) -> str:
    return "\n".join(f"> {line}" for line in text.split("\n"))
