"""A loopback relay in front of a stand-in, which can be cut, frozen and mended."""

import asyncio
from contextlib import asynccontextmanager, suppress
from urllib.parse import urlsplit

from tests.support import discord_server, telegram_server


class Cable:
    def __init__(self, port):
        self.tries = 0  # connections made to it
        self._port = port
        self._is_cut = False
        self._flowing = asyncio.Event()
        self._flowing.set()
        self._links = set()

    def cut(self):
        """Every connection is closed, and so is each new one."""
        self._is_cut = True
        for link in self._links:
            link.cancel()

    def freeze(self):
        """Connections stay open, and nothing passes."""
        self._flowing.clear()

    def mend(self):
        self._is_cut = False
        self._flowing.set()

    @asynccontextmanager
    async def laid(self):
        server = await asyncio.start_server(self._connect, "127.0.0.1", 0)
        self.address = f"127.0.0.1:{server.sockets[0].getsockname()[1]}"
        try:
            yield self
        finally:
            server.close()
            self.cut()
            await asyncio.gather(*self._links)

    async def _connect(self, reader, writer):
        self.tries += 1
        ends, link = [writer], asyncio.current_task()
        self._links.add(link)
        with suppress(asyncio.CancelledError, ConnectionError):
            if not self._is_cut:
                far_reader, far_writer = await asyncio.open_connection("127.0.0.1", self._port)
                ends.append(far_writer)
                await asyncio.gather(self._pipe(reader, far_writer), self._pipe(far_reader, writer))
        for end in ends:
            end.close()
        self._links.discard(link)

    async def _pipe(self, reader, writer):
        with suppress(ConnectionError):
            while chunk := await reader.read(65536):
                await self._flowing.wait()
                writer.write(chunk)
        writer.close()


@asynccontextmanager
async def cable_to(stand_in):
    """From now on the stand-in gives the cable's address as its own."""
    names = ("api_url", "gateway_url") if isinstance(stand_in, discord_server.DiscordStandIn) else ("url",)
    direct = urlsplit(getattr(stand_in, names[0]))
    async with Cable(direct.port).laid() as cable:
        for name in names:
            setattr(stand_in, name, getattr(stand_in, name).replace(direct.netloc, cable.address))
        yield cable


def chat_settings(discord, telegram):
    return {
        "HUSTINGS_ALLOWED_CHATS": "*",
        "DISCORD_TOKEN": discord_server.TOKEN,
        "DISCORD_API_URL": discord.api_url,
        "TELEGRAM_TOKEN": telegram_server.TOKEN,
        "TELEGRAM_API_URL": telegram.url,
    }
