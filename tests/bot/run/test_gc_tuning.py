"""A busy host collects what is new before there is much of it, and in the end frees whatever outlived that."""

import gc
import sys
import weakref

from hustings.bot.app.gc_tuning import COLLECTIONS_BETWEEN_FULL, collect_a_little
from tests.support.process import run

# It replaces each object that it holds, which Python's own count takes for no growth at all.
STEADY_LOAD = """
import asyncio, gc, itertools
from hustings.bot.app import gc_tuning

async def replace_until_collected():
    held = [[] for _ in range(1000)]
    gc.collect()
    gc.callbacks.append(lambda phase, details: collected.append(details["generation"]))
    gc_tuning.time.thread_time = itertools.count(1e6).__next__
    while not collected:
        held[:] = ([] for _ in held)
        await asyncio.sleep(0.01)

collected = []
gc_tuning.collect_less_often()
gc_tuning.run_tuned(replace_until_collected())
print(collected[0])
"""


class Cycle:
    def __init__(self):
        self.itself = self


async def test_a_steady_load_is_collected_as_it_goes():
    assert (await run(sys.executable, "-c", STEADY_LOAD)).out == "1\n"


def test_garbage_that_outlived_a_collection_is_freed_by_the_full_one():
    gc.collect()
    reference = weakref.ref(cycle := Cycle())
    collect_a_little()
    del cycle
    for _ in range(COLLECTIONS_BETWEEN_FULL - 1):
        collect_a_little()
    assert reference() is not None
    collect_a_little()
    assert reference() is None
