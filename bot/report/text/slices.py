"""Runs rendering off the event loop, a slice of time at a go, so that short work never queues behind long work.

It has two threads of its own. More would only fight the loop for the interpreter, and the loop's own pool is
needed to look up names.
"""

import asyncio
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from typing import Literal, TypeVar

T = TypeVar("T")
Lane = Literal["short", "long"]

SLICE_SECONDS = 0.02


async def in_slices(steps: Iterable[T]) -> list[T]:
    """What a lazy iterable gives. Work that outlasts its first slice takes turns with other long work."""
    made: list[T] = []
    next_slice = partial(_slice, iter(steps), made)
    unfinished = await in_one_go(next_slice, "short")
    while unfinished:
        unfinished = await in_one_go(next_slice, "long")
    return made


async def in_one_go(work: Callable[[], T], lane: Lane) -> T:
    """For work that can't be divided."""
    return await asyncio.get_running_loop().run_in_executor(_thread(lane), work)


def _slice(remaining: Iterator[T], made: list[T]) -> bool:
    """Whether there may be more."""
    end = time.thread_time() + SLICE_SECONDS
    for each in remaining:
        made.append(each)
        if time.thread_time() >= end:
            return True
    return False


@cache
def _thread(lane: Lane) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(1, f"hustings-{lane}-rendering")
