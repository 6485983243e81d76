"""One route's rate limit in one channel, kept from Discord's headers. It takes the place of discord.py's own.

That one refuses a call whenever the reset is far off, even with calls left, and a thread's is five minutes off.
Told to wait instead, it keeps back the answer to the call that emptied it until the reset.
"""

import asyncio
import time
from contextlib import suppress

import aiohttp
import discord

MARGIN_SECONDS = 0.01  # Discord's times and the loop's timers are both rounded
IDLE_SECONDS = 300


class Bucket:
    """Its public names are those that discord.py's `HTTPClient` uses."""

    def __init__(self, longest_wait: float | None) -> None:
        self.remaining = self._limit = 1  # one call at a time, until Discord says more
        self._longest_wait = longest_wait
        self._reset_at = time.monotonic()
        self._in_flight = 0
        self._overlapping = False
        self._queue = asyncio.Lock()  # first come, first served
        self._call_ended = asyncio.Event()

    async def __aenter__(self) -> None:
        async with self._queue:
            while self._in_flight >= (self.remaining if (wait := self._until_reset()) else self._limit):
                if not self.remaining and self._longest_wait and wait > self._longest_wait:
                    raise discord.RateLimited(wait)
                self._call_ended.clear()
                with suppress(TimeoutError):
                    async with asyncio.timeout(wait or None):
                        await self._call_ended.wait()
            self._in_flight += 1

    async def __aexit__(self, *_error: object) -> None:
        self._in_flight -= 1
        self._overlapping &= self._in_flight > 0
        self._call_ended.set()

    def update(self, response: aiohttp.ClientResponse, *, use_clock: bool = False) -> None:
        headers = response.headers
        remaining = max(int(headers["X-RateLimit-Remaining"]), 0)
        may_be_stale = self._overlapping and self._until_reset()  # one answer can overtake another
        self.remaining = min(self.remaining, remaining) if may_be_stale else remaining
        self._overlapping = self._in_flight > 1
        self._limit = max(int(headers.get("X-RateLimit-Limit", 1)), 1)
        seconds = headers.get("X-RateLimit-Reset-After") or float(headers.get("X-RateLimit-Reset", 0)) - time.time()
        self._reset_at = time.monotonic() + max(float(seconds), 0) + MARGIN_SECONDS

    def is_inactive(self) -> bool:
        return not self._in_flight and time.monotonic() - self._reset_at > IDLE_SECONDS

    def _until_reset(self) -> float:
        return max(self._reset_at - time.monotonic(), 0)
