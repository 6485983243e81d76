"""An owner for background tasks, so that none is lost and no failure goes unlogged."""

import asyncio
import logging
from collections.abc import Coroutine
from typing import Any, TypeVar

from hustings.bot.core.refusals import Refusal

log = logging.getLogger(__name__)
T = TypeVar("T")


class Tasks:
    def __init__(self) -> None:
        self._running: set[asyncio.Task[Any]] = set()

    def spawn(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        task = asyncio.create_task(work)
        self._running.add(task)
        task.add_done_callback(self._finished)
        return task

    async def uninterrupted(self, work: Coroutine[Any, Any, T]) -> T:
        """Run the work to its end even if the caller is cancelled."""
        task = self.spawn(work)
        await asyncio.wait([task])
        return task.result()

    async def drain(self) -> None:
        while self._running:
            await asyncio.wait(self._running)

    async def cancel(self) -> None:
        while self._running:
            for task in self._running:
                task.cancel()
            await asyncio.wait(self._running)

    def _finished(self, task: asyncio.Task[Any]) -> None:
        self._running.discard(task)
        error = None if task.cancelled() else task.exception()
        if error and not isinstance(error, Refusal):  # background work may lose a race, and be refused
            log.error("A background task failed.", exc_info=error)
