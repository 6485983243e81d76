"""Markdown as entities, within Telegram's limits."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hustings.adapters.chat.port import Button, Card, File
from hustings.adapters.telegram.sending.markup import Markup
from hustings.bot.core.seats import Member
from tests.support import telegram_checks as checks
from tests.support.telegram_people import styled

MARKUP = Markup("speak")
HOSTILE = "@everyone <@&123> <@456> @someone /stop@other_bot"


def messages(card, limit=4000):
    shown = [MARKUP.message(part) for part in MARKUP.layout(card)]
    shown = [{"text": each.text, "entities": [entity.to_dict() for entity in each.entities]} for each in shown]
    assert [fault for each in shown for fault in checks.text_faults(**each, limit=limit)] == []
    return shown


def one(body):
    (message,) = messages(Card("", body))
    return message


@pytest.mark.parametrize(
    ("body", "shown", "kind", "spans"),
    [
        ("**结论：**可行，他说**“好”**了", "结论：可行，他说“好”了", "bold", ["结论：", "“好”"]),
        ("😀𠮷 **a `b` c**", "😀𠮷 a b c", "bold", ["a ", " c"]),
        ("## Plan\n- *one*\n2. ~~two~~", "Plan\n• one\n2. two", "italic", ["one"]),
        ("> a\n>> b\n\nc", "a\nb\n\nc", "blockquote", ["a\nb"]),
        ("[a](https://example.org) ![b](http://example.org/b.png)", "a b", "text_link", ["a", "b"]),
        ("```py\n  @x\n```\nend", "@x\nend", "pre", ["@x"]),
    ],
)
def test_markdown_becomes_entities(body, shown, kind, spans):
    assert (one(body)["text"], styled(one(body), kind)) == (shown, spans)


@pytest.mark.parametrize(
    "body",
    [
        "<next: Executor> <下一棒: 执行者> <next:Executor>",
        "user_id <b> & 2*3*4 **未完",
        "[a](tg://user?id=1) [b](javascript:x) [c](http://) [d](http://localhost)",
        "ann@example.org and/or https://example.org/@ann/x",
    ],
)
def test_what_is_not_markup_stays_as_written(body):
    assert one(body) == {"text": body, "entities": []}


def test_plain_text_keeps_the_words_and_the_addresses():
    card = Card("Pro", "**user\\_id** [docs](https://example.org/a) `/stop`", plain=True)
    assert messages(card) == [{"text": "Pro\n\nuser_id docs (https://example.org/a) /\u200bstop", "entities": []}]


def test_a_table_becomes_rows():
    message = one("| 任务 | 负责人 | 期限 |\n|---|---|---|\n| 压测 | 小王 | 周五 |\n\n**结论：**可行")
    assert message["text"] == "• 任务: 压测 · 负责人: 小王 · 期限: 周五\n\n结论：可行"
    assert styled(message, "bold") == ["任务", "负责人", "期限", "结论："]


def test_a_long_code_block_is_split_with_nothing_lost():
    lines = [f"    line_{number} = '😀' * {number}" for number in range(300)]
    parts = messages(Card("Heading", "```python\n" + "\n".join(lines) + "\n```"))
    assert len(parts) > 1
    assert "\n".join(code for part in parts for code in styled(part, "pre")).split("\n") == lines
    assert parts[1]["text"].startswith("Heading (continued, 2)")


@pytest.mark.parametrize("piece", ["😀", "**粗** ", "👨‍👩‍👧", "@a "])
def test_parts_fit_by_units_and_by_entities(piece):
    card = Card("标题", piece * 2000, footer="footer", buttons=(Button("Go", "go"),))
    whole = "".join(part["text"] for part in messages(card))
    assert whole.replace("\u200b", "").count(piece.strip("* ")) == 2000
    assert [bool(part.buttons) for part in MARKUP.layout(card)][-2:] == [False, True]


@pytest.mark.parametrize("plain", [False, True])
def test_nothing_is_live_but_the_ping(plain):
    body = f"{HOSTILE} &#64;someone @**some**one x.@someone :/stop https://,@someone"
    (message,) = messages(Card(HOSTILE, body, footer=HOSTILE, ping=Member("telegram:7", HOSTILE), plain=plain))
    assert checks.pings(**message) == ([] if plain else [7])


def test_a_bot_gets_one_message_that_starts_with_its_command():
    card = Card("Baton", f"First. {'**word** ' * 2000}Last.", ping=Member("telegram:@that_bot", "That", is_bot=True))
    (message,) = messages(card)
    assert message["text"].startswith("/speak@that_bot Baton\n\nFirst.")
    assert message["text"].endswith("Last.")
    assert checks.pings(**message) == ["/speak@that_bot"]
    assert checks.pings(MARKUP.message(MARKUP.layout(card)[0], editing=True).text, []) == []


def test_a_file_has_a_caption_that_fits_and_falls_back_to_text():
    file = File("minutes.md", "The minutes.")
    assert len(messages(Card("Minutes", "word " * 300, file=file), limit=1024)) == 2
    assert messages(Card("Minutes", "Here.", file=file, plain=True))[0]["text"] == "Minutes\n\nHere.\n\nThe minutes."


@given(st.lists(st.sampled_from([*"*_`~>#[]()|\\@/ \n😀中a.", "**", "```", "](https://a.org)", "stop"])).map("".join))
def test_any_markdown_gives_messages_that_telegram_takes(body):
    assert [ping for message in messages(Card("", body)) for ping in checks.pings(**message)] == []
