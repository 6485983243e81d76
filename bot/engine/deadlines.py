"""The real clock, whose alarms ring through APScheduler. Deadlines themselves live in the log."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime

from apscheduler.jobstores.base import JobLookupError
from apscheduler.schedulers.asyncio import AsyncIOScheduler
from apscheduler.triggers.date import DateTrigger


class SchedulerClock:
    def __init__(self) -> None:
        # By default a job is dropped if it is a second late, or if its namesake is still ringing.
        defaults = {"misfire_grace_time": None, "max_instances": 100}
        self._scheduler = AsyncIOScheduler(timezone=UTC, job_defaults=defaults)
        self._scheduler.start()

    def close(self) -> None:
        self._scheduler.shutdown(wait=False)

    def now(self) -> float:
        return time.time()

    async def sleep(self, seconds: float) -> None:
        await asyncio.sleep(seconds)

    def arm(self, name: str, at: float, ring: Callable[[], object]) -> None:
        trigger = DateTrigger(datetime.fromtimestamp(at, UTC), UTC)
        self._scheduler.add_job(_ring_on_loop, trigger, args=(ring,), id=name, replace_existing=True)

    def disarm(self, name: str) -> None:
        with suppress(JobLookupError):  # it has rung already
            self._scheduler.remove_job(name)


async def _ring_on_loop(ring: Callable[[], object]) -> None:
    """APScheduler would run a plain function in another thread."""
    ring()
