"""A bot's calls in all its chats together, on the supplied clock."""

import asyncio
import random

from hustings.adapters.chat.rate_limit import HUNG_SECONDS, RateLimiter
from tests.support.strict_chats import Window

LIMIT = 30


async def test_no_second_holds_too_many_calls_however_long_each_takes_to_arrive(clock):
    pace, platform, chance, began = RateLimiter(clock, LIMIT), Window(LIMIT, 1), random.Random(1), clock.now()

    async def call():
        counted = await pace.begin()
        await clock.sleep(chance.choice((0, 0, 0.1, 0.9)))
        assert not platform.wait(clock.now())
        platform.count(clock.now())
        pace.end(counted)

    await clock.finish(*(call() for _ in range(200)))
    assert clock.now() - began < 10


async def test_urgent_calls_are_quick_behind_a_long_queue(clock):
    pace, order, waits = RateLimiter(clock, LIMIT), [], []

    async def ordinary(number):
        pace.end(await pace.begin())
        order.append(number)

    async def urgent(number):
        await clock.sleep(number / 20)
        asked = clock.now()
        pace.end(await pace.begin(lambda: True))
        waits.append(clock.now() - asked)

    await clock.finish(*map(ordinary, range(100)), *map(urgent, range(100)))
    assert max(waits) < 0.5
    assert order == list(range(100))


async def test_calls_that_hang_or_are_cancelled_stop_nobody_for_long(clock):
    pace, began = RateLimiter(clock, LIMIT), clock.now()
    await clock.finish(*(pace.begin() for _ in range(LIMIT)))
    cancelled = asyncio.create_task(pace.begin())
    await asyncio.sleep(0)
    cancelled.cancel()
    await clock.finish(pace.begin())
    assert HUNG_SECONDS <= clock.now() - began < HUNG_SECONDS + 1
    assert not clock.alarms


async def test_a_clock_that_is_set_back_costs_a_second(clock):
    pace = RateLimiter(clock, LIMIT)
    await clock.finish(*(pace.begin() for _ in range(LIMIT)))
    clock.time -= 3600
    set_back_to = clock.now()
    await clock.finish(pace.begin())
    assert clock.now() - set_back_to < 1.1
