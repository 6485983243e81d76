"""Speeches a second over WebSocket, in turns with the original server."""

import json
import sys
from contextlib import AbstractAsyncContextManager
from statistics import median
from typing import Any

from benchmarks import peer
from benchmarks.figures import Figure
from benchmarks.hosts import fresh_host
from tests.support.process import Process, run
from tests.support.shared import SHARED

DRIVER = SHARED / "tools" / "ws_load.py"
DEBATES, ROUNDS, PAIRS = 1000, 5, 5
SPEECHES = DEBATES * ROUNDS * 2
MOST_MEGABYTES = 400
PEER_TRIES = 3

Run = dict[str, Any]


async def measure() -> list[Figure]:
    if not DRIVER.exists():
        return [Figure("Speeches a second", "not run", "needs the load driver, ../shared/tools/ws_load.py", False)]
    ours, theirs, stalls = [], [], 0
    for _ in range(PAIRS):
        ours.append(await drive(fresh_host()))
        if peer.PROGRAM:
            *stalled, last = await _tries_of_the_peer()
            theirs.append(last)
            stalls += len(stalled)
    whole = all(each["speeches_stored"] == SPEECHES and not each["errors"] for each in ours)
    figures = [
        Figure("Hustings", speed(ours)),
        Figure("Stored", stored(ours), "every speech, with no error", whole),
        Figure("Memory", f"{_peak(ours):.0f} MB", f"under {MOST_MEGABYTES} MB", _peak(ours) < MOST_MEGABYTES),
    ]
    if not theirs:
        return [*figures, peer.ABSENT]
    ratios = [one["speeches_per_s"] / other["speeches_per_s"] for one, other in zip(ours, theirs, strict=True)]
    completed = sum(each["completed"] for each in theirs)
    ending = f"{completed:,} completed. Runs that stalled and were taken again: {stalls}"
    by_pair = ", ".join(f"{ratio:.2f}" for ratio in ratios)
    return [
        *figures,
        Figure("The original server", f"{speed(theirs)}. Stored {stored(theirs)}. {_peak(theirs):.0f} MB"),
        Figure("Its debates", ending, "all", completed == DEBATES * PAIRS),
        Figure("Median ratio", f"{median(ratios):.2f} ({by_pair})", "at least 1", median(ratios) >= 1),
    ]


async def _tries_of_the_peer() -> list[Run]:
    """Now and then its debates hang. That would stretch its run, and flatter us."""
    runs = [await drive(peer.fresh_peer())]
    while runs[-1]["completed"] < DEBATES and len(runs) < PEER_TRIES:
        runs.append(await drive(peer.fresh_peer()))
    return runs


async def drive(server: AbstractAsyncContextManager[Process]) -> Run:
    async with server as running:
        arguments = (DRIVER, running.url, DEBATES, ROUNDS, "--pid", running.process.pid)
        finished = await run(sys.executable, *map(str, arguments))
    if not finished.out:
        raise RuntimeError(f"The load driver failed: {finished.err}")
    return json.loads(finished.out)


def speed(runs: list[Run]) -> str:
    rates = [each["speeches_per_s"] for each in runs]
    cost = median(each["server"]["cpu_ms_per_speech"] or 0 for each in runs)
    return f"{median(rates):,.0f} speeches a second ({min(rates):,.0f} to {max(rates):,.0f}), {cost:.2f} ms of CPU each"


def stored(runs: list[Run]) -> str:
    return f"{sum(each['speeches_stored'] or 0 for each in runs):,} of {SPEECHES * len(runs):,}"


def _peak(runs: list[Run]) -> float:
    return max(each["server"]["rss_peak_mb"] for each in runs)
