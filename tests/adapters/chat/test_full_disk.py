"""A chat while the database can be read, and takes no writes."""

import asyncio

from tests.support.clock import settle, until
from tests.support.operating import refusing_writes, sql
from tests.support.provider import Say
from tests.support.rest import SPEECH
from tests.support.stage import TOPIC

WORDS = "Cars make cities worse."


async def let_time_pass(clock):
    for _ in range(4):
        clock.advance(6)
        await settle()


async def test_nothing_is_posted_twice_and_a_call_that_ends_meanwhile_is_recorded(room, stage, provider, clock, caplog):
    provider.will("pro", Say(begin := asyncio.Event(), SPEECH, finish := asyncio.Event(), " So I say."))
    await room.start("debate", TOPIC, rounds=1, con="me", judge="none")
    await room.until(lambda: provider.asked("pro"))
    await until(lambda: sql(stage, "SELECT match_id FROM cursors WHERE place IS NOT NULL"))
    await settle()
    async with refusing_writes(stage, caplog):
        begin.set()
        await let_time_pass(clock)
        finish.set()
        await let_time_pass(clock)
    await clock.run_until(lambda: stage.only_match.state.speeches)
    card = await room.card("Con has the baton")
    assert sum(heading.count("Pro ·") for heading in room.headings()) == 1
    assert await sql(stage, "SELECT outcome FROM calls") == ["done"]
    await room.speak(card, WORDS)
    await room.card_in_chat("Debate ended")
