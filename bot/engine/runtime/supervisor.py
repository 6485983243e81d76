"""Keeps each adapter running. One that fails restarts alone."""

import logging
from collections.abc import Awaitable, Callable

from hustings.bot.core.refusals import SetupError
from hustings.bot.engine.ports import Clock
from hustings.bot.engine.runtime.tasks import Tasks

log = logging.getLogger(__name__)

FIRST_WAIT_SECONDS = 2
LONGEST_WAIT_SECONDS = 300  # Discord resets the token of a bot that logs in 1,000 times in a day

# Runs until it fails, and says whenever it connects or loses its connection.
Adapter = Callable[[Callable[[bool], None]], Awaitable[None]]


class Supervisor:
    def __init__(self, clock: Clock) -> None:
        self.states: dict[str, str] = {}
        self._clock = clock
        self._tasks = Tasks()

    def run(self, name: str, adapter: Adapter) -> None:
        self.states[name] = "connecting"
        self._tasks.spawn(self._keep_running(name, adapter))

    async def aclose(self) -> None:
        await self._tasks.cancel()

    async def _keep_running(self, name: str, adapter: Adapter) -> None:
        def report(connected: bool) -> None:
            self.states[name] = "ok" if connected else "connecting"

        wait = FIRST_WAIT_SECONDS
        while True:
            began, cause = self._clock.now(), "it closed"
            try:
                await adapter(report)
            except SetupError as error:  # trying again would not help
                log.error("%s", error)
                self.states[name] = "failed"
                return
            except Exception as error:
                log.debug("The %s adapter failed.", name, exc_info=True)
                cause = str(error) or type(error).__name__
            report(False)
            if self._clock.now() - began > LONGEST_WAIT_SECONDS:
                wait = FIRST_WAIT_SECONDS
            log.warning("The %s adapter stopped: %s. It starts again in %d s.", name, cause, wait)
            await self._clock.sleep(wait)
            wait = min(wait * 2, LONGEST_WAIT_SECONDS)
