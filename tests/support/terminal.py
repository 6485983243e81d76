"""The real `hustings` command in a pseudo-terminal, and what a terminal would show of it."""

import asyncio
import fcntl
import os
import struct
import termios
from contextlib import asynccontextmanager, suppress

import pyte

from tests.support.clock import until
from tests.support.process import HUSTINGS, spawn


class Terminal:
    def __init__(self, columns, rows):
        self.screen = pyte.HistoryScreen(columns, rows, history=10_000)
        self.raw = b""
        self.process = None
        self.ours, self.theirs = os.openpty()
        self._stream = pyte.ByteStream(self.screen)
        fcntl.ioctl(self.theirs, termios.TIOCSWINSZ, struct.pack("4H", rows, columns, 0, 0))
        os.set_blocking(self.ours, False)

    def read(self):
        with suppress(BlockingIOError):
            while chunk := os.read(self.ours, 65536):
                self.raw += chunk
                self._stream.feed(chunk)

    @property
    def cells(self):
        """Every row, with those that have scrolled away."""
        screen = self.screen
        rows = [*screen.history.top, *(screen.buffer[row] for row in range(screen.lines))]
        columns = range(screen.columns)
        return [[row[column] for column in columns] for row in rows]

    @property
    def lines(self):
        return ["".join(cell.data for cell in row).rstrip() for row in self.cells]

    @property
    def text(self):
        return "\n".join(self.lines).rstrip()

    @property
    def echoes(self):
        return bool(termios.tcgetattr(self.theirs)[3] & termios.ECHO)

    def colour_of(self, text):
        return next(row[0].fg for row, line in zip(self.cells, self.lines, strict=True) if line.startswith(text))

    def type(self, keys):
        os.write(self.ours, keys.encode())

    async def shows(self, text):
        def found():
            assert self.process.returncode is None, self.text
            return text in self.text

        await until(found, 90, seen=lambda: self.text)

    async def finish(self):
        code = await self.process.wait()
        self.read()
        return code


@asynccontextmanager
async def in_terminal(*arguments, columns=80, rows=24, stdout=None, **settings):
    terminal, loop = Terminal(columns, rows), asyncio.get_running_loop()

    inherited = {name: value for name, value in os.environ.items() if "COLOR" not in name}
    environment = {**inherited, "TERM": "xterm-256color", **settings}
    streams = (terminal.theirs, stdout or terminal.theirs, terminal.theirs)
    terminal.process = await spawn((HUSTINGS, *arguments), environment, *streams, takes_terminal=True)
    loop.add_reader(terminal.ours, terminal.read)
    try:
        yield terminal
    finally:
        if terminal.process.returncode is None:
            terminal.process.kill()
        await terminal.finish()
        loop.remove_reader(terminal.ours)
        os.close(terminal.ours)
        os.close(terminal.theirs)
