"""Sets other people's Markdown inside a document, so that it can't break the document or pass for part of it."""

import re
from functools import cache, partial

from markdown_it import MarkdownIt
from markdown_it.token import Token

from hustings.bot.core.input.text import clean
from hustings.bot.report.text.markdown import code_block
from hustings.bot.report.text.table_rule import sparse_table

_DEEPEST = 16  # the parser stops looking a little below this
_MOST_CELLS = 0x10000  # past this, parsers end a table early, and each in its own way
_MAY_BE_ACTIVE = re.compile(r"(?<!\\)(?:\\\\)*+(?:<[A-Za-z/!?]|!\[)")
_END = "\n\n# end"
_ACTIVE = re.compile(
    r"(?P<harmless>\\.|(?P<ticks>`++)(?:.*?(?<!`)(?P=ticks)(?!`))?|<https?://[^\s<>]*>)"
    r"|<(?=[A-Za-z/!?])"  # HTML
    r"|!(?=\[)"  # an image, which is left as a link
    r"|(?<=\]):"  # a link or footnote definition, which holds for the whole document
    r"|(?<=\])\((?!https?://)"  # a link to anything but the web
)


@cache
def _parser(*, html: bool) -> MarkdownIt:
    """It finds blocks alone. What is inside them is parsed only where it could be HTML or an image."""
    parser = MarkdownIt(options_update={"html": html}).enable("table").disable("inline")
    parser.block.ruler.at("table", partial(sparse_table, _MAY_BE_ACTIVE), {"alt": ["paragraph", "reference"]})
    return parser if html else parser.disable("reference")


def contained(text: str) -> str:
    """Headings become bold, HTML and images become text, and an open code fence is closed."""
    text = clean(text)
    tamed = _tamed(text)
    return tamed if _keeps_to_itself(tamed) else code_block(text)


def quoted(text: str) -> str:
    """Contained, and in a block quote, which shows where the speaker's words end."""
    text = clean(text)
    tamed = _quote(_tamed(text))
    return tamed if _keeps_to_itself(tamed) else _quote(code_block(text))


def _quote(text: str) -> str:
    return "\n".join(f"> {line}" if line else ">" for line in text.split("\n"))


def _tamed(text: str) -> str:
    source = text.split("\n")
    lines = [_ACTIVE.sub(lambda found: found["harmless"] or "\\" + found[0], line) for line in source]
    for token in _parser(html=False).parse(text + _END):
        first, last = token.map or (len(source), 0)
        if first >= len(source):
            continue
        if token.type in ("fence", "code_block"):
            lines[first:last] = source[first:last]
            if last > len(source) + 1:
                lines.append(token.markup)
        elif token.type == "heading_open":
            lines[last - 1] = _without_heading(lines[last - 1], token.markup, runs_on=any(source[last : last + 1]))
    return "\n".join(lines)


def _without_heading(line: str, markup: str, *, runs_on: bool) -> str:
    """The line is the heading itself, or its underline."""
    containers, _, title = line.partition(markup)
    if markup in "=-":
        return containers.rstrip()
    title = re.sub(r"(?<!\S)#+$", "", title.strip()).replace("**", "").strip()
    gap = "\n" + re.sub("[^>]", " ", containers).rstrip() if runs_on else ""
    return containers + (title and f"**{title}**") + gap


def _keeps_to_itself(text: str) -> bool:
    """Taming goes a line at a time, so a real parser has the last word."""
    if max(line.count("|") for line in text.split("\n")) * text.count("\n") > _MOST_CELLS:
        return False
    found: dict[str, object] = {}
    tokens = _parser(html=True).parse(text + _END, found)
    ends_in_time = len(tokens) >= 3 and tokens[-3].type == "heading_open" and tokens[-3].level == 0
    return ends_in_time and not found.get("references") and not any(map(_escapes, tokens[:-3]))


def _escapes(token: Token) -> bool:
    if token.type == "inline" and _MAY_BE_ACTIVE.search(token.content):
        parser = _parser(html=True)
        if any(each.type in ("html_inline", "image") for each in parser.inline.parse(token.content, parser, {}, [])):
            return True
    return token.type in ("heading_open", "html_block") or token.level > _DEEPEST
