"""How a turn asks its model, and tries again after a passing fault."""

import logging
import random
from abc import abstractmethod

from hustings.bot.core.state import Match, Turn
from hustings.bot.engine.kept_answers import Answer
from hustings.bot.engine.ports import Clock, Model, Prompt, ProviderError

log = logging.getLogger(__name__)

RETRY_SECONDS = (0.5, 2.0, 6.0)


class Caller:
    def __init__(self, turn: Turn, model: Model, clock: Clock) -> None:
        self.turn = turn
        self.model = model
        self._clock = clock

    @property
    @abstractmethod
    def state(self) -> Match: ...

    @property
    @abstractmethod
    def seconds_left(self) -> float: ...

    @abstractmethod
    async def call(self, prompt: Prompt, following: str | None) -> Answer:
        """One try."""

    def show(self, text: str) -> None:
        """Put this text before any who watch the turn being written."""

    async def aclose(self) -> None:
        """Give up any place that is held with the model."""

    async def ask(self, prompt: Prompt, *, following: str | None = None) -> Answer:
        """With `following`, the answer continues that text, and readers may watch it being written."""
        for backoff in RETRY_SECONDS:
            try:
                return await self.call(prompt, following)
            except ProviderError as error:
                wait = error.retry_after or backoff * random.uniform(0.75, 1.25)
                if not error.passing or wait >= self.seconds_left:
                    raise
                log.info("%s failed, and is tried again in %.1f s: %s", self.model.name, wait, error)
                await self._clock.sleep(wait)
        return await self.call(prompt, following)


class NoAnswer(Exception):
    """The model answered, but with nothing that the turn can use."""

    def __init__(self, *, refused: bool = False) -> None:
        super().__init__()
        self.refused = refused
