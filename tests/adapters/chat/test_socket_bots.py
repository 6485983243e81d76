"""A WebSocket bot in a chat's match."""

import asyncio
import re

import pytest

from tests.support.socket_bot import socket_bot
from tests.support.stage import QUESTION, TOPIC

pytestmark = pytest.mark.on_one_platform

WORDS = "Cars make cities worse."


async def invited(room, stage):
    return socket_bot(stage.http.local_url, re.search(r"invite-\w+", await room.invite())[0])


@pytest.mark.on_every_platform
async def test_it_debates_a_member(room, stage):
    await room.start("debate", TOPIC, rounds=1, pro="me", con="bot")
    async with await invited(room, stage) as bot:
        playing = asyncio.create_task(bot.play())
        await room.speak(await room.card("Pro has the baton"), WORDS)
        await room.card("Con · socket", "Round 1 by the socket")
        await room.card_in_chat("Verdict")
        end = await playing
    assert (end["debate_log"][0]["message"]["content"], end["debate_result"]["winner"]) == (WORDS, "supporting")


async def test_in_a_brainstorm_its_task_comes_with_the_topic(room, stage):
    await room.start("brainstorm", QUESTION, executor="bot", context="Three-engineers")
    async with await invited(room, stage) as bot:
        call = await bot.called()
        assert (call["kind"], call["your_side"], call["max_content_length"]) == ("brainstorm", "opposing", 600)
        assert [part in call["topic"] for part in (QUESTION, "Dispute one", "Three-engineers")] == [True] * 3
        await bot.speak("word " * 121)
        await bot.sees("error", error_code="CONTENT_TOO_LONG")
        end = await bot.play(lambda update: f"My view in round {update['current_round']}.")
    assert (end["status"], end["topic"], end["debate_result"]["winner"]) == ("completed", QUESTION, "none")
    assert "Measure first." in end["debate_result"]["summary"]["content"]
