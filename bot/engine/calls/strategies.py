"""Ways of asking a model that every role shares."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import aclosing, suppress
from copy import copy
from typing import TypeVar

from hustings.bot.engine.calls.caller import Caller, NoAnswer
from hustings.bot.engine.calls.model_waits import ModelAway
from hustings.bot.engine.money.budget import Unfunded
from hustings.bot.engine.ports import AgentFailed, Answer, Finish, Prompt, ProviderError
from hustings.bot.engine.turns import debate_prompts

T = TypeVar("T")

MARGIN_SECONDS = 2


async def ask_and_read(caller: Caller, prompt: Prompt, read: Callable[[str], T | None]) -> T:
    return (await ask_until_read(caller, prompt, read))[0]


async def ask_until_read(caller: Caller, prompt: Prompt, read: Callable[[str], T | None]) -> tuple[T, Answer]:
    """An answer that can't be read is asked for once more, and never made up."""
    for attempt in (prompt, debate_prompts.again(prompt)):
        answer = await caller.ask(attempt)
        if answer.finish is Finish.REFUSED:
            break
        ending = "\n" if answer.finish is Finish.DONE else ""  # so that a last score is known to be whole
        if (result := read(answer.text + ending)) is not None:
            return result, answer
        if answer.crowded_out:  # it has had all the room that there is
            break
    raise caller.no_answer(answer)


async def ask_if_time_allows(caller: Caller, prompt: Prompt) -> Answer | None:
    """For a better answer than one in hand. It gives up before the deadline, since that one beats a miss."""
    seconds = caller.seconds_left - MARGIN_SECONDS
    if seconds > 0:
        with suppress(TimeoutError, ProviderError, AgentFailed, Unfunded):
            async with asyncio.timeout(seconds):
                answer = await caller.ask(prompt)
            return None if answer.finish is Finish.REFUSED else answer
    return None


async def side_by_side(caller: Caller, jobs: Sequence[Callable[[Caller], Awaitable[T]]]) -> list[T]:
    """What the jobs give in time, in their order. With one result in hand, the rest end before the deadline does.

    The caller must be unused, since each job queues for the model with a copy. If all fail, so does this.
    """

    async def run(job: Callable[[Caller], Awaitable[T]]) -> T:
        async with aclosing(copy(caller)) as own:
            return await job(own)

    def results() -> list[T]:
        return [task.result() for task in tasks if task.done() and not task.cancelled() and not task.exception()]

    tasks = [asyncio.create_task(run(job)) for job in jobs]
    try:
        while running := [task for task in tasks if not task.done()]:
            seconds = caller.seconds_left - MARGIN_SECONDS if results() else None
            if seconds is not None and seconds <= 0:
                break
            await asyncio.wait(running, timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
        outcomes = await asyncio.gather(*tasks, return_exceptions=True)
    failures = [each for each in outcomes if isinstance(each, Exception)]
    for failure in failures:
        if not isinstance(failure, NoAnswer | ProviderError | AgentFailed | Unfunded):
            raise failure
    if not results():
        raise next((each for each in failures if isinstance(each, ModelAway)), failures[0])
    return results()
