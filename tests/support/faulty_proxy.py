"""A loopback proxy that can go silent, or break a connection at its next COMMIT."""

import asyncio
from contextlib import asynccontextmanager, closing, suppress

from tests.support.clock import until


class FaultyProxy:
    """It has a loop of its own, since a blocking call to the database would stop the test's."""

    def __init__(self, far_port):
        self.is_silent = False  # all is held back, and nothing is closed
        self.is_dead = False  # each new connection is closed at once
        self.cuts = 0
        self._far_port = far_port
        self._cut = None

    def cut_at_commit(self, holding, *, delivered, then_dead=False):
        """The commit of the transaction that sends these bytes. Its answer never arrives."""
        self._cut = (holding, delivered, then_dead)

    @asynccontextmanager
    async def running(self):
        self.port, self._is_over = None, False
        thread = asyncio.create_task(asyncio.to_thread(asyncio.run, self._serve()))
        try:
            await until(lambda: self.port)
            yield self
        finally:
            self._is_over = True
            await thread

    async def _serve(self):
        server = await asyncio.start_server(self._join, "127.0.0.1", 0)
        self.port = server.sockets[0].getsockname()[1]
        await until(lambda: self._is_over, None)
        server.close()

    async def _join(self, near_reader, near):
        with closing(near), suppress(asyncio.CancelledError, ConnectionError):
            if not self.is_dead:
                far_reader, far = await asyncio.open_connection("127.0.0.1", self._far_port)
                with closing(far):
                    answering = asyncio.create_task(self._pass(far_reader, near))
                    await self._pass(near_reader, far, answering)
                    answering.cancel()

    async def _pass(self, reader, writer, answering=None):
        is_marked = False
        with suppress(ConnectionError):
            while data := await reader.read(65536):
                await until(lambda: not self.is_silent, None)
                is_marked = is_marked or (answering and self._cut and self._cut[0] in data)
                if is_marked and b"COMMIT" in data:
                    (_, delivered, self.is_dead), self._cut = self._cut, None
                    self.cuts += 1
                    answering.cancel()
                    writer.write(data * delivered)
                    return
                writer.write(data)
        await until(lambda: not self.is_silent, None)
        writer.close()
