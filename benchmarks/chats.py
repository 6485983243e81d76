"""200 chats start a debate between models within 10 s, on stand-ins that enforce their platforms' rate limits."""

import asyncio
import time
from collections import Counter

from benchmarks.figures import Figure, percentile
from benchmarks.hosts import cpu_seconds
from benchmarks.steady_models import SteadyModels
from benchmarks.venues import Answered, Venue, on_discord, on_telegram
from hustings.bot.locales import Words

CHATS = 200
WITHIN_SECONDS = 10
WATCHED_SECONDS = 50
_ROOM_FOR_ALL = {
    "HUSTINGS_MATCHES_PER_COMMUNITY": str(CHATS),
    "HUSTINGS_COMMUNITY_BUDGET_USD": "10000",
    "HUSTINGS_DAILY_BUDGET_USD": "10000",
}


async def measure() -> list[Figure]:
    figures = []
    for platform, opened in (("Discord", on_discord), ("Telegram", on_telegram)):
        async with SteadyModels().running() as models, opened(CHATS, **models.settings, **_ROOM_FOR_ALL) as venue:
            figures += await _rush(platform, venue)
    return figures


async def _rush(platform: str, venue: Venue) -> list[Figure]:
    began, cpu_before = time.monotonic(), cpu_seconds(venue.host)

    async def start(chat: int) -> Answered:
        await asyncio.sleep(chat * WITHIN_SECONDS / CHATS)
        return await venue.command(chat, "debate", topic=_topic(chat))

    answers = await asyncio.gather(*map(start, range(CHATS)))
    await asyncio.sleep(began + WATCHED_SECONDS - time.monotonic())
    cpu = (cpu_seconds(venue.host) - cpu_before) / WATCHED_SECONDS
    waits = [answer.acknowledged for answer in answers]
    started = sum(Words()("answer.debate_started") in answer.text for answer in answers)
    openings = [times[0] - began for chat in range(CHATS) if (times := venue.times_of(_topic(chat)))]
    refusals = "".join(f", {count} by the {limit} limit" for limit, count in Counter(venue.too_fast).items())
    return [
        Figure(
            f"{platform}, acknowledging a command",
            f"median {percentile(waits, 0.5) * 1000:.0f} ms, slowest {max(waits) * 1000:.0f} ms",
            "all under 1 s",
            max(waits) < 1,
        ),
        Figure(
            f"{platform}, answers of 429 in {WATCHED_SECONDS} s",
            f"{len(venue.too_fast)}{refusals}, beside {len(venue.shown):,} messages and edits",
            "none",
            not venue.too_fast,
        ),
        Figure(
            f"{platform}, debates",
            f"{started} started, and {len(openings)} opening cards posted by {max(openings, default=0):.0f} s",
            f"all {CHATS}",
            started == len(openings) == CHATS,
        ),
        Figure(f"{platform}, the host's CPU", f"{cpu:.0%} of a core"),
    ]


def _topic(chat: int) -> str:
    return f"Town {chat} should ban cars"
