"""A program that imports Hustings once and then forks for each command, which saves seconds of imports each time.

A request is a datagram of JSON with four descriptors: the command's standard streams, and a pipe that is told its
process id and then its exit code. `forked.py` is the other end.
"""

import atexit
import fcntl
import gc
import json
import os
import signal
import socket
import sys
import termios
import time
from contextlib import suppress
from pathlib import Path


def next_command(requests):
    """Returns only in a new process, with its request and its streams."""
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # so that no watcher is left as a zombie
    while True:
        request, descriptors, _, _ = socket.recv_fds(requests, 2**20, 4)
        if not request:
            os._exit(0)
        if os.fork() == 0:
            requests.close()
            fork_and_watch(*descriptors)
            return json.loads(request), descriptors[:3]
        for descriptor in descriptors:
            os.close(descriptor)


def fork_and_watch(*descriptors):
    *streams, status = descriptors
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    if pid := os.fork():
        try:
            for stream in streams:
                os.close(stream)
            os.write(status, b"%d\n" % pid)
            os.write(status, b"%d\n" % os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
        finally:
            os._exit(0)
    os.close(status)


def take_over(request, streams):
    """Set this process up as a new one would have been."""
    for number, (name, stream) in enumerate(zip(("stdin", "stdout", "stderr"), streams, strict=True)):
        os.dup2(stream, number)
        os.close(stream)
        buffering = 1 if name == "stderr" else -1
        opened = open(number, "w" if number else "r", buffering, errors=getattr(sys, name).errors, closefd=False)  # noqa: SIM115
        setattr(sys, name, opened)
        setattr(sys, f"__{name}__", opened)
    if request["takes_terminal"]:
        os.setsid()
        fcntl.ioctl(0, termios.TIOCSCTTY, 0)
    os.chdir(request["folder"])
    os.environ.clear()
    os.environ.update(request["environment"])
    time.tzset()
    sys.argv = request["arguments"]


def leave_without_freeing(exit_codes):
    """Freeing all that was imported would be half of a command's time. Any odd ending is left to Python."""
    if exit_codes and isinstance(exit_codes[0], int):
        with suppress(OSError, ValueError):
            sys.stdout.flush()
            sys.stderr.flush()
            os._exit(exit_codes[0])


if __name__ == "__main__":
    atexit.register(leave_without_freeing, exit_codes := [])  # first, so that it runs last
    gc.disable()
    sys.path.append(str(Path(__file__).parents[2]))
    from tests.support.fork_warm_up import warm_up

    sys.path.pop()
    warm_up()
    gc.freeze()
    gc.enable()
    request, streams = next_command(socket.socket(fileno=int(sys.argv[1])))
    take_over(request, streams)
    try:
        exec(request["program"], {"__name__": "__main__"})
    except SystemExit as leaving:
        exit_codes.append(leaving.code or 0)
        raise
    exit_codes.append(0)
