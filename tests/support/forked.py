"""Starts a Python program by asking `fork_server.py`, and gives what asyncio would give for a new process."""

import asyncio
import json
import os
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack, suppress
from pathlib import Path


class Forked:
    def __init__(self, pid, status, stdout, stderr):
        self.pid, self.returncode, self.stdout, self.stderr = pid, None, stdout, stderr
        self._ending = asyncio.create_task(self._hear_the_end(status))

    async def _hear_the_end(self, status):
        self.returncode = int(await status.read())

    async def wait(self):
        await asyncio.shield(self._ending)
        return self.returncode

    def send_signal(self, number):
        if self.returncode is not None:
            raise ProcessLookupError
        with suppress(ProcessLookupError):  # it has ended, and we are about to hear so
            os.kill(self.pid, number)

    def kill(self):
        self.send_signal(signal.SIGKILL)


class ForkServer:
    """It starts when it is first needed, and its imports see this environment instead of that test's."""

    def __init__(self, environment):
        self._environment = environment
        self._process = self._requests = None

    def close(self):
        if self._process:
            self._requests.close()
            self._process.kill()
            self._process.wait()

    async def start(self, program, arguments, environment, streams, *, takes_terminal):
        """A stream is a file, a descriptor, or `subprocess.PIPE` or `DEVNULL`."""
        if not self._process:
            self._start_server()
        request = {"program": program, "arguments": [*map(os.fspath, arguments)], "environment": environment}
        request |= {"folder": str(Path.cwd()), "takes_terminal": takes_terminal}
        with ExitStack() as sent:
            ends = [await _ends(stream, sent) for stream in (*streams, subprocess.PIPE)]
            socket.send_fds(self._requests, [json.dumps(request).encode()], [theirs for _, theirs in ends])
        _, stdout, stderr, status = (ours for ours, _ in ends)
        pid = await status.readline()
        assert pid, "The fork server has ended. Its error is in the output of the first test that used it."
        return Forked(int(pid), status, stdout, stderr)

    def _start_server(self):
        self._requests, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            command = [sys.executable, "-P", Path(__file__).with_name("fork_server.py"), str(theirs.fileno())]
            self._process = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, cwd="/", env=self._environment, pass_fds=[theirs.fileno()]
            )


async def _ends(stream, sent):
    """Our reader, if it is a pipe, and their descriptor."""
    if stream == subprocess.PIPE:
        ours, theirs = os.pipe()
        sent.callback(os.close, theirs)
        reader = asyncio.StreamReader()
        protocol = asyncio.StreamReaderProtocol(reader)
        await asyncio.get_running_loop().connect_read_pipe(lambda: protocol, os.fdopen(ours, "rb", 0))
        return reader, theirs
    if stream == subprocess.DEVNULL:
        sent.callback(os.close, null := os.open(os.devnull, os.O_RDWR))
        return None, null
    return None, stream if isinstance(stream, int) else stream.fileno()
