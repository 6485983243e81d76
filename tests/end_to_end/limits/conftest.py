"""A server whose sweeps happen only when the test says."""

from contextlib import AsyncExitStack

import pytest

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
        self.connections = server.connections
        self.tasks = server.tasks

    async def connect(self, **options):
        """With `ours`, the host's end of it."""
        wire = await self._enter(wire_to(self._port, **options))
        address = wire.writer.get_extra_info("sockname")
        ends = self.connections
        wire.ours = await until(
            lambda: next((each for each in ends if each.transport.get_extra_info("peername") == address), None)
        )
        return wire

    def wait(self, seconds):
        for _ in range(seconds // SWEEP_SECONDS):
            self._server.sweep()


@pytest.fixture
async def server(starts_the_stage, stage, monkeypatch):
    started = []

    async def never_sweep(server):
        started.append(server)

    monkeypatch.setattr(HttpServer, "keep_sweeping", never_sweep)
    await stage.start()
    async with AsyncExitStack() as stack:
        yield Swept((await until(lambda: started))[0], stage.http.port, stack)
