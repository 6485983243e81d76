"""A server whose sweeps happen only when the test says."""

from contextlib import AsyncExitStack

import pytest
import uvicorn

from hustings.adapters.http.server.connection import SWEEP_SECONDS
from hustings.adapters.http.server.runner import HttpServer
from tests.support.clock import until
from tests.support.loops import AsyncioLoop, UvLoop
from tests.support.wire import wire_to


def pytest_asyncio_loop_factories(config, item):
    """Connections are tested on both kinds of loop."""
    both = item.path.name == "test_connections.py" and "stage" in item.fixturenames
    return {"uvloop": UvLoop, **({"asyncio": AsyncioLoop} if both else {})}


class Swept:
    def __init__(self, server, port, stack):
        self._server, self._port, self._enter = server, port, stack.enter_async_context
        self.connections = server.server_state.connections

    async def connect(self, **options):
        """With `ours`, the host's end of it."""
        wire = await self._enter(wire_to(self._port, **options))
        address = wire.writer.get_extra_info("sockname")
        wire.ours = await until(lambda: next((each for each in self.connections if each.client == address), None))
        return wire

    def wait(self, seconds):
        for _ in range(seconds // SWEEP_SECONDS):
            self._server.sweep()


@pytest.fixture
async def server(stage, monkeypatch):
    ticked = set()

    async def tick_without_sweeping(server, counter):
        ticked.add(server)
        return await uvicorn.Server.on_tick(server, counter)

    monkeypatch.setattr(HttpServer, "on_tick", tick_without_sweeping)
    async with AsyncExitStack() as stack:
        yield Swept((await until(lambda: ticked)).pop(), stage.http.port, stack)
