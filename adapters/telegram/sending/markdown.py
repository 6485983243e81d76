"""Reads Markdown into styled text. Line by line, so that whatever it doesn't know stays as it was written."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline, emphasis
from markdown_it.token import Token
from telegram import MessageEntity

from hustings.adapters.chat.render.split import blocks
from hustings.adapters.telegram.sending.styled import Style, Styled, Styles, styled

BOLD, ITALIC = Style(MessageEntity.BOLD), Style(MessageEntity.ITALIC)
_QUOTE, _CODE = Style(MessageEntity.BLOCKQUOTE), Style(MessageEntity.CODE)
_OPENED_BY = {"strong_open": BOLD, "em_open": ITALIC, "s_open": Style(MessageEntity.STRIKETHROUGH)}

_QUOTE_MARKS = re.compile(r" {0,3}(?:> ?)+")  # Telegram's quotes don't nest
_HEADING = re.compile(r" {0,3}#{1,6} +(.*)")
_RULE = re.compile(r" {0,3}([-*_])(?: *\1){2,} *")
_BULLET = re.compile(r"^( *)[-*+] +")
# One address that Telegram dislikes fails the whole message, and tg://user would ping.
_WEB_ADDRESS = re.compile(r"https?://(?:[a-z0-9-]+\.)+[a-z][a-z0-9-]+(?::\d{1,5})?(?:[/?#]\S{0,2000})?", re.IGNORECASE)


class _Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:  # noqa: N802
        return bool(_WEB_ADDRESS.fullmatch(url))


@cache
def _parser() -> MarkdownIt:
    parser = _Parser(options_update={"html": False}).enable("strikethrough")
    parser.inline.ruler.at("emphasis", _emphasis)
    return parser


def _emphasis(state: StateInline, silent: bool) -> bool:
    """CommonMark wants a space after `**结论：**`, which Chinese never has. And 2*3*4 is a product."""
    start, known = state.pos, len(state.delimiters)
    if not emphasis.tokenize(state, silent):
        return False
    before, after = state.src[start - 1] if start else " ", state.src[state.pos : state.pos + 1] or " "
    for delimiter in state.delimiters[known:] if state.src[start] == "*" else ():
        if before.isdigit() and after.isdigit():
            delimiter.open = delimiter.close = False
        elif any(unicodedata.east_asian_width(character) in "WF" for character in (before, after)):
            delimiter.open, delimiter.close = not after.isspace(), not before.isspace()
    return True


@lru_cache(8)
def read_markdown(markdown: str) -> Styled:
    """A text is read to lay it out, and again to send it. Callers share the result, and must not change it."""
    lines: list[tuple[Styled, Styles]] = []
    for language, block in blocks(markdown):
        if language is None:
            lines += map(_line, block)
        else:
            lines.append((styled("\n".join(block), Style(MessageEntity.PRE, language)), ()))
    whole: Styled = []
    for index, (line, outer) in enumerate(lines):
        if index:
            whole.append(("\n", outer if outer == lines[index - 1][1] else ()))
        whole += line
    return whole


def _line(line: str) -> tuple[Styled, Styles]:
    outer: Styles = ()
    if marks := _QUOTE_MARKS.match(line):
        line, outer = line[marks.end() :], (_QUOTE,)
    if _RULE.fullmatch(line):
        return styled("───", *outer), outer
    if heading := _HEADING.fullmatch(line):
        return _inline(heading[1], (*outer, BOLD)), outer
    return _inline(_BULLET.sub(r"\1• ", line), outer), outer


def _inline(line: str, outer: Styles) -> Styled:
    return _spans((token for block in _parser().parseInline(line) for token in block.children or ()), outer)


def _spans(tokens: Iterable[Token], outer: Styles) -> Styled:
    characters: Styled = []
    stack = [outer]
    for token in tokens:
        styles = stack[-1]
        if token.nesting > 0:
            stack.append(_within(styles, _OPENED_BY.get(token.type) or _link(token, "href")))
        elif token.nesting < 0:
            stack.pop()
        elif token.type == "image":
            link = _link(token, "src")
            characters += styled(token.content or link.detail, *_within(styles, link))
        elif token.type == "code_inline" and not any(style.kind == MessageEntity.TEXT_LINK for style in styles):
            characters += styled(token.content, *(style for style in styles if style == _QUOTE), _CODE)
        else:
            characters += styled(token.content, *styles)
    return characters


def _link(token: Token, attribute: str) -> Style:
    return Style(MessageEntity.TEXT_LINK, str(token.attrs.get(attribute, "")))


def _within(styles: Styles, style: Style) -> Styles:
    empty_link = style.kind == MessageEntity.TEXT_LINK and not style.detail
    return styles if empty_link or any(outer.kind == style.kind for outer in styles) else (*styles, style)
