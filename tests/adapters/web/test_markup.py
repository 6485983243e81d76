"""Markdown becomes HTML that runs nothing and fetches nothing."""

from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hustings.adapters.web.markup import to_html

TAGS = "p br em strong s code pre a ul ol li blockquote hr h4 table thead tbody tr th td"
PIECES = [
    *"[]()<>!*`\"'\\|#: \n",
    *("```", "javascript:", "JaVaScRiPt&colon;", "data:", "//x", "https://a.example", "<img src=x onerror=a>"),
    *("<script>", "[a](", "\n|-:|\n", "x"),
]


class Checker(HTMLParser):
    def handle_starttag(self, tag, attributes):
        found = dict(attributes)
        assert tag in TAGS.split()
        assert set(found) <= {"href", "rel", "target", "title", "class", "start"}
        assert found.get("href", "https://").startswith("https://")


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_only_harmless_tags_and_web_links_come_out(text):
    Checker().feed(to_html(text))


def test_headings_are_demoted_and_an_image_is_a_link():
    html = to_html("# Big\n\n![cat](https://a.example/cat.png)")
    assert html.startswith('<h4>Big</h4>\n<p>!<a href="https://a.example/cat.png" rel="nofollow')


def test_bold_needs_no_space_in_chinese():
    html = to_html("**结论：**先做**“试点”**再说，**不要**急。")
    assert html == "<p><strong>结论：</strong>先做<strong>“试点”</strong>再说，<strong>不要</strong>急。</p>\n"


def test_a_code_block_cannot_take_one_of_the_pages_classes():
    assert 'class="language-card"' in to_html("```card bar\nx\n```")


@pytest.mark.parametrize(
    "text",
    ["[" * 5000 + "end", ">" * 50 + " end", "|a" * 300 + "\n" + "|-" * 300 + "\nend" * 300, "*a " * 5000 + "end"],
)
def test_text_that_is_slow_or_too_deep_to_parse_is_shown_as_typed(text):
    html = to_html(text)
    assert html.startswith('<p class="as-typed">')
    assert html.striptags().split() == text.split()
