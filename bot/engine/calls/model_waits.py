"""One turn's wait for a failing provider: its clock holds, those who follow it are told once, and it has an end."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

from hustings.bot.core.commands import AwaitModel, StartClock
from hustings.bot.core.input.limits import PATIENCE_MINUTES
from hustings.bot.core.refusals import Code, Problem
from hustings.bot.core.state import Turn
from hustings.bot.engine.calls.backoff import LONGEST_SECONDS, Backoff
from hustings.bot.engine.ports import Clock, ProviderError, Usage
from hustings.bot.engine.runtime.live_match import LiveMatch
from hustings.bot.locales import Words

log = logging.getLogger(__name__)

PATIENCE_SECONDS = PATIENCE_MINUTES * 60
UNTOLD_SECONDS = 5  # a shorter wait is not worth a message
SILENT_SECONDS = 60
_LOOK_SECONDS = 10


class ModelAway(ProviderError):
    """It has been waited for as long as it will be."""


class ModelWait:
    def __init__(self, live: LiveMatch, turn: Turn, model_name: str, backoff: Backoff, clock: Clock) -> None:
        self._live = live
        self._turn = turn
        self._model_name = model_name
        self._backoff = backoff
        self._clock = clock
        self._since: float | None = None

    async def hold_clock(self, problem: Problem | None = None) -> None:
        await self._live.insist(partial(AwaitModel, turn=self._turn.id, problem=problem))

    async def until_callable(self, at_least: float = 0) -> None:
        now = self._clock.now
        own_until, self._since = now() + at_least, self._since or now()
        given_up_at = self._since + PATIENCE_SECONDS
        while True:
            own, shared = own_until - now(), self._backoff.seconds_to_wait
            if now() >= given_up_at:
                await self.hold_clock()
                raise self._away()
            if (seconds := max(own, shared)) <= 0:
                return
            # Each time round, since the judge's other reading may have started the clock again.
            worth_telling = now() + seconds - self._since > UNTOLD_SECONDS
            await self._hold_and_tell(self._backoff.problem if worth_telling else None)
            sleep = self._clock.sleep if own > shared else self._backoff.sleep
            await sleep(min(seconds, LONGEST_SECONDS, given_up_at - now()))

    @asynccontextmanager
    async def unless_silent(self, usage: Usage) -> AsyncIterator[None]:
        """A call that sends nothing for a whole turn's time has met an outage, and is no slow speaker."""

        async def watch() -> None:
            await self._until_silent_for(SILENT_SECONDS, usage)
            await self.hold_clock()
            heard, silent_since = usage.tokens, self._clock.now() - SILENT_SECONDS
            turn_seconds = self._live.state.seats[self._turn.role].turn_seconds
            while self._clock.now() < silent_since + turn_seconds:
                await self._clock.sleep(_LOOK_SECONDS)
                if usage.tokens != heard:  # it was only thinking
                    await self._live.insist(partial(StartClock, turn=self._turn.id))
                    return
            self._since = self._since or silent_since
            limit.reschedule(0)

        try:
            async with asyncio.timeout(None) as limit:
                watching = asyncio.create_task(watch())
                try:
                    yield
                finally:
                    if not watching.cancel() and not watching.cancelled():
                        watching.exception()  # the turn had ended, so there was no clock to hold
        except TimeoutError:
            problem = Problem(Code.MODEL_SILENT, {"model": self._model_name})
            raise ProviderError("It sent nothing.", passing=True, problem=problem) from None

    async def _until_silent_for(self, seconds: float, usage: Usage) -> None:
        heard, heard_at = usage.tokens, self._clock.now()
        while self._clock.now() - heard_at < seconds:
            await self._clock.sleep(_LOOK_SECONDS)
            if usage.tokens != heard:
                heard, heard_at = usage.tokens, self._clock.now()

    async def _hold_and_tell(self, problem: Problem | None) -> None:
        if problem and not any(turn.awaited for turn in self._live.state.baton):
            log.info("%s is waiting. %s", self._live.id, Words().problem(problem))
        await self.hold_clock(problem)

    def _away(self) -> ModelAway:
        words, fault = Words(self._live.state.terms.language), self._backoff.problem
        cause = words.problem(fault).replace("`", "") if fault else ""
        problem = Problem(Code.MODEL_AWAY, {"model": self._model_name, "minutes": PATIENCE_MINUTES, "cause": cause})
        return ModelAway(Words().problem(problem), passing=False, problem=problem)
