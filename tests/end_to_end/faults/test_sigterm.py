"""SIGTERM ends the real process cleanly, whatever is open. benchmarks/crashes.py measures how soon."""

import signal
import sys

import pytest

from tests.end_to_end.faults.endings import SITUATIONS, is_clean
from tests.support.process import started

STUCK_IN_CLOSING = """
import threading
from hustings.adapters.models.catalogue import Catalogue
from hustings.bot.cli.main import main
Catalogue.aclose = lambda _self: threading.Event().wait()
main()
"""
MARKS = {"loading": pytest.mark.new_interpreter}


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.timeout(300)
@pytest.mark.parametrize("situation", [pytest.param(name, marks=MARKS.get(name, ())) for name in SITUATIONS])
async def test_it_ends_cleanly(situation):
    async with SITUATIONS[situation]() as host:
        ended = await host.finish(signal.SIGTERM)
    assert is_clean(ended), ended.err


async def test_it_ends_even_if_closing_hangs():
    async with started(sys.executable, "-c", STUCK_IN_CLOSING, "serve", "--port", "0") as host:
        await host.printed("/room#")
        assert (await host.finish(signal.SIGTERM)).code == 0
