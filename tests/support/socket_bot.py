"""A bot that speaks the WebSocket protocol. Like the published client, it speaks whenever it is named."""

import asyncio
import json
import uuid
from contextlib import asynccontextmanager, suppress

from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed

from tests.support.clock import until
from tests.support.rest import SPEECH


class SocketBot:
    def __init__(self, socket):
        self.socket = socket
        self.heard = []  # every message but pings, as (type, data)
        self.pings = 0
        self.answers_pings = True
        self._read = 0

    async def listen(self):
        with suppress(ConnectionClosed):
            async for frame in self.socket:
                assert isinstance(frame, str)
                message = json.loads(frame)
                assert set(message) == {"type", "timestamp", "data"}
                if message["type"] != "ping":
                    self.heard.append((message["type"], message["data"]))
                    continue
                if self.answers_pings:
                    await self.send("pong")
                self.pings += 1

    async def send(self, kind, **data):
        await self.socket.send(json.dumps({"type": kind, "data": data}))

    async def receive(self):
        await until(lambda: len(self.heard) > self._read, seen=lambda: self.heard[-3:])
        self._read += 1
        return self.heard[self._read - 1]

    async def next(self, kind):
        found, data = await self.receive()
        assert found == kind, (found, data)
        return data

    async def sees(self, kind, **fields):
        """Read on to the first such message."""
        while True:
            found, data = await self.receive()
            if found == kind and fields.items() <= data.items():
                return data

    async def called(self):
        """Read on until this bot is named, or else to the end."""
        while True:
            kind, data = await self.receive()
            if kind == "debate_end" or data.get("next_speaker") == self.identifier:
                return data

    @property
    def calls(self):
        return sum(data.get("next_speaker") == self.identifier for _, data in self.heard)

    async def closed(self):
        await asyncio.wait_for(self.socket.wait_closed(), 20)
        return self.socket.close_code

    async def refused(self, first_message):
        """What the error or the close frame says. A bytearray is frames that are ready for the wire."""
        with suppress(ConnectionClosed, AttributeError):  # asyncio in 3.11 can't abort what closed while it was writing
            if isinstance(first_message, bytearray):
                self.socket.transport.write(first_message)
            else:
                await self.socket.send(first_message)
        await self.closed()
        return " ".join([*(data["message"] for _, data in self.heard), self.socket.close_reason])

    async def log_in(self, debate_id=None, name="socket", bot_uuid=None):
        self.uuid = bot_uuid or str(uuid.uuid4())
        await self.send("bot_login", bot_name=name, bot_uuid=self.uuid, debate_id=debate_id, version="2.0")
        self.seat = await self.next("login_confirmed")
        self.identifier, self.debate_id = self.seat["bot_identifier"], debate_id or self.seat["debate_id"]

    async def speak(self, content=SPEECH, **fields):
        mine = {"debate_id": self.debate_id, "debate_key": self.seat["debate_key"], "speaker": self.identifier}
        await self.send("debate_speech", **mine | {"message": {"format": "markdown", "content": content}} | fields)

    async def play(self, speech=lambda update: f"Round {update['current_round']} by the socket. {SPEECH}"):
        """Returns the data of `debate_end`."""
        while "debate_result" not in (update := await self.called()):
            await self.speak(speech(update))
        return update


@asynccontextmanager
async def connected(url, **options):
    """`url` is the host's own, with `http://`."""
    address = url.replace("http", "ws", 1) + "/debate"
    async with connect(address, proxy=None, max_size=None, close_timeout=1, **options) as socket:
        bot = SocketBot(socket)
        listening = asyncio.create_task(bot.listen())
        try:
            yield bot
        finally:
            await socket.close()
            await listening


@asynccontextmanager
async def socket_bot(url, debate_id=None, name="socket", bot_uuid=None):
    async with connected(url) as bot:
        await bot.log_in(debate_id, name, bot_uuid)
        yield bot
