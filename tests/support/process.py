"""The real `hustings` command, in a process of its own."""

import asyncio
import os
import re
import shutil
import sys
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest

from tests.support.clock import until

HUSTINGS = str(Path(sys.executable).with_name("hustings"))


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

        return await until(found, 90)

    async def finish(self, signal=None):
        if signal:
            self.process.send_signal(signal)
        await self._reading
        return Finished(await self.process.wait(), self.out, self.err)


async def _read(stream, into):
    while chunk := await stream.read(65536):
        into.extend(chunk)


@asynccontextmanager
async def started(*command, **environment):
    pipes = {"stdin": asyncio.subprocess.DEVNULL, "stdout": asyncio.subprocess.PIPE, "stderr": asyncio.subprocess.PIPE}
    process = Process(await asyncio.create_subprocess_exec(*command, env={**os.environ, **environment}, **pipes))
    try:
        yield process
    finally:
        if process.process.returncode is None:
            process.process.kill()
        await process.finish()


async def run(*command, **environment):
    async with started(*command, **environment) as process:
        return await process.finish()


@asynccontextmanager
async def serving(*flags, port=0, **environment):
    async with started(HUSTINGS, "serve", "--port", str(port), *flags, **environment) as process:
        process.url, process.port = (await process.printed(r"listening on (http://[\d.]+:(\d+))")).groups()
        yield process
