"""Ctrl+C and SIGTERM for a command that holds one match. It imports little, so that it can be set up first."""

import os
import select
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress

INTERRUPTED = 130
_GRACE_SECONDS = 0.5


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


def discard_output() -> None:
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
