"""The real `hustings` command, in a process of its own."""

import asyncio
import fcntl
import os
import re
import shutil
import sys
import termios
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from subprocess import DEVNULL, PIPE

import pytest

from tests.support.clock import until

HUSTINGS = str(Path(sys.executable).with_name("hustings"))
START_SECONDS = 90  # a new interpreter's imports, on a busy machine
_ENTRY_POINT = "from hustings.bot.cli.main import main; main()"

fork_server = None  # tests set it. Benchmarks don't, since they measure whole processes


def needs(*tools):
    return pytest.mark.skipif(not all(map(shutil.which, tools)), reason=f"needs {' and '.join(tools)}")


@dataclass
class Finished:
    code: int
    out: str
    err: str


class Process:
    def __init__(self, process):
        self.process, self._out, self._err = process, bytearray(), bytearray()
        self._reading = asyncio.gather(_read(process.stdout, self._out), _read(process.stderr, self._err))

    @property
    def out(self):
        return self._out.decode(errors="replace")

    @property
    def err(self):
        return self._err.decode(errors="replace")

    async def printed(self, pattern):
        def found():
            assert self.process.returncode is None, self.err
            return re.search(pattern, self.out)

        return await until(found, START_SECONDS, seen=lambda: self.out + self.err)

    async def finish(self, signal=None):
        if signal:
            self.process.send_signal(signal)
        await self._reading
        return Finished(await self.process.wait(), self.out, self.err)


async def _read(stream, into):
    while chunk := await stream.read(65536):
        into.extend(chunk)


async def spawn(command, environment, stdin=DEVNULL, stdout=PIPE, stderr=PIPE, *, takes_terminal=False):
    """With `takes_terminal`, a Ctrl+C that is typed at its input is a signal."""
    is_program = command[:2] == (sys.executable, "-c")
    if fork_server and (is_program or command[0] == HUSTINGS):
        program, arguments = (command[2], ("-c", *command[3:])) if is_program else (_ENTRY_POINT, command)
        streams = (stdin, stdout, stderr)
        return await fork_server.start(program, arguments, environment, streams, takes_terminal=takes_terminal)
    first = {"preexec_fn": _take_terminal} if takes_terminal else {}
    return await asyncio.create_subprocess_exec(
        *command, env=environment, stdin=stdin, stdout=stdout, stderr=stderr, **first
    )


def _take_terminal():
    os.setsid()
    fcntl.ioctl(0, termios.TIOCSCTTY, 0)


@asynccontextmanager
async def started(*command, **environment):
    process = Process(await spawn(command, {**os.environ, **environment}))
    try:
        yield process
    finally:
        if process.process.returncode is None:
            process.process.kill()
        await process.finish()


async def run(*command, **environment):
    async with started(*command, **environment) as process:
        return await process.finish()


async def piped(text, *command, **environment):
    reading, writing = os.pipe()
    with os.fdopen(writing, "w") as keys:
        keys.write(text)
    with os.fdopen(reading) as stdin:
        return await Process(await spawn(command, {**os.environ, **environment}, stdin)).finish()


@asynccontextmanager
async def serving(*flags, port=0, **environment):
    async with started(HUSTINGS, "serve", "--port", str(port), *flags, **environment) as process:
        process.url, process.port = (await process.printed(r"listening on (http://[\d.]+:(\d+))")).groups()
        yield process
