"""A terminal: lines that stay, and under them a draft that is redrawn in place."""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr, suppress
from itertools import takewhile
from typing import Any, TextIO, cast

from rich.console import Console, RenderableType
from rich.segment import Segment, Segments

from hustings.adapters.terminal.typeset import THEME

MAX_WIDTH = 100
_CLEAR_LINE_END, _CLEAR_BELOW = "\x1b[K", "\x1b[J"


class Screen:
    """Rich's Live blanks and repaints its whole area for each frame. This writes only from the first changed line."""

    def __init__(self, stream: TextIO, *, shared: bool) -> None:
        """If another writer has `shared` use of the terminal, nothing can be redrawn."""
        self.stream = stream
        self._console = Console(file=stream, theme=THEME, highlight=False, markup=False, emoji=False)
        self.capable = not (self._console.is_dumb_terminal or self._console.legacy_windows)
        self.animated = self.capable and not shared
        self._drawn: list[str] = []
        self._mid_line = False  # someone else's, such as a download's progress bar
        self._lock = threading.RLock()

    def print(self, block: RenderableType) -> None:
        with self._lock:
            self._draw([*self._lines(block), ""])
            self._drawn = []

    def draft(self, head: RenderableType, body: RenderableType) -> None:
        """What has scrolled away can't be redrawn, so a tall draft shows its head and its latest lines."""
        room = max(1, self._size().lines - 1)
        top, rest = self._lines(head), self._lines(body)
        lines = [*top, *rest[max(0, len(top) + len(rest) - room) :]][:room]
        with self._lock:
            if not self._mid_line:
                self._draw(lines)

    def clear(self) -> None:
        with self._lock:
            self._draw([])

    @contextmanager
    def held(self) -> Iterator[None]:
        """Keeps logs and stray keys from moving the cursor under a draft."""
        with ExitStack() as stack:
            if self.animated:
                stack.enter_context(_without_echo(self.stream))
                stack.callback(self.clear)
                if sys.stderr.isatty():
                    stack.enter_context(redirect_stderr(cast(TextIO, _AboveTheDraft(self))))
            yield

    def interject(self, stream: TextIO, text: str) -> int:
        with self._lock:
            self.clear()
            self._mid_line = not text.endswith("\n") if text else self._mid_line
            return stream.write(text)

    def _size(self) -> os.terminal_size:
        """Of this stream, each time, since a window may be resized."""
        columns, lines = os.get_terminal_size(self.stream.fileno())
        return os.terminal_size((columns or 80, lines or 24))

    def _lines(self, block: RenderableType) -> list[str]:
        console = self._console
        # The last column stays empty: clearing from there would take its character too.
        options = console.options.update_width(max(1, min(self._size().columns - 1, MAX_WIDTH)))
        with console.capture() as captured:
            for line in console.render_lines(block, options, pad=False):
                console.print(Segments([*Segment.simplify(line), Segment.line()]), crop=False)
        return captured.get().split("\n")[:-1]

    def _draw(self, lines: list[str]) -> None:
        if lines == self._drawn:
            return
        same = len(list(takewhile(bool, map(str.__eq__, lines, self._drawn))))
        stale = len(self._drawn) - same
        if stale:
            text = f"\r\x1b[{stale}A" + "".join(f"{line}{_CLEAR_LINE_END}\n" for line in lines[same:]) + _CLEAR_BELOW
        else:
            text = "\n" * self._mid_line + "".join(f"{line}\n" for line in lines[same:])
        self._drawn, self._mid_line = lines, False
        self.stream.write(text)
        self.stream.flush()


class _AboveTheDraft:
    def __init__(self, screen: Screen) -> None:
        self._screen, self._stream = screen, sys.stderr

    def write(self, text: str) -> int:
        return self._screen.interject(self._stream, text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


@contextmanager
def _without_echo(stream: TextIO) -> Iterator[None]:
    with ExitStack() as stack:
        if sys.platform != "win32":  # where keys are echoed only while a line is being read
            import termios

            def set_modes(modes: list[Any]) -> None:
                with suppress(OSError, termios.error):
                    if os.tcgetpgrp(stream.fileno()) == os.getpgrp():  # a background job would be stopped for it
                        termios.tcsetattr(stream, termios.TCSANOW, modes)

            before = termios.tcgetattr(stream)
            set_modes([*before[:3], before[3] & ~termios.ECHO, *before[4:]])
            stack.callback(set_modes, before)
        yield
