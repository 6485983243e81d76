"""Limits how fast each of many callers may ask."""

import math
from collections import OrderedDict
from collections.abc import Hashable

from hustings.bot.engine.ports import Clock

MAX_CALLERS = 100_000


class TokenBuckets:
    def __init__(self, clock: Clock, at_once: int, per_second: float) -> None:
        self._clock = clock
        self._size = at_once
        self._rate = per_second
        self._buckets: OrderedDict[Hashable, tuple[float, float]] = OrderedDict()

    def take(self, caller: Hashable, weight: int = 1) -> int:
        """0, or the seconds until there is enough."""
        now, weight = self._clock.now(), min(weight, self._size)
        level, then = self._buckets.pop(caller, (self._size, now))
        level = min(self._size, level + max(0.0, now - then) * self._rate)
        self._buckets[caller] = (level - weight if level >= weight else level, now)
        if len(self._buckets) > MAX_CALLERS:
            self._buckets.popitem(last=False)
        return max(0, math.ceil((weight - level) / self._rate))
