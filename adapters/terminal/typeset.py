"""Markdown and plain text set for a terminal, with Chinese wrapped between characters and not at spaces."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import ClassVar, cast

from markdown_it import MarkdownIt
from rich import markdown
from rich.cells import cell_len
from rich.console import Console, ConsoleOptions, RenderResult
from rich.segment import Segment
from rich.text import Text
from rich.theme import Theme

# Colour says who is speaking, so Markdown may not bring its own.
THEME = Theme(
    {f"markdown.{name}": "bold" for name in ("h1", "h2", "h3", "h4", "code", "table.header")}
    | {f"markdown.{name}": "none" for name in ("list", "item.number", "table.border", "link")}
    | {"markdown.block_quote": "italic", "markdown.link_url": "underline"}
)

_WIDE = "\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff"
_OPENING, _CLOSING = "（《〈「『【“‘", "，。、；：！？）》〉」』】”’…,.;:!?)"
# CommonMark won't close `**结论：**应该`, for want of a space. Chinese has none.
_BOLD = re.compile(r"\*\*(?=\S)([^*\n]+)(?<=\S)\*\*")
_CODE = re.compile(r"(```.*?(?:```|\Z)|`[^`\n]+`)", re.DOTALL)
_FIRST_ITEM = re.compile(r" +(?:•|\d+) ")
_JOINT = "\ufeff"  # neither space nor punctuation, and `clean` keeps it out of all text


@dataclass(frozen=True, slots=True)
class Wrapped:
    text: Text

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        for paragraph in self.text.split(allow_blank=True):
            for line in paragraph.divide(_breaks(paragraph.plain, max(1, options.max_width))):
                line.rstrip()
                yield line


def _breaks(line: str, width: int) -> Iterator[int]:
    """No line begins with a closing mark, or ends with an opening one."""
    used = 0
    for piece in re.finditer(rf"[{_OPENING}]*(?:[{_WIDE}]|[^\s{_WIDE}]{{1,{width}}})[{_CLOSING}]*\s*|\s+", line):
        if used and used + cell_len(piece[0].rstrip()) > width:
            yield piece.start()
            used = 0
        used += cell_len(piece[0])


class _Paragraph(markdown.Paragraph):
    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        yield Wrapped(self.text)


class _Cell(markdown.TableDataElement):
    def on_enter(self, context: markdown.MarkdownContext) -> None:
        self.content.overflow = "fold"  # or a narrow window would cut words short


class Prose(markdown.Markdown):
    elements: ClassVar = markdown.Markdown.elements | {"paragraph_open": _Paragraph, "td_open": _Cell, "th_open": _Cell}

    def __init__(self, text: str, style: str = "none") -> None:
        super().__init__("", hyperlinks=False, style=style)
        parts = _CODE.split(text)
        parts[::2] = [_BOLD.sub(rf"**{_JOINT}\1{_JOINT}**", part) for part in parts[::2]]
        # Rich's own parser would drop link definitions, and anything that looks like HTML.
        parser = MarkdownIt(options_update={"html": False}).enable(["strikethrough", "table"])
        self.parsed = parser.disable(["reference", "image"]).parse("".join(parts))
        for token in (each for block in self.parsed for each in (block, *(block.children or ()))):
            token.content = token.content.replace(_JOINT, "")
            if token.type == "softbreak":  # as in a chat
                token.type = "hardbreak"

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        """Without the empty line that Rich puts above every list, which parts it from its title."""
        lines = list(Segment.split_lines(cast(Iterable[Segment], super().__rich_console__(console, options))))
        texts = ["".join(segment.text for segment in line) for line in lines]
        for line, (text, following) in zip(lines, pairwise([*texts, ""]), strict=True):
            if text or not _FIRST_ITEM.match(following):
                yield from (*line, Segment.line())
