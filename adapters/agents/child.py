"""A child process with bounded output, which leaves nothing behind."""

import asyncio
import os
import secrets
import shutil
import sys
import tempfile
from asyncio.subprocess import PIPE, Process
from contextlib import suppress
from pathlib import Path

from hustings.adapters.agents.launch import FRESH, Launch
from hustings.adapters.agents.process_reaper import CANCEL_SECONDS, LET_GO
from hustings.bot.core.input.text import one_line, shorten
from hustings.bot.engine.ports import AgentFailed

MOST_BYTES = 32 << 20  # on each of its two streams, in one turn
_CHUNK_BYTES = 1 << 16
_KEPT_BYTES = 4096
_CLOSING_SECONDS = CANCEL_SECONDS + 1.2


class Child:
    def __init__(self, process: Process, lifeline: int, folder: Path, temporary: bool) -> None:
        assert process.stdin
        assert process.stdout
        assert process.stderr
        self.folder, self.stdin = folder, process.stdin
        self.flooded: str | None = None  # the stream
        self._process, self._stdout, self._lifeline, self._temporary = process, process.stdout, lifeline, temporary
        self._printed = self._logged = 0
        self._log = b""
        self._draining = asyncio.create_task(self._drain(process.stderr))
        self._closing: asyncio.Task[None] | None = None

    @classmethod
    async def start(cls, launch: Launch) -> "Child":
        environment, fresh = launch.environment(), secrets.token_hex(8)
        program, *arguments = (word.replace(FRESH, fresh) for word in launch.command)
        if not (found := shutil.which(program, path=environment.get("PATH"))):
            raise AgentFailed(f"{program} is not a program that can be run. Install it, or give its full path.")
        if launch.cwd and not launch.cwd.is_dir():
            raise AgentFailed(f"Its cwd, {launch.cwd}, is not a folder. Create it, or mend hustings.toml.")
        folder = launch.cwd or Path(tempfile.mkdtemp(prefix="hustings-agent-"))
        held, lifeline = os.pipe()
        command, posix = [str(Path.cwd() / found), *arguments], os.name == "posix"
        if posix:
            reaper = str(Path(__file__).with_name("process_reaper.py"))
            command = [sys.executable, "-I", "-S", reaper, str(held), "" if launch.cwd else str(folder), *command]
        try:
            process = await asyncio.create_subprocess_exec(
                *command,
                stdin=PIPE,
                stdout=PIPE,
                stderr=PIPE,
                cwd=folder,
                env=environment,
                pass_fds=[held] if posix else [],
                start_new_session=posix,  # away from our terminal, and from its Ctrl+C
            )
        except BaseException:
            os.close(lifeline)
            if not launch.cwd:
                shutil.rmtree(folder, ignore_errors=True)
            raise
        finally:
            os.close(held)
        return cls(process, lifeline, folder, not launch.cwd)

    @property
    def exit_code(self) -> int | None:
        return self._process.returncode

    @property
    def last_words(self) -> str:
        lines = [line for line in map(one_line, self._log.decode(errors="replace").split("\n")) if line]
        return " / ".join(shorten(line, 200) for line in lines[-3:])

    def new_turn(self) -> None:
        self._printed = self._logged = 0

    def set_parting(self, line: bytes) -> None:
        """What it is sent, with time to act on it, if it is let go or Hustings dies. Empty for nothing."""
        if len(line) <= _KEPT_BYTES:  # so that the write can't block
            self._tell_reaper(line + b"\n")

    async def read(self) -> bytes:
        """Empty at the end, or once it has flooded."""
        chunk = await self._stdout.read(_CHUNK_BYTES)
        self._printed += len(chunk)
        if self._printed > MOST_BYTES:
            self.flooded = "output"
        return b"" if self.flooded else chunk

    async def aclose(self) -> None:
        """Nothing may be reading. The work goes on even if the caller is cancelled."""
        self._closing = self._closing or asyncio.create_task(self._close())
        await asyncio.shield(self._closing)

    async def _close(self) -> None:
        self._let_go()
        with suppress(TimeoutError):
            async with asyncio.timeout(_CLOSING_SECONDS):
                while await self._stdout.read(_CHUNK_BYTES):  # a pipe is closed only once it is read to its end
                    pass
                await self._draining
                await self._process.wait()
        self._draining.cancel()
        if self._temporary:
            shutil.rmtree(self.folder, ignore_errors=True)

    def _let_go(self) -> None:
        if self._lifeline >= 0:
            self._tell_reaper(LET_GO)  # a fork of ours may hold the pipe open too
            if os.name != "posix" and self._process.returncode is None:
                self._process.kill()
            os.close(self._lifeline)
            self._lifeline = -1
        if not self.stdin.is_closing():
            self.stdin.transport.abort()

    def _tell_reaper(self, line: bytes) -> None:
        if self._lifeline >= 0 and os.name == "posix":
            with suppress(OSError):
                os.write(self._lifeline, line)

    async def _drain(self, stream: asyncio.StreamReader) -> None:
        while chunk := await stream.read(_CHUNK_BYTES):
            self._log = (self._log + chunk)[-_KEPT_BYTES:]
            self._logged += len(chunk)
            if self._logged > MOST_BYTES:
                self.flooded = "error stream"
                self._let_go()
