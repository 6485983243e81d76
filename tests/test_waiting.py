"""Other tests show that nothing happened by these waits, so the waits must not end early or fail in silence."""

import asyncio
import socket
import time
from types import SimpleNamespace

import pytest

from tests.support.clock import settle, until


async def test_settling_outlasts_work_that_passes_through_a_thread_a_socket_and_a_pause():
    ours, theirs = socket.socketpair()
    reader, writer = await asyncio.open_connection(sock=ours)

    async def work():
        await asyncio.to_thread(time.sleep, 0.3)
        asyncio.get_running_loop().call_soon(theirs.send, b"!")
        await reader.read(1)
        await asyncio.sleep(0.05)

    with theirs:
        working = asyncio.create_task(work())
        await settle()
        writer.close()
    assert working.done()


async def test_settling_does_not_wait_for_a_poll_or_a_long_sleep():
    waiting = [asyncio.create_task(until(lambda: False)), asyncio.create_task(asyncio.sleep(600))]
    await settle()
    assert [task.cancel() for task in waiting] == [True, True]


async def test_a_wait_that_runs_out_says_what_it_waited_for_and_what_it_saw():
    match = SimpleNamespace(speeches=["One"])
    with pytest.raises(TimeoutError) as caught:
        await until(lambda: len(match.speeches) == 2, 0.01, seen=lambda: "A card")
    for part in ("len(match.speeches) == 2", "match.speeches = ['One']", "It last gave False.", "A card"):
        assert part in str(caught.value)
