"""Rewrites what no chat can show well or safely: tables, mentions and commands."""

import re
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.token import Token

BREAK = "\u200b"  # invisible, but ends a mention or a command
MAX_TABLE_GROWTH = 4

_LIVE = re.compile(
    r"(?P<url>https?://(?:(?!@everyone|@here)[^\s<>])+)"
    r"|@(?=everyone|here)|(?<![A-Za-z0-9.])@(?=[\w&!])"
    r"|(?<![\w/:.])/(?=[A-Za-z])"
    r"|(?<=<)(?:#|t(?=:))"
)
_INLINE_CODE = re.compile(r"((?<![\\`])`[^`\n]+`(?!`))")


def defuse(text: str) -> str:
    """The same to read, but it pings nobody and commands no bot."""
    return _LIVE.sub(lambda found: found["url"] or found[0] + BREAK, text)


def around_inline_code(text: str) -> list[str]:
    """Prose at even indexes, and code spans at odd ones."""
    return _INLINE_CODE.split(text)


@cache
def _parser() -> MarkdownIt:
    return MarkdownIt(options_update={"html": False}).enable("table").disable("inline")


def tables_as_lists(text: str) -> str:
    """One item a row, each cell under its column's name, which a phone can wrap."""
    if "|" not in text:
        return text
    lines, tokens = text.split("\n"), _parser().parse(text)
    for index, token in reversed(list(enumerate(tokens))):
        if token.type == "table_open" and token.map:
            header, *rows = _rows(tokens[index:])
            source = lines[token.map[0] : token.map[1]]
            items = [_item(header, row) for row in rows] or [" · ".join(header)]
            # It stays as it is if the parser dropped cells beyond the header's, or long names would multiply it.
            whole = all(_cell_count(line) <= len(header) for line in source)
            if whole and sum(map(len, items)) <= MAX_TABLE_GROWTH * sum(map(len, source)):
                lines[token.map[0] : token.map[1]] = items
    return "\n".join(lines)


def _cell_count(line: str) -> int:
    return len(re.findall(r"(?<!\\)\|", line.strip(" >").strip("|"))) + 1


def _rows(tokens: list[Token]) -> list[list[str]]:
    rows: list[list[str]] = []
    for token in tokens:
        if token.type == "table_close":
            break
        if token.type == "tr_open":
            rows.append([])
        elif token.type == "inline":
            rows[-1].append(token.content)
    return rows


def _item(header: list[str], row: list[str]) -> str:
    cells = ((name.strip("*"), cell) for name, cell in zip(header, row, strict=True) if cell)
    return "- " + " · ".join(f"**{name}**: {cell}" if name else cell for name, cell in cells)
