"""Two ways of asking a model that every role shares."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from hustings.bot.engine import briefs
from hustings.bot.engine.budget import Unfunded
from hustings.bot.engine.calls import Answer, Caller, NoAnswer
from hustings.bot.engine.ports import AgentFailed, Finish, Prompt, ProviderError

T = TypeVar("T")

MARGIN_SECONDS = 2


async def ask_and_read(caller: Caller, prompt: Prompt, read: Callable[[str], T | None]) -> T:
    """An answer that can't be read is asked for once more, and never made up."""
    for attempt in (prompt, briefs.again(prompt)):
        answer = await caller.ask(attempt)
        if answer.finish is Finish.REFUSED:
            raise NoAnswer(refused=True)
        if (result := read(answer.text)) is not None:
            return result
    raise NoAnswer


async def ask_if_time_allows(caller: Caller, prompt: Prompt) -> Answer | None:
    """For a better answer than one in hand. It gives up before the deadline, since that one beats a miss."""
    seconds = caller.seconds_left - MARGIN_SECONDS
    if seconds > 0:
        with suppress(TimeoutError, ProviderError, AgentFailed, Unfunded):
            async with asyncio.timeout(seconds):
                answer = await caller.ask(prompt)
            return None if answer.finish is Finish.REFUSED else answer
    return None
