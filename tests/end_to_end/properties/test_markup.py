"""Long and hostile Markdown, split and shown on each platform. Each adapter's own tests have the short cases."""

import re
from html.parser import HTMLParser

from hypothesis import given, settings
from hypothesis import strategies as st

from hustings.adapters.chat.port import Card
from hustings.adapters.chat.render.split import blocks, split_markdown
from hustings.adapters.discord import markup as discord
from hustings.adapters.telegram.sending.markup import Markup
from hustings.adapters.web.markup import to_html
from hustings.bot.report.text.markdown import literal
from tests.end_to_end.properties.texts import LINKS, MARKS, PINGS, WORDS, examples, long_markdown, made_of, markdown
from tests.support import telegram_checks

TELEGRAM = Markup("speak")
fewer = settings(examples, max_examples=examples.max_examples // 3)
lines = markdown.map(lambda text: " ".join(text.split()))


def content(texts, *, code):
    """Every visible character of the prose, or of the code."""
    runs = (run for text in texts for language, run in blocks(text) if (language is not None) == code)
    return re.sub(r"[\s\u200b]", "", "".join(line for run in runs for line in run))


@examples
@given(
    made_of([*WORDS, " ", "\n", "\n\n", "x" * 50, "\\", "`a", "\n```py\n", "\n```\n", "\n~~~~\n"], 60),
    st.integers(40, 200),
)
def test_a_split_keeps_prose_as_prose_and_code_as_code(text, limit):
    parts = split_markdown(text, limit)
    assert all(len(part) <= limit for part in parts)
    assert all(content(parts, code=code) == content([text], code=code) for code in (False, True))


@examples
@given(markdown, st.integers(40, 200))
def test_any_split_fits_and_loses_no_word(text, limit):
    parts = split_markdown(text, limit)
    assert all(len(part) <= limit for part in parts)
    assert all("".join(parts).count(character) >= text.count(character) for character in "猫😀é@3")


@fewer
@given(lines, long_markdown(4096), st.booleans())
def test_discords_parts_fit_and_keep_their_words(heading, body, plain):
    parts = discord.layout(Card(heading, body, note="A note.", footer="A footer", plain=plain))
    assert all(len(discord.content_of(part) or "") <= 2000 and len(part.heading) <= 256 for part in parts)
    assert all(len(f"{part.body}\n\n{part.note}") <= 4096 for part in parts)
    assert sum(part.body.count("猫") for part in parts) >= body.count("猫")


@examples
@given(lines, markdown)
def test_nothing_in_a_discord_message_looks_like_a_ping(heading, body):
    for part in discord.layout(Card(heading, body, footer=heading, plain=True)):
        assert not re.search(r"@everyone|@here|<@[!&]?\d+>|<#\d+>", discord.content_of(part) or "")


@fewer
@given(lines, long_markdown(4096), st.booleans())
def test_telegrams_parts_fit_in_utf_16_ping_nobody_and_keep_their_words(heading, body, plain):
    messages = [TELEGRAM.message(part) for part in TELEGRAM.layout(Card(heading, body, plain=plain))]
    for message in messages:
        entities = [entity.to_dict() for entity in message.entities]
        assert list(telegram_checks.text_faults(message.text, entities, 4096)) == []
        assert telegram_checks.pings(message.text, entities) == []
    assert "](" in body or sum(message.text.count("猫") for message in messages) >= body.count("猫")


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.open, self.tags, self.text = [], set(), ""
        self.feed(str(html))

    def handle_starttag(self, tag, attributes):
        assert dict(attributes).get("href", "https://").startswith("https://")
        self.open.append(tag)
        self.tags.add(tag)

    def handle_endtag(self, tag):
        assert self.open.pop() == tag

    def handle_data(self, data):
        self.text += data


@examples
@given(markdown)
def test_html_is_balanced_and_has_no_tag_that_was_typed(text):
    page = Page(to_html(text))
    assert (page.open, page.tags & {"b", "img"}) == ([], set())


@examples
@given(made_of([*WORDS, *PINGS, *MARKS, *LINKS, "1.", "1)", "&amp;"], 12).map(lambda text: " ".join(text.split())))
def test_a_literal_line_is_shown_as_it_was_typed(line):
    assert Page(to_html(literal(line))).text.strip() == line
    assert TELEGRAM.message(Card("", literal(line))).text.replace("\u200b", "") == (line or "…")
