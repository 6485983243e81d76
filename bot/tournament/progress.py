"""The progress bar, on standard error. Anywhere but a terminal, it is a line for each twentieth."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn, TimeRemainingColumn

_LINES = 20


@contextmanager
def progress(done: int, total: int) -> Iterator[Callable[[], None]]:
    """Gives what to call as each debate ends."""
    if not sys.stderr.isatty():

        def say() -> None:
            nonlocal done
            done += 1
            if done * _LINES // total > (done - 1) * _LINES // total:
                print(f"{done:,} of {total:,} debates played", file=sys.stderr, flush=True)

        yield say
        return
    parts = ("Debates", BarColumn(), MofNCompleteColumn(), TimeElapsedColumn(), "left", TimeRemainingColumn())
    # Debates take minutes and end in clumps, so the pace is taken over a long stretch.
    with Progress(*parts, console=Console(stderr=True), redirect_stdout=False, speed_estimate_period=3600) as bar:
        task = bar.add_task("", total=total, completed=done)
        yield lambda: bar.advance(task)
