"""Ctrl+C and SIGTERM. It imports little, so that it can be set up first."""

import os
import select
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress

INTERRUPTED = 130
_GRACE_SECONDS = 0.5
CLOSING_SECONDS = 4.5


def on_interrupt(act: Callable[[], object]) -> None:
    def handle(*_: object) -> None:
        with suppress(OSError):  # Windows can't select on a pipe
            if not sys.stdout.isatty() and not select.select([], [sys.stdout], [], 0)[1]:
                discard_output()  # a write that is stuck on a full pipe is tried again, and now goes through
        act()

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, handle)


def leave_at_once() -> None:
    """While there is nothing to save. An import would swallow a KeyboardInterrupt, or turn it into another error."""
    os._exit(INTERRUPTED)


def leave_soon(seconds: float = _GRACE_SECONDS) -> None:
    """Once all is saved. Closing down would wait for a thread that is stuck, such as on a name server."""
    timer = threading.Timer(seconds, leave_at_once)
    timer.daemon = True
    timer.start()


def leave_on_sigterm() -> None:
    """While a host is loading, and has nothing to save."""
    signal.signal(signal.SIGTERM, lambda *_: os._exit(0))


def leave_in_time(number: int) -> None:
    """After this signal, even if closing hangs on a name server or a database. All that was acknowledged is stored."""
    timer = threading.Timer(CLOSING_SECONDS, os._exit, [INTERRUPTED if number == signal.SIGINT else 0])
    timer.daemon = True
    timer.start()


def discard_output() -> None:
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
