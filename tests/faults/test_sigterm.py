"""SIGTERM ends the real process cleanly, whatever is open. benchmarks/crashes.py measures how soon."""

import signal
import sys

import pytest

from tests.faults.endings import SITUATIONS
from tests.support.process import started

WITH_A_STUCK_THREAD = """
import threading
from hustings.bot.entry import main
threading.Thread(target=threading.Event().wait).start()
main()
"""


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.timeout(300)
@pytest.mark.parametrize("situation", SITUATIONS)
async def test_it_ends_cleanly(situation):
    async with SITUATIONS[situation]() as host:
        import time

        t = time.time()
        ended = await host.finish(signal.SIGTERM)
        print("TOOK", situation, time.time() - t)
    assert (ended.code, "Traceback" in ended.err, "ERROR" in ended.err) == (0, False, False), ended.err


async def test_it_ends_even_with_a_thread_that_is_stuck():
    async with started(sys.executable, "-c", WITH_A_STUCK_THREAD, "serve", "--port", "0") as host:
        await host.printed("/room#")
        assert (await host.finish(signal.SIGTERM)).code == 0
