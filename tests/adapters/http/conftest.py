"""WebSocket bots that are closed when the test ends."""

from contextlib import AsyncExitStack

import pytest

from tests.support.site import site
from tests.support.socket_bot import connected, socket_bot

__all__ = ["site"]


class Sockets:
    def __init__(self, stage, stack):
        self._stage, self._enter = stage, stack.enter_async_context

    async def connect(self, **options):
        return await self._enter(connected(self._stage.http.local_url, **options))

    async def join(self, *args, **options):
        return await self._enter(socket_bot(self._stage.http.local_url, *args, **options))

    async def two_bots(self, **body):
        """Pro has been called, and Con has heard the start."""
        debate_id = (await self._stage.api.create(**body))["debate_id"]
        pro, con = await self.join(debate_id, "alpha"), await self.join(debate_id, "beta")
        pro.start, con.start = await pro.next("debate_start"), await con.next("debate_start")
        return pro, con


@pytest.fixture
async def sockets(stage):
    async with AsyncExitStack() as stack:
        yield Sockets(stage, stack)
