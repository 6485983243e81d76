"""However the loop is left, the match is cancelled and nothing of it stays."""

import asyncio
import sys
import threading
from contextlib import aclosing, suppress

import pytest

from hustings import run_debate
from hustings.bot.core.fold import replay
from hustings.storage.store import open_store
from tests.support.clock import until
from tests.support.process import run
from tests.support.provider import Say
from tests.support.stage import TOPIC


async def by_break(stream, seen):
    async for event in stream:
        seen.append(event)
        if event.type == "agent_text":
            break


async def by_exception(stream, seen):
    with suppress(KeyError):
        async for event in stream:
            seen.append(event)
            if event.type == "agent_text":
                raise KeyError


async def by_cancelling(stream, seen):
    async def read():
        async for event in stream:
            seen.append(event)

    reading = asyncio.create_task(read())
    await until(lambda: any(event.type == "agent_text" for event in seen))
    reading.cancel()
    await asyncio.wait([reading])
    assert reading.cancelled()


async def by_aclosing(stream, seen):
    threads = set(threading.enumerate())
    async with aclosing(stream):
        await by_break(stream, seen)
    assert set(threading.enumerate()) <= threads


@pytest.mark.parametrize("leave", [by_break, by_exception, by_cancelling, by_aclosing])
async def test_leaving_stops_the_match(models, leave, tmp_path, caplog):
    models.will("pro", Say("Cars", asyncio.Event()))
    tasks, threads, seen = asyncio.all_tasks(), set(threading.enumerate()), []
    stream = run_debate(TOPIC, db=tmp_path / "kept.db")  # this variable must not keep it going
    await leave(stream, seen)
    await until(lambda: asyncio.all_tasks() == tasks and set(threading.enumerate()) <= threads)
    assert ([request.closed for request in models.requests], caplog.messages) == ([True], [])
    assert [event async for event in stream] == []
    async with open_store(tmp_path / "kept.db") as store:
        assert replay((await store.log.load(seen[0].config.id)).events).verdict.reason == "stopped"
        assert [call.picodollars > 0 for call in await store.ledger.calls(seen[0].config.id)] == [True]


async def test_a_stream_that_is_dropped_stops_too(models):
    models.will("pro", Say(asyncio.Event()))
    threads = set(threading.enumerate())
    assert (await anext(run_debate(TOPIC))).type == "debate_start"
    await until(lambda: set(threading.enumerate()) <= threads)


async def test_leaving_cancels_a_function():
    called, cancelled = asyncio.Event(), []

    async def slow(turn):
        called.set()
        try:
            await asyncio.Event().wait()
        finally:
            cancelled.append(turn.role)

    async with aclosing(run_debate(TOPIC, pro=slow, con=slow, judge="none")) as stream:
        await anext(stream)
        await called.wait()
    assert cancelled == ["pro"]


async def test_a_script_that_breaks_and_returns_ends_quietly(models):
    models.will("pro", Say("Cars", asyncio.Event()))
    script = """
import asyncio, threading, hustings
async def main():
    async for event in hustings.run_debate("Cars"):
        if event.type == "agent_text":
            break
asyncio.run(main())
print(threading.active_count())
"""
    ended = await run(sys.executable, "-W", "error::ResourceWarning", "-c", script)
    assert (ended.code, ended.out, ended.err) == (0, "1\n", "")
