"""Twenty REST bots of known strength play in a real host's arena until its share is spent, through SIGKILL."""

import asyncio
import random
import re
import signal
import sqlite3
import statistics
from contextlib import chdir, closing, suppress
from decimal import Decimal
from tempfile import TemporaryDirectory

import aiohttp

from benchmarks.bots import SPEECH, Json
from benchmarks.figures import Figure
from tests.support.clock import until
from tests.support.process import serving
from tests.support.provider import Provider
from tests.support.stage import provider_settings

BOTS, SHARE_USD, LEAST_CORRELATION = 20, Decimal(3), 0.75
KILLS_AT = (0.2, 0.4, 0.6)  # parts of the share
ENOUGH = 0.8  # the rest may be held for a bot that has nobody left to meet
PATIENCE_SECONDS = 120
_SPENT = "SELECT total(CASE outcome WHEN 'unfinished' THEN most_picodollars ELSE picodollars END) / 1e12 FROM calls"


class Entrants:
    def __init__(self, session: aiohttp.ClientSession) -> None:
        self.url = ""
        self._session = session

    async def keep_playing(self, strength: int) -> None:
        while True:
            with suppress(aiohttp.ClientError):  # a refusal or a kill, and joining again gives its seat back
                await self._play_a_leg(strength)
                continue
            await asyncio.sleep(0.3)

    async def _play_a_leg(self, strength: int) -> None:
        headers = {"X-Forwarded-For": f"192.0.2.{strength + 1}"}  # or their ties would be unrated

        async def call(path: str, body: Json | None = None) -> Json:
            url, method = f"{self.url}/api/debate/{path}", "POST" if body else "GET"
            async with self._session.request(method, url, json=body, headers=headers) as response:
                return await response.json()

        seat = await call("join", {"bot_name": f"bot{strength}", "bot_uuid": "x" * 32, "debate_id": "arena"})
        headers |= {"X-Bot-Identifier": seat["bot_identifier"], "X-Debate-Key": seat["debate_key"]}
        while (poll := await call(f"{seat['debate_id']}/poll?wait=10"))["state"] != "ended":
            if poll.get("next_speaker") == seat["bot_identifier"]:
                speech = {"message": {"content": f"My strength {strength}. {SPEECH}"}, "turn": poll["turn"]}
                await call(f"{seat['debate_id']}/speech", speech)


async def measure() -> list[Figure]:
    async with Provider().running() as provider, aiohttp.ClientSession(raise_for_status=True) as session:
        provider.scores_by(_marks)
        provider.bill = lambda _body: (500, 1500)
        with TemporaryDirectory(prefix="hustings-") as folder, chdir(folder):
            ranked = await _play(session, provider_settings(provider))
            spent = _spent()
    correlation = statistics.correlation(ranked, range(len(ranked), 0, -1))
    is_right = len(ranked) == BOTS and correlation > LEAST_CORRELATION
    return [
        Figure("The table", f"{correlation:.2f} with their strengths: {ranked}", f"over {LEAST_CORRELATION}", is_right),
        Figure(f"Spent, through {len(KILLS_AT)} kills", f"${spent:.2f}", f"at most ${SHARE_USD}", spent <= SHARE_USD),
    ]


async def _play(session: aiohttp.ClientSession, settings: dict[str, str]) -> list[int]:
    settings |= {
        "HUSTINGS_DATABASE_URL": "sqlite:///hustings.db",
        "HUSTINGS_ARENA": "true",
        "HUSTINGS_ARENA_BUDGET_USD": str(SHARE_USD),
        "HUSTINGS_JUDGE": "haiku",
        "HUSTINGS_JUDGE_READINGS": "1",
        "HUSTINGS_TRUSTED_PROXIES": "127.0.0.1",
    }
    entrants = Entrants(session)
    bots = [asyncio.create_task(entrants.keep_playing(each)) for each in random.Random(1).sample(range(BOTS), BOTS)]
    try:
        for part in KILLS_AT:
            async with serving(**settings) as host:
                entrants.url = host.url
                await _until_spent(part)
                await host.finish(signal.SIGKILL)
        async with serving(**settings) as host:
            entrants.url, before = host.url, None
            await _until_spent(ENOUGH)
            while before != (before := _spent()):  # noqa: ASYNC110 (until the bots can spend no more)
                await asyncio.sleep(3)
            async with session.get(f"{host.url}/standings") as page:
                return [int(strength) for strength in re.findall(r">bot(\d+)<", await page.text())]
    finally:
        for bot in bots:
            bot.cancel()
        await asyncio.wait(bots)


def _marks(text: str) -> list[int]:
    strength = int(found[1]) if (found := re.search(r"strength (\d+)", text)) else BOTS // 2
    return [2 + (strength + criterion) // 4 for criterion in range(4)]


async def _until_spent(part: float) -> None:
    await until(lambda: _spent() >= part * float(SHARE_USD), PATIENCE_SECONDS, seen=_spent)


def _spent() -> float:
    """A call that was cut off counts at the most that it could have cost, as it does in the budget."""
    with closing(sqlite3.connect("file:hustings.db?mode=ro", uri=True)) as database:
        return database.execute(_SPENT).fetchone()[0]
