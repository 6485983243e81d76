"""On a PostgreSQL server of the benchmark's own: how soon a standby takes over, and speeches a second."""

import signal
import time
from collections.abc import Callable

import aiohttp

from benchmarks import speeches
from benchmarks.bots import debates_under_way
from benchmarks.figures import Figure
from benchmarks.hosts import fresh_host
from tests.support.faulty_proxy import FaultyProxy
from tests.support.postgres import Postgres, running_postgres
from tests.support.process import HUSTINGS, Process, started

LIVE_DEBATES = 1000
MOST_SECONDS = 10
RUNS = 3

Fault = Callable[[Process, FaultyProxy], None]
_FAULTS: dict[str, Fault] = {
    "is killed": lambda host, _wire: host.process.kill(),
    "freezes": lambda host, _wire: host.process.send_signal(signal.SIGSTOP),
    "is cut off in silence": lambda _host, wire: setattr(wire, "is_silent", True),
}


async def measure() -> list[Figure]:
    with running_postgres(synced=True) as server:
        figures = []
        for name, fault in _FAULTS.items():
            seconds = await _takeover(server, fault)
            target = f"within {MOST_SECONDS} s"
            figures.append(
                Figure(f"Takeover from a host that {name}", f"{seconds:.1f} s", target, seconds < MOST_SECONDS)
            )
        hosts = (fresh_host(HUSTINGS_DATABASE_URL=server.url(server.new_database())) for _ in range(RUNS))
        runs = [await speeches.drive(host) for host in hosts]
        figures.append(Figure("Speeches", f"{speeches.speed(runs)}. Stored {speeches.stored(runs)}"))
    return figures


async def _takeover(server: Postgres, fault: Fault) -> float:
    """Until the standby answers, with every debate live."""
    name = server.new_database()
    async with (
        FaultyProxy(server.port).running() as wire,
        fresh_host(HUSTINGS_DATABASE_URL=server.url(name, port=wire.port)) as first,
        started(HUSTINGS, "serve", "--port", "0", HUSTINGS_DATABASE_URL=server.url(name)) as second,
        aiohttp.ClientSession((await second.printed(r"standby on (http://\S+)\."))[1]) as session,
    ):
        await debates_under_way(first.url, LIVE_DEBATES)
        began = time.monotonic()
        fault(first, wire)
        await second.printed("listening on")
        async with session.get("/metrics") as answer:
            if f'hustings_live_matches{{status="active"}} {LIVE_DEBATES}.0' not in await answer.text():
                raise RuntimeError("The standby did not take up every debate.")
        return time.monotonic() - began
