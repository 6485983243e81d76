"""Waits for a database that takes no writes, for work of our own that has nobody to be refused to."""

from collections.abc import Awaitable, Callable
from typing import TypeVar

from hustings.bot.core.refusals import Code, Refusal
from hustings.bot.engine.ports import Clock

T = TypeVar("T")

RETRY_SECONDS = 1.0


async def despite_outage(clock: Clock, work: Callable[[], Awaitable[T]]) -> T:
    while True:
        try:
            return await work()
        except Refusal as refusal:
            if refusal.code is not Code.STORAGE_DOWN:
                raise
        await clock.sleep(RETRY_SECONDS)
