"""The real clock, whose alarms ring through APScheduler. Deadlines themselves live in the log.

Nearly every alarm is disarmed long before it is due, and a job costs more than the rest of a turn's bookkeeping.
So alarms wait in a heap, and only the earliest has a job.
"""

import asyncio
import heapq
import logging
import math
import time
from collections.abc import Callable
from datetime import UTC, datetime

from apscheduler.schedulers.asyncio import AsyncIOScheduler
from apscheduler.triggers.date import DateTrigger

log = logging.getLogger(__name__)

SPARE_ENTRIES = 1024


class SchedulerClock:
    def __init__(self) -> None:
        self._alarms: dict[str, tuple[float, Callable[[], object]]] = {}
        self._heap: list[tuple[float, str]] = []  # it may hold alarms that were since moved or disarmed
        self._job_at = math.inf
        # By default a job is dropped if it is a second late, or if its namesake is still ringing.
        defaults = {"misfire_grace_time": None, "max_instances": 100}
        self._scheduler = AsyncIOScheduler(timezone=UTC, job_defaults=defaults)
        self._scheduler.start()

    def close(self) -> None:
        self._alarms.clear()
        self._scheduler.shutdown(wait=False)

    def now(self) -> float:
        return time.time()

    async def sleep(self, seconds: float) -> None:
        await asyncio.sleep(seconds)

    def arm(self, name: str, at: float, ring: Callable[[], object]) -> None:
        self._alarms[name] = (at, ring)
        heapq.heappush(self._heap, (at, name))
        if len(self._heap) > 2 * len(self._alarms) + SPARE_ENTRIES:
            self._heap = sorted((at, name) for name, (at, _) in self._alarms.items())
        if at < self._job_at:
            self._schedule(at)

    def disarm(self, name: str) -> None:
        self._alarms.pop(name, None)

    def _schedule(self, at: float) -> None:
        self._job_at = at
        trigger = DateTrigger(datetime.fromtimestamp(at, UTC), UTC)
        self._scheduler.add_job(self._ring_due, trigger, id="alarms", replace_existing=True)

    async def _ring_due(self) -> None:
        """A coroutine, because APScheduler would run a plain function in another thread."""
        self._job_at, now = math.inf, self.now()
        while self._heap:
            at, name = self._heap[0]
            is_set = name in self._alarms and self._alarms[name][0] == at
            if is_set and at > now:
                self._schedule(at)
                return
            heapq.heappop(self._heap)
            if is_set:
                try:
                    self._alarms.pop(name)[1]()
                except Exception:
                    log.exception("An alarm failed.")
