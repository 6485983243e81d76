"""What 100,000 finished matches in the database cost a host, against 10,000."""

import asyncio
import time
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import aiohttp

from benchmarks.archives import fill, play_originals
from benchmarks.figures import Figure
from benchmarks.hosts import peak_megabytes
from benchmarks.steady_models import speech
from benchmarks.venues import Venue, on_discord
from tests.support.rest import Api, Bot

SIZES = (10_000, 100_000)
STARTS = 5
ROUNDS = 20  # of a debate, after each start
MOST_RATIO = 1.2
_UNITS = {"Start-up": "ms", "A speech": "ms", "/status": "ms", "Memory": "MB"}


@dataclass
class _Trial:
    venue: Venue
    bots: tuple[Bot, Bot]
    samples: dict[str, list[float]]

    async def speak(self, turn: int) -> None:
        began = time.monotonic()
        answer = await self.bots[turn % 2].speak(speech(f"Turn {turn}."))
        self.samples["A speech"].append((time.monotonic() - began) * 1000)
        assert answer["status"] == "speech_accepted"

    async def ask_status(self) -> None:
        answer = await self.venue.command(0, "status")
        self.samples["/status"].append(answer.answered * 1000)
        assert "Cities should ban cars" in answer.text, answer.text


async def measure() -> list[Figure]:
    samples: dict[int, dict[str, list[float]]] = {size: defaultdict(list) for size in SIZES}
    with TemporaryDirectory(prefix="hustings-") as folder:
        originals, paths = Path(folder, "originals.db"), {size: Path(folder, f"{size}.db") for size in SIZES}
        await play_originals(originals)
        await asyncio.gather(*(asyncio.to_thread(fill, paths[size], originals, size) for size in SIZES))
        stored = " against ".join(f"{paths[size].stat().st_size / 2**20:,.0f} MB" for size in reversed(SIZES))
        for start in range(STARTS):
            async with AsyncExitStack() as stack:
                in_order = reversed(SIZES) if start % 2 else SIZES
                await _use([await stack.enter_async_context(_started(paths[size], samples[size])) for size in in_order])
    figures = [Figure("The databases", stored)]
    for name, unit in _UNITS.items():
        few, many = (median(samples[size][name]) for size in SIZES)
        measured = f"{many / few:.2f} × ({many:,.1f} {unit} against {few:,.1f} {unit})"
        figures.append(Figure(name, measured, f"within {MOST_RATIO} ×", many / few <= MOST_RATIO))
    return figures


@asynccontextmanager
async def _started(path: Path, samples: dict[str, list[float]]) -> AsyncIterator[_Trial]:
    async with (
        on_discord(1, HUSTINGS_DATABASE_URL=f"sqlite:///{path}") as venue,
        aiohttp.ClientSession(venue.host.url) as session,
    ):
        samples["Start-up"].append(venue.start_seconds * 1000)
        bots = await Api(session).two_bots(total_rounds=ROUNDS)
        pro_first = (await bots[0].poll())["next_speaker"] == bots[0].identifier
        yield _Trial(venue, bots if pro_first else bots[::-1], samples)
        samples["Memory"].append(peak_megabytes(venue.host))


async def _use(trials: list[_Trial]) -> None:
    """By turns, so that whatever else the machine does falls on both."""
    for turn in range(2 * ROUNDS):
        for trial in trials[:: -1 if turn % 2 else 1]:
            await trial.speak(turn)
            await trial.ask_status()
