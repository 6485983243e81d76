"""A progress bar on standard error. Anywhere but a terminal, it is a line for each twentieth."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

_LINES = 20


@contextmanager
def progress(label: str, total: int, done: int = 0) -> Iterator[Callable[[], None]]:
    """Gives what to call as each piece of the work ends."""
    if not sys.stderr.isatty():

        def say() -> None:
            nonlocal done
            done += 1
            if done * _LINES // total > (done - 1) * _LINES // total:
                print(f"{label} {done:,}/{total:,}", file=sys.stderr, flush=True)

        yield say
        return
    parts = (label, BarColumn(), MofNCompleteColumn(), TimeRemainingColumn(elapsed_when_finished=True))
    # The pieces take minutes and end in clumps, so the pace is taken over a long stretch.
    with Progress(*parts, console=Console(stderr=True), redirect_stdout=False, speed_estimate_period=3600) as bar:
        task = bar.add_task("", total=total, completed=done)
        yield lambda: bar.advance(task)
