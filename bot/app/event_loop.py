"""Runs a command's work on the loop, so that Ctrl+C or a closed pipe ends it quietly."""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any, TypeVar

from hustings.bot.app.signals import discard_output, on_interrupt

T = TypeVar("T")


def run_command(work: Coroutine[Any, Any, bool | None]) -> bool | None:
    try:
        return asyncio.run(work)
    except BrokenPipeError:  # the reader has seen enough, as with `| head`
        discard_output()
        return False


def on_the_loop(act: Callable[[], object]) -> Callable[[], object]:
    """For a signal's handler, which may outlive the loop."""
    loop = asyncio.get_running_loop()
    return lambda: loop.is_closed() or loop.call_soon_threadsafe(act)


async def until_interrupted(work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
    """The work's task once it has ended, which is cancelled if it was interrupted."""
    task = asyncio.create_task(work)
    on_interrupt(on_the_loop(task.cancel))
    await asyncio.wait([task])
    return task
