"""The one thread that uses the database. Jobs that wait together share a commit, and so a disk sync."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter
from typing import Any, TypeVar

from sqlalchemy import Connection, Select
from sqlalchemy.exc import OperationalError

from hustings.bot.core.refusals import Code, Refusal

log = logging.getLogger(__name__)
T = TypeVar("T")

MAX_WAITING_JOBS = 100_000


@dataclass(slots=True)
class _Job:
    work: Callable[..., Any]
    future: asyncio.Future[Any]
    item: Any = None  # set if the work takes many items at once
    result: Any = None
    error: Exception | None = None


class Writer:
    def __init__(self, connection: Connection) -> None:
        self.writable = True
        self._connection = connection
        self._thread = ThreadPoolExecutor(1, "database")
        self._waiting: list[_Job] = []
        self._draining: asyncio.Task[None] | None = None

    async def run(self, work: Callable[[Connection], T]) -> T:
        """Return once the work is committed. It is done even if the caller is cancelled meanwhile."""
        future: asyncio.Future[T] = self._queue(work, None)
        return await future

    def run_together(self, work: Callable[[Connection, list[T]], None], item: T) -> asyncio.Future[None]:
        """As `run`, but neighbours in the queue that have the same work share one call, with all their items."""
        return self._queue(work, item)

    async def first(self, query: Select[str]) -> str | None:
        return await self.run(lambda connection: connection.scalar(query))

    async def aclose(self) -> None:
        if self._draining:
            await self._draining
        self._thread.shutdown()

    def _queue(self, work: Callable[..., Any], item: object) -> asyncio.Future[Any]:
        if len(self._waiting) >= MAX_WAITING_JOBS:
            raise Refusal(Code.STORAGE_DOWN)
        future = asyncio.get_running_loop().create_future()
        self._waiting.append(_Job(work, future, item))
        if self._draining is None:
            self._draining = asyncio.create_task(self._drain())
        return future

    async def _drain(self) -> None:
        while self._waiting:
            batch, self._waiting = self._waiting, []
            await asyncio.get_running_loop().run_in_executor(self._thread, self._commit, batch)
            for job in batch:
                if job.future.cancelled():
                    continue
                if job.error:
                    job.future.set_exception(job.error)
                else:
                    job.future.set_result(job.result)
        self._draining = None

    def _commit(self, batch: list[_Job]) -> None:
        try:
            with self._connection.begin():
                for work, neighbours in groupby(batch, attrgetter("work")):
                    jobs = list(neighbours)
                    if jobs[0].item is not None:
                        work(self._connection, [job.item for job in jobs])
                        continue
                    for job in jobs:
                        job.result = work(self._connection)
            self.writable = True
        except Exception as error:
            if len(batch) > 1:  # one bad job must not fail the others
                for job in batch:
                    self._commit([job])
            elif isinstance(error, OperationalError):
                log.error("The database refused a commit: %s. Check its disk.", error.orig)
                self.writable = False
                batch[0].error = Refusal(Code.STORAGE_DOWN)
            else:
                batch[0].error = error
