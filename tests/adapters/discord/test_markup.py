"""Long speeches, odd markup, tables and pings in Discord's Markdown, on the text alone."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hustings.adapters.chat.port import Card
from hustings.adapters.chat.render.split import split_markdown
from hustings.adapters.discord.markup import content_of, layout, to_discord
from tests.support.shared import shared_lines

PIECES = [
    "word ",
    "猫。",
    "\n",
    "\n\n",
    "```\n",
    "```python\n",
    "~~~\n",
    "`",
    "**",
    "| a | b |\n",
    "|-|-|\n",
    "x" * 70,
    "@a ",
]


def letters(text):
    return re.sub(r"python|[^\w]", "", text)


@given(st.lists(st.sampled_from(PIECES), max_size=80).map("".join), st.integers(40, 300))
def test_every_part_fits_closes_its_fences_and_loses_nothing(text, limit):
    converted = to_discord(text)
    parts = split_markdown(converted, limit)
    assert all(len(part) <= limit for part in parts)
    assert letters("".join(parts)) == letters(converted)
    assert all(len(re.findall("^```[^`\n]*$", part, re.MULTILINE)) % 2 == 0 for part in parts)


def test_a_split_keeps_a_joined_emoji_whole():
    family = "👩‍👩‍👧"
    assert {part.replace(family, "") for part in split_markdown(family * 50, 52)} == {""}


def test_real_speeches_pass_through_whole():
    for line in shared_lines("data/speeches.jsonl"):
        parts = layout(Card("Round 1/3 · Pro · model", line["content"], plain=True))
        assert all(len(content_of(part)) <= 2000 for part in parts)
        assert letters("".join(part.body for part in parts)) == letters(line["content"])


def test_a_table_becomes_rows_that_a_phone_can_wrap():
    table = "| 任务 | 负责人 | 期限 |\n|---|:-:|---|\n| 迁移 | 小王 | 周五 |\n| 压测 | | 下周 |\n\n**结论：**可行"
    assert (
        to_discord(table)
        == "- **任务**: 迁移 · **负责人**: 小王 · **期限**: 周五\n- **任务**: 压测 · **期限**: 下周\n\n**结论：**可行"
    )


@pytest.mark.parametrize(
    ("markdown", "shown"),
    [
        ("#### Deep", "### Deep"),
        ("__bold__ and snake__case__name", "**bold** and snake__case__name"),
        ("a\n\n---\n\nb", "a\n\n───\n\nb"),
        ("![chart](https://example.org/a.png)", "[chart](https://example.org/a.png)"),
        ("[run](discord://settings)", "[run]\\(discord://settings)"),
        ("```py\nopen", "```py\nopen\n```"),
        ("See: ```py\nx = 1```\nDone", "See:\n```py\nx = 1\n```\nDone"),
        ("~~~\n| a |\n|---|\n~~~", "```\n| a |\n|---|\n```"),
        ("| a |\n|---|\n| 1 | extra |", "| a |\n|---|\n| 1 | extra |"),
        ("and/or a@b.org https://example.org/@me/x `/help`", "and/or a@b.org https://example.org/@me/x `/help`"),
    ],
)
def test_discords_dialect(markdown, shown):
    assert to_discord(markdown) == shown


def test_a_table_with_long_names_is_not_multiplied():
    assert len(layout(Card("Speech", "|" + "h" * 990 + "|\n|-|\n" + "a\n" * 500))) == 1
