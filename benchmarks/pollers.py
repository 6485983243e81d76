"""REST bots that poll at a steady pace, each on a connection of its own, and speak now and then."""

import asyncio
import random
from collections import Counter
from time import monotonic

from benchmarks.bots import Bot, debates_under_way
from benchmarks.figures import Figure, percentile
from benchmarks.hosts import cpu_seconds, fresh_host, peak_megabytes

BOTS, POLL_SECONDS, MEASURED_SECONDS = 10_000, 5, 60
POLLS = BOTS * MEASURED_SECONDS // POLL_SECONDS
CHANCE_TO_SPEAK = 0.2  # at each poll that names the bot, so a turn takes about 25 s
PATIENCE_SECONDS = 10
MOST_MS, MOST_MEGABYTES = 250, 700


class Crowd:
    def __init__(self, bots: list[Bot]) -> None:
        self.waits: list[float] = []  # from when each poll was due, so that a stall counts against every poll in it
        self.speeches = 0
        self.errors: Counter[str] = Counter()
        self._chance = random.Random(1)
        self._playing = [asyncio.create_task(self._play(bot)) for bot in bots]

    async def leave(self) -> None:
        for task in self._playing:
            task.cancel()
        await asyncio.wait(self._playing)

    async def _play(self, bot: Bot) -> None:
        due = monotonic() + self._chance.uniform(0, POLL_SECONDS)
        try:
            await asyncio.sleep(due - monotonic())
            await bot.connect()
            while True:
                async with asyncio.timeout(PATIENCE_SECONDS):
                    poll = await bot.poll()
                self.waits.append(monotonic() - due)
                if poll.get("next_speaker") == bot.identifier and self._chance.random() < CHANCE_TO_SPEAK:
                    await bot.speak(poll["turn"])
                    self.speeches += 1
                due += POLL_SECONDS
                await asyncio.sleep(due - monotonic())
        except Exception as error:
            self.errors[repr(error)] += 1
        finally:
            bot.close()


async def measure() -> list[Figure]:
    async with fresh_host() as host, asyncio.timeout(300):
        crowd = Crowd(await debates_under_way(host.url, BOTS // 2))
        await asyncio.sleep(2 * POLL_SECONDS)
        crowd.waits, crowd.speeches, cpu_before = [], 0, cpu_seconds(host)
        await asyncio.sleep(MEASURED_SECONDS)
        share, peak = (cpu_seconds(host) - cpu_before) / MEASURED_SECONDS, peak_megabytes(host)
        await crowd.leave()
    middle, tail, worst = (percentile(crowd.waits, fraction) * 1000 for fraction in (0.5, 0.99, 1))
    load = (
        f"{len(crowd.waits):,} polls and {crowd.speeches:,} speeches in {MEASURED_SECONDS} s, on {share:.0%} of a core"
    )
    waits = f"p50 {middle:.0f} ms, p99 {tail:.0f} ms, longest {worst:.0f} ms"
    return [
        Figure("Load", load, f"{POLLS:,} polls, within 1%", len(crowd.waits) >= 0.99 * POLLS),
        Figure("A poll", waits, f"p99 under {MOST_MS} ms", tail < MOST_MS),
        Figure("Errors", str(crowd.errors.most_common(3) or 0), "none", not crowd.errors),
        Figure("Memory", f"{peak:.0f} MB", f"under {MOST_MEGABYTES} MB", peak < MOST_MEGABYTES),
    ]
