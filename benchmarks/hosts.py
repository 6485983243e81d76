"""A real host to measure, in a process and a folder of its own, and what it uses of the machine."""

import os
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, chdir
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support.process import Process, serving


@asynccontextmanager
async def fresh_host(**settings: str) -> AsyncIterator[Process]:
    """With a new database on disk, unless the settings name one."""
    with TemporaryDirectory(prefix="hustings-") as folder, chdir(folder):
        defaults = {"HUSTINGS_DATABASE_URL": f"sqlite:///{folder}/hustings.db", "HUSTINGS_JUDGE": "none"}
        async with serving(**defaults | settings) as host:
            yield host


def peak_megabytes(host: Process) -> float:
    status = Path(f"/proc/{host.process.pid}/status").read_text()
    return int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) / 1024


def cpu_seconds(host: Process) -> float:
    fields = Path(f"/proc/{host.process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
