"""The manual's links lead somewhere, and each README leads to every page."""

import re
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

from tests.support.shared import PROJECT

READMES = sorted(PROJECT.glob("README*.md"))
PAGES = sorted(PROJECT.glob("docs/*.md"))


def blocks(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def links(page):
    """The file and the anchor of each relative link or image."""
    pieces = [piece for block in blocks(page) for piece in block.children or ()]
    targets = [urlsplit(target) for piece in pieces if (target := piece.attrGet("href") or piece.attrGet("src"))]
    return [
        ((page.parent / each.path).resolve() if each.path else page, unquote(each.fragment))
        for each in targets
        if not each.scheme
    ]


def anchors(page):
    """As GitHub makes them."""
    parsed = blocks(page)
    headings = [parsed[index + 1].content for index, block in enumerate(parsed) if block.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [*READMES, *PAGES], ids=lambda page: page.name)
def test_every_link_leads_to_a_file_and_a_heading(page):
    broken = [
        f"{file.name}#{anchor}"
        for file, anchor in links(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    ]
    assert broken == []


@pytest.mark.parametrize("readme", READMES, ids=lambda page: page.name)
def test_a_readme_links_to_every_page(readme):
    assert set(PAGES) - {file for file, _ in links(readme)} == set()
