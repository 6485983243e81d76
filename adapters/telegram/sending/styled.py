"""Text with a style on each character, and the Telegram entities that show it."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import groupby, takewhile
from operator import itemgetter
from typing import NamedTuple

from telegram import MessageEntity, User

from hustings.adapters.chat.render.markdown import BREAK


class Style(NamedTuple):
    kind: str
    detail: str = ""  # a link's address, a block's language, a user's id, or a time and its format


Styles = tuple[Style, ...]  # outermost first
Styled = list[tuple[str, Styles]]

LIVE = Style("live")  # a mention or a command that we mean, which Telegram finds by itself
_INERT = (MessageEntity.CODE, MessageEntity.PRE, LIVE.kind)
# Telegram also links these after a full stop or a colon, and wherever an address stops being one.
_LINKED = re.compile(
    r"(?P<url>https?://[a-z0-9-]+(?:\.[a-z0-9-]+)*\.[a-z]{2,}/[\w/@.~%=?&#+-]*)|(?<!\w)@(?=\w)|(?<![\w/])/(?=\w)",
    re.ASCII,
)


@dataclass(frozen=True, slots=True)
class Rendered:
    text: str
    entities: tuple[MessageEntity, ...]


def styled(text: str, *styles: Style) -> Styled:
    return [(character, styles) for character in text]


def unstyled(characters: Styled) -> Styled:
    """A link's address follows its words, so that it isn't lost."""
    plain: Styled = []
    for address, run in groupby(characters, key=lambda each: _address_in(each[1])):
        plain += [(character, (LIVE,) if LIVE in styles else ()) for character, styles in run]
        plain += styled(f" ({address})" if address else "")
    return plain


def _address_in(styles: Styles) -> str:
    return next((style.detail for style in styles if style.kind == MessageEntity.TEXT_LINK), "")


def text_of(characters: Styled) -> str:
    return "".join(map(itemgetter(0), characters))


def units(text: str) -> int:
    """Telegram measures entities in UTF-16."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def joined(separator: str, *pieces: Styled) -> Styled:
    """Without blank pieces or outer space, which Telegram would trim from under the entities."""
    whole: Styled = []
    for piece in pieces:
        text = text_of(piece)
        if text.strip():
            in_code = any(style.kind == MessageEntity.PRE for style in piece[0][1])
            start = 0 if whole and in_code else len(text) - len(text.lstrip())
            whole += styled(separator if whole else "") + piece[start : len(text.rstrip())]
    return whole


def render(characters: Styled) -> Rendered:
    characters = _defused(characters)
    spans: list[tuple[int, int, int, Style]] = []
    opened: list[tuple[Style, int]] = []
    offset, current = 0, Styles()
    runs = [(text_of(list(run)), styles) for styles, run in groupby(characters, itemgetter(1))]
    for text, styles in [*runs, ("", ())]:
        if styles != current:  # whatever is inside a style closes with it, so that none half overlap
            kept = len(list(takewhile(lambda pair: pair[0] == pair[1], zip(current, styles, strict=False))))
            spans += [(start, depth, offset, style) for depth, (style, start) in enumerate(opened) if depth >= kept]
            opened[kept:], current = [(style, offset) for style in styles[kept:]], styles
        offset += units(text)
    entities = (_entity(style, start, end) for start, _, end, style in sorted(spans) if style != LIVE)
    return Rendered(text_of(characters), tuple(entities))


def _defused(characters: Styled) -> Styled:
    """Done last, because escapes and styles can put a mention together from harmless pieces."""
    result = list(characters)
    for found in reversed(list(_LINKED.finditer(text_of(characters)))):
        styles = characters[found.start()][1]
        if not found["url"] and not any(style.kind in _INERT for style in styles):
            result.insert(found.end(), (BREAK, styles))
    return result


def _entity(style: Style, start: int, end: int) -> MessageEntity:
    if style.kind == MessageEntity.DATE_TIME:
        at, form = style.detail.split()
        moment = datetime.fromtimestamp(int(at), UTC)
        return MessageEntity(style.kind, start, end - start, unix_time=moment, date_time_format=form)
    return MessageEntity(
        style.kind,
        start,
        end - start,
        url=style.detail if style.kind == MessageEntity.TEXT_LINK else None,
        language=style.detail or None if style.kind == MessageEntity.PRE else None,
        user=User(int(style.detail), "", is_bot=False) if style.kind == MessageEntity.TEXT_MENTION else None,
    )
