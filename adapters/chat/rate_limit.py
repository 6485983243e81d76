"""Keeps a bot's calls, in all its chats together, within what a platform allows in a second."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass

from hustings.bot.engine.ports import Clock

SECOND = 1.0
BURST_SHARE = 1 / 3  # the rest is spread evenly, so that an urgent call never finds the whole second spent
HUNG_SECONDS = 5  # a call with no answer has arrived by then, and must not hold up the rest


@dataclass(eq=False, slots=True)
class Call:
    """The platform counts it at some moment before it ends, so it takes up room until a second after that."""

    counts_until: float


class RateLimiter:
    def __init__(self, clock: Clock, calls_a_second: int) -> None:
        self._clock = clock
        self._limit = calls_a_second
        self._calls: list[Call] = []
        self._next_at = 0.0
        self._waiting: dict[asyncio.Future[Call], Callable[[], bool]] = {}  # oldest first
        self._admitting: asyncio.Task[None] | None = None

    @property
    def busy(self) -> bool:
        return bool(self._waiting or self._wait())

    async def begin(self, is_urgent: Callable[[], bool] = lambda: False) -> Call:
        """Urgent calls go first, and one may become urgent while it waits."""
        if not self.busy:
            return self._count()
        admitted: asyncio.Future[Call] = asyncio.get_running_loop().create_future()
        self._waiting[admitted] = is_urgent
        self._admitting = self._admitting or asyncio.create_task(self._admit())
        try:
            return await admitted
        finally:
            del self._waiting[admitted]
            if self._admitting and not self._waiting:
                self._admitting.cancel()
                self._admitting = None

    def end(self, call: Call) -> None:
        call.counts_until = self._clock.now() + SECOND

    async def _admit(self) -> None:
        while waiting := [each for each in self._waiting if not each.done()]:
            if wait := self._wait():
                await self._clock.sleep(wait)
            else:
                next((each for each in waiting if self._waiting[each]()), waiting[0]).set_result(self._count())
        self._admitting = None

    def _count(self) -> Call:
        now = self._clock.now()
        self._next_at = max(self._next_at, now - BURST_SHARE * SECOND) + SECOND / self._limit
        self._calls.append(Call(now + HUNG_SECONDS * SECOND))
        return self._calls[-1]

    def _wait(self) -> float:
        now = self._clock.now()
        if self._next_at > now + SECOND:  # the clock was set back
            self._calls, self._next_at = [], now + SECOND
        self._calls = [call for call in self._calls if call.counts_until > now]
        room_at = min(call.counts_until for call in self._calls) if len(self._calls) >= self._limit else now
        return min(max(room_at, self._next_at, now) - now, SECOND)
