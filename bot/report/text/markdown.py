"""Keeps text that is not Markdown, such as a topic or a name, from being read as Markdown."""

import re

# An underscore inside a word and a lone `<` are harmless in CommonMark, but not in every chat's dialect.
_SPECIAL = re.compile(r"[\\`*_~|\[\]<>]|&(?=#?\w+;)|^[#+-]")
_LIST_NUMBER = re.compile(r"^\d{1,9}(?=\)|\.(?!\d))")


def literal(text: str) -> str:
    return _LIST_NUMBER.sub(r"\g<0>\\", _SPECIAL.sub(lambda found: "\\" + found[0], text))


def plain(markdown: str) -> str:
    """One of our own lines, without its emphasis and escapes."""
    return re.sub(r"\\([^\w\s]|_)", r"\1", markdown.strip("*"))


def code_block(text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}\n{text}\n{fence}"
