"""A script that runs a command, and ends it and all its descendants when Hustings lets go of a pipe or dies.

Each line on that pipe replaces a parting message, which the command is sent if its input ends while one is set.
So a turn is cancelled even if Hustings is killed.
"""

import os
import select
import signal
import sys
import threading
import time
from contextlib import suppress

CANNOT_RUN = 127
LET_GO = b".\n"
CANCEL_SECONDS = 2  # OpenClaw's bridge allows its gateway one, to abort a run
_GRACE_SECONDS = 0.3
_PR_SET_CHILD_SUBREAPER = 36


def main(lifeline: int, scratch: str, command: list[str]) -> int:
    os.set_inheritable(lifeline, False)
    awaited = {signal.SIGCHLD, signal.SIGHUP, signal.SIGINT, signal.SIGTERM}
    signal.signal(signal.SIGCHLD, lambda *_: None)  # some systems drop a signal that has no handler
    signal.pthread_sigmask(signal.SIG_BLOCK, awaited)
    _adopt_orphans()
    ours, (its_input, relayed) = os.dup(0), os.pipe()
    os.dup2(its_input, 0)
    os.close(its_input)
    try:
        leader = os.posix_spawnp(
            command[0], command, os.environ, setpgroup=0, setsigmask=(), setsigdef=(signal.SIGPIPE, signal.SIGXFSZ)
        )
    except OSError as error:
        print(f"{command[0]}: {error.strerror}", file=sys.stderr)
        return CANNOT_RUN
    for stream in (0, 1):  # so that Hustings sees it when the command closes its own
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    held = _Lifeline(lifeline)
    threading.Thread(target=held.hold, daemon=True).start()
    threading.Thread(target=_relay, args=[ours, relayed, held], daemon=True).start()
    codes: dict[int, int] = {}
    while leader not in codes and signal.sigwait(awaited) == signal.SIGCHLD:
        _reap(codes)
    _end(leader, codes)
    if scratch:
        import shutil

        shutil.rmtree(scratch, ignore_errors=True)
    code = codes.get(leader, 0)
    return code if code >= 0 else 128 - code


def _adopt_orphans() -> None:
    """On Linux, even a descendant that leaves the process group then stays within reach."""
    with suppress(ImportError, AttributeError, OSError):
        import ctypes

        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


class _Lifeline:
    """The pipe from Hustings, and the parting message that it last set."""

    def __init__(self, pipe: int) -> None:
        self._pipe = pipe
        self._reading = threading.Lock()
        self._unfinished = self._parting = b""
        self._let_go = False

    def parting(self) -> bytes:
        """After all that is in the pipe, since Hustings clears it just before it closes the command's input."""
        with self._reading:
            while not self._let_go and select.select([self._pipe], [], [], 0)[0]:
                chunk = os.read(self._pipe, 1 << 16)
                *lines, self._unfinished = (self._unfinished + chunk).split(b"\n")
                self._let_go = not chunk
                for line in lines:
                    self._let_go |= line + b"\n" == LET_GO
                    self._parting = self._parting if self._let_go else (line + b"\n").lstrip()
            return self._parting

    def hold(self) -> None:
        while not self._let_go:
            select.select([self._pipe], [], [], _GRACE_SECONDS)  # the other thread may read first
            self.parting()
        if self._parting:
            time.sleep(CANCEL_SECONDS)
        os.kill(os.getpid(), signal.SIGTERM)


def _relay(source: int, target: int, lifeline: _Lifeline) -> None:
    with suppress(OSError), os.fdopen(target, "wb") as its_input:
        with suppress(ConnectionResetError):
            while chunk := os.read(source, 1 << 16):
                its_input.write(chunk)
                its_input.flush()
        if parting := lifeline.parting():
            its_input.write(parting)
            its_input.flush()
            time.sleep(CANCEL_SECONDS)  # an agent may exit as soon as its input ends


def _reap(codes: dict[int, int]) -> bool:
    """Whether any child is left."""
    try:
        while (ended := os.waitpid(-1, os.WNOHANG))[0]:
            codes[ended[0]] = os.waitstatus_to_exitcode(ended[1])
    except ChildProcessError:
        return False
    return True


def _end(leader: int, codes: dict[int, int]) -> None:
    began = time.monotonic()
    _signal(-leader, signal.SIGTERM)
    while _reap(codes) and time.monotonic() < began + _GRACE_SECONDS:
        time.sleep(0.005)
    _signal(-leader, signal.SIGKILL)
    while _reap(codes) and time.monotonic() < began + 3 * _GRACE_SECONDS:
        for child in _children():
            _signal(child, signal.SIGKILL)
        time.sleep(0.005)


def _signal(target: int, number: int) -> None:
    with suppress(OSError):
        os.kill(target, number)


def _children() -> list[int]:
    children = []
    with suppress(OSError):
        for name in filter(str.isdigit, os.listdir("/proc")):  # noqa: PTH208 (pathlib would slow every start)
            with suppress(OSError, IndexError), open(f"/proc/{name}/stat", "rb") as stat:  # noqa: PTH123
                if int(stat.read().rpartition(b")")[2].split()[1]) == os.getpid():
                    children.append(int(name))
    return children


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]), sys.argv[2], sys.argv[3:]))
