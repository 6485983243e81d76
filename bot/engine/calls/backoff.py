"""When a model whose provider is failing may be called again. Every match on that model shares one of these."""

import asyncio
import random

from hustings.bot.core.refusals import Problem
from hustings.bot.engine.ports import Clock
from hustings.bot.engine.runtime.signals import Signal

FIRST_SECONDS = 0.5
LONGEST_SECONDS = 30.0
LONGEST_RETRY_AFTER = 24 * 3600


def seconds_after(failures: int) -> float:
    return min(FIRST_SECONDS * 2.0 ** min(failures - 1, 16), LONGEST_SECONDS) * random.uniform(0.75, 1)


class Backoff:
    def __init__(self, clock: Clock) -> None:
        self.problem: Problem | None = None  # the latest fault
        self._clock = clock
        self._failures = 0
        self._failed_at = 0.0
        self._next_try = 0.0  # our own guess, which any answer overrules
        self._told_to_wait_until = 0.0  # the provider's word, which stands
        self._recovered = Signal()

    @property
    def seconds_to_wait(self) -> float:
        return max(0.0, max(self._next_try, self._told_to_wait_until) - self._clock.now())

    def take_turn(self) -> None:
        """While it is failing, one call at a time finds out for all."""
        if self._failures:
            self._next_try = self._clock.now() + seconds_after(self._failures)

    def failed(self, began: float, problem: Problem, retry_after: float | None) -> None:
        now, self.problem = self._clock.now(), problem
        if began >= self._failed_at:  # calls that were out together met the same fault
            self._failures, self._failed_at = self._failures + 1, now
            self._next_try = now + (0 if retry_after else seconds_after(self._failures))
        if retry_after:
            self._told_to_wait_until = max(self._told_to_wait_until, now + min(retry_after, LONGEST_RETRY_AFTER))

    def answered(self) -> None:
        self._failures, self._next_try = 0, 0.0
        self._recovered.fire()

    async def sleep(self, seconds: float) -> None:
        """Or less, if another call is answered meanwhile."""
        ends = [asyncio.create_task(self._clock.sleep(seconds)), asyncio.create_task(self._recovered.next().wait())]
        try:
            await asyncio.wait(ends, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for task in ends:
                task.cancel()
