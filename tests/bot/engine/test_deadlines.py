"""The real clock's alarms."""

import random
from contextlib import closing
from functools import partial

from hustings.bot.engine.runtime.deadlines import SPARE_ENTRIES, SchedulerClock
from tests.support.clock import until


async def test_real_alarms_ring_however_late_and_only_as_last_set():
    rung = []
    with closing(SchedulerClock()) as clock:
        clock.arm("overdue", clock.now() - 3600, lambda: rung.append("overdue"))
        clock.arm("moved", clock.now(), lambda: rung.append("first setting"))
        clock.arm("moved", clock.now() + 0.1, lambda: rung.append("moved"))
        clock.arm("cancelled", clock.now(), lambda: rung.append("cancelled"))
        clock.disarm("cancelled")
        await until(lambda: "moved" in rung)
        clock.disarm("moved")
    assert rung == ["overdue", "moved"]


async def test_alarms_ring_once_each_in_order_among_many_that_are_disarmed():
    rung, numbers = [], random.Random(1).sample(range(5000), 5000)
    with closing(SchedulerClock()) as clock:
        start = clock.now()
        clock.arm("distant", start + 3600, lambda: rung.append("distant"))
        for number in numbers:
            for _ in range(2):
                clock.arm(str(number), start + number / 20_000, partial(rung.append, number))
            if number % 50:
                clock.disarm(str(number))
        assert len(clock._heap) < 2 * SPARE_ENTRIES
        await until(lambda: 4950 in rung)
    assert rung == list(range(0, 5000, 50))


async def test_an_alarm_may_fail_or_arm_others_and_the_rest_still_ring(caplog):
    rung = []
    with closing(SchedulerClock()) as clock:

        def arm_more():
            clock.arm("distant", clock.now() + 3600, lambda: rung.append("distant"))
            clock.arm("soon", clock.now() + 0.05, lambda: rung.append("soon"))
            clock.arm("overdue", 0, lambda: rung.append("overdue"))

        clock.arm("failing", 1, lambda: 1 / 0)
        clock.arm("arming", 2, arm_more)
        await until(lambda: "soon" in rung)
    assert (rung, caplog.messages) == (["overdue", "soon"], ["An alarm failed."])
