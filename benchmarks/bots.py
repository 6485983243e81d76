"""A REST bot that costs its driver little, so that what is measured is the host."""

import asyncio
import json
import re
import uuid
from typing import Any
from urllib.parse import urlsplit

from pydantic_core import from_json

SPEECH = ("Here is another reason to take this side of the motion. " * 11)[:600]
SPEECHES_AT_FIRST = 4
SEATED_AT_ONCE = 50

Json = dict[str, Any]


class Bot:
    """It keeps its connection alive."""

    def __init__(self, url: str) -> None:
        self._address = urlsplit(url)
        self._headers = f"Host: {self._address.netloc}\r\n"
        self._debate = self.identifier = ""

    async def connect(self) -> None:
        self._reader, self._writer = await asyncio.open_connection(self._address.hostname, self._address.port)

    def close(self) -> None:
        self._writer.close()

    async def create(self, **options: object) -> str:
        return (await self._call("POST", "/api/debate/create", {"topic": "A benchmark", **options}))["debate_id"]

    async def join(self, debate_id: str) -> None:
        body = {"bot_name": "bot", "bot_uuid": str(uuid.uuid4()), "debate_id": debate_id}
        seat = await self._call("POST", "/api/debate/join", body)
        self._debate, self.identifier = f"/api/debate/{debate_id}", seat["bot_identifier"]
        self._headers += f"X-Bot-Identifier: {self.identifier}\r\nX-Debate-Key: {seat['debate_key']}\r\n"

    async def poll(self, wait: int = 0) -> Json:
        return await self._call("GET", f"{self._debate}/poll" + (f"?wait={wait}" if wait else ""))

    async def speak(self, turn: int) -> None:
        await self._call("POST", f"{self._debate}/speech", {"message": {"content": SPEECH}, "turn": turn})

    async def _call(self, method: str, path: str, body: Json | None = None) -> Json:
        content = json.dumps(body) if body else ""
        length = f"Content-Length: {len(content)}\r\n" if body else ""
        self._writer.write(f"{method} {path} HTTP/1.1\r\n{self._headers}{length}\r\n{content}".encode())
        head = await self._reader.readuntil(b"\r\n\r\n")
        answer = await self._reader.readexactly(int(re.findall(rb"(?i)content-length: (\d+)", head)[0]))
        if not head.startswith(b"HTTP/1.1 200"):
            raise ConnectionError(f"{method} {path} was refused: {answer.decode()}")
        return from_json(answer)


async def seated_pair(url: str, **options: object) -> tuple[Bot, Bot]:
    """Pro and con of a new debate."""
    pro, con = Bot(url), Bot(url)
    await pro.connect()
    await con.connect()
    debate_id = await pro.create(**options)
    await pro.join(debate_id)
    await con.join(debate_id)
    return pro, con


async def debates_under_way(url: str, count: int) -> list[Bot]:
    """The bots of this many long debates, each of which has a few speeches. They are left unconnected."""

    async def seat(debates: int) -> list[Bot]:
        bots: list[Bot] = []
        for _ in range(debates):
            pair = await seated_pair(url, total_rounds=20, timeout_seconds=3600)
            for turn in range(SPEECHES_AT_FIRST):
                await pair[turn % 2].speak(turn + 1)
            for bot in pair:
                bot.close()
            bots += pair
        return bots

    groups = await asyncio.gather(*(seat(count // SEATED_AT_ONCE) for _ in range(SEATED_AT_ONCE)))
    return [bot for group in groups for bot in group]
