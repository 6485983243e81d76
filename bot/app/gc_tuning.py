"""Sets up the interpreter for a host that runs long and holds many connections."""

import asyncio
import gc
import sys
import time
from collections.abc import Coroutine, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

T = TypeVar("T")

# At the default of 700, a burst of turns has the collector walk the same live objects again and again.
ALLOCATIONS_BETWEEN_COLLECTIONS = 100_000
YOUNG_COLLECTIONS_BETWEEN_OLDER = 2  # so that the older walk, which stops the loop, stays as short
WORK_SECONDS_BETWEEN_COLLECTIONS = 0.5  # of the loop's processor time, so a quiet host seldom collects
COLLECTIONS_BETWEEN_FULL = 500  # a full one walks every match and connection
CHECK_SECONDS = 0.25
THREAD_SWITCH_SECONDS = 0.001  # the database's thread needs the interpreter's lock back after each statement


def collect_less_often() -> None:
    """Before the imports, which are such a burst too."""
    gc.set_threshold(ALLOCATIONS_BETWEEN_COLLECTIONS, YOUNG_COLLECTIONS_BETWEEN_OLDER, 100)


@contextmanager
def never_collected() -> Iterator[None]:
    """For a host's imports, which are large enough to set off collections even so, and leave next to no garbage."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def collect_a_little() -> None:
    """What is new since the last time, and now and then everything."""
    gc.collect(2 if gc.get_count()[2] >= COLLECTIONS_BETWEEN_FULL else 1)


def _collect_as_work_is_done(last_collected: float) -> None:
    """Python counts objects made less objects freed. A steady load replaces all that a host holds without adding to
    that count, and the collection that came at last would stop the loop to walk it all.
    """
    if time.thread_time() - last_collected >= WORK_SECONDS_BETWEEN_COLLECTIONS:
        collect_a_little()
        last_collected = time.thread_time()
    asyncio.get_running_loop().call_later(CHECK_SECONDS, _collect_as_work_is_done, last_collected)


async def _with_collections(main: Coroutine[Any, Any, T]) -> T:
    _collect_as_work_is_done(time.thread_time())
    return await main


def run_tuned(main: Coroutine[Any, Any, T]) -> T:
    gc.freeze()  # what has been imported is never garbage
    sys.setswitchinterval(THREAD_SWITCH_SECONDS)
    if sys.platform == "win32":
        return asyncio.run(_with_collections(main))
    import uvloop

    return uvloop.run(_with_collections(main))
