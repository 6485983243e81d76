"""How long the slowest refusal takes by each door, and what refusing costs the host in memory."""

import resource
import statistics
import time
from collections.abc import Awaitable, Callable
from functools import partial

import aiohttp

from benchmarks.figures import Figure
from benchmarks.hosts import fresh_host, peak_megabytes
from hustings import UsageError, run_brainstorm, run_debate
from hustings.adapters.library.stream import EventStream
from tests.support import excess
from tests.support.process import HUSTINGS, Process, run
from tests.support.rest import Api
from tests.support.socket_bot import connected
from tests.support.web_room import Visitor, admin_of
from tests.support.wire import wire_to

TARGET_MS = 100
TARGET_MEGABYTES = 32
TRIES = 3
TERMINAL_TRIES = 15

Clock = Callable[[], float]
Timer = Callable[[Callable[[], Awaitable[str]], str], Awaitable[float]]
Cases = list[tuple[str, Callable[[], Awaitable[str]], str]]  # a name, what gets the refusal, and the limit in it


async def measure() -> list[Figure]:
    async with fresh_host() as host, aiohttp.ClientSession(host.url) as session:
        pro, _ = await Api(session).two_bots(timeout_seconds=3600)
        async with admin_of(host.url, (await host.printed(r"\S+/room#\S+"))[0]) as admin:
            before = peak_megabytes(host)
            members = [await admin.friend(f"member {number}") for number, _ in enumerate(excess.in_the_room())]
            doors: dict[str, Cases] = {
                "HTTP": [(name, partial(_ask, host, sent), named) for name, sent, _, named in excess.over_the_wire()],
                "REST": [(name, partial(_ask, host, sent), named) for name, sent, _, named in excess.in_a_body(pro)],
                "WebSocket": [(name, partial(_send, host, sent), named) for name, sent, named in excess.on_a_socket()],
                "room and chat commands": [  # a member each, or their pace would be what is refused
                    (name, partial(_say, admin if sent.startswith("/settings") else member, sent), named)
                    for member, (name, sent, named) in zip(members, excess.in_the_room(), strict=True)
                ],
            }
            figures = [await _slowest(door, cases) for door, cases in doors.items()]
        grown = peak_megabytes(host) - before
        target = f"under {TARGET_MEGABYTES} MB"
        figures.append(Figure("growth of the host's peak memory", f"{grown:.0f} MB", target, grown < TARGET_MEGABYTES))
        return [*figures, await _slowest("library", _in_the_library()), *await _in_the_terminal()]


async def _milliseconds(refuse: Callable[[], Awaitable[str]], named: str, clock: Clock = time.perf_counter) -> float:
    began = clock()
    said = await refuse()
    if named not in said:
        raise RuntimeError(f"Expected {named!r}, and got {said[:300]!r}.")
    return (clock() - began) * 1000


async def _slowest(door: str, cases: Cases, timed: Timer = _milliseconds, tries: int = TRIES) -> Figure:
    times = [(name, [await timed(refuse, named) for _ in range(tries)]) for name, refuse, named in cases]
    slowest, name = max((statistics.median(each), name) for name, each in times)
    measured = f"{slowest:.0f} ms ({name})"
    return Figure(f"{door}, slowest of {len(cases)}", measured, f"under {TARGET_MS} ms", slowest < TARGET_MS)


async def _ask(host: Process, request: bytes) -> str:
    async with wire_to(host.port) as wire:
        return (await wire.ask(request)).message


async def _send(host: Process, message: object) -> str:
    async with connected(host.url) as bot:
        return await bot.refused(message)


async def _say(member: Visitor, text: str) -> str:
    return (await member.say(text))["html"]


def _in_the_library() -> Cases:
    async def refusal(start: Callable[[], EventStream]) -> str:
        try:
            return repr(await anext(aiter(start())))
        except UsageError as error:
            return str(error)

    vast = "word " * 20_000_000
    return [
        ("a topic of 100 MB", partial(refusal, partial(run_debate, vast)), "500"),
        ("a topic of words", partial(refusal, partial(run_debate, excess.filled("a "))), "500"),
        ("a context of 100 MB", partial(refusal, partial(run_brainstorm, "Cars", context=vast)), "8,000"),
        ("rounds", partial(refusal, partial(run_debate, "Cars", rounds=10**5000)), "1 to 20"),
    ]


def _childrens_cpu_seconds() -> float:
    """The difference between two start-ups is lost in the noise of wall time."""
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


async def _in_the_terminal() -> list[Figure]:
    async def printed(*arguments: str) -> str:
        finished = await run(HUSTINGS, *arguments)
        return finished.out + finished.err

    async def beyond_start_up(refuse: Callable[[], Awaitable[str]], named: str) -> float:
        """Each try has a start-up of its own beside it, since the machine's speed drifts by more than the target."""
        bare = partial(printed, "debate", "-r", "1")
        start_ups.append(await _milliseconds(bare, "Missing argument", _childrens_cpu_seconds))
        return await _milliseconds(refuse, named, _childrens_cpu_seconds) - start_ups[-1]

    start_ups: list[float] = []
    cases: Cases = [
        ("a topic", partial(printed, "debate", "x" * 100_000), "500"),
        ("rounds", partial(printed, "debate", "Cars", "-r", "21"), "1 to 20"),
        ("an endless context", partial(printed, "brainstorm", "Cars", "--context", "/dev/zero"), "8,000"),
    ]
    beyond = await _slowest("terminal, CPU time beyond that", cases, beyond_start_up, TERMINAL_TRIES)
    start_up = f"{statistics.median(start_ups):.0f} ms"
    return [Figure("terminal, CPU time to start and read the arguments", start_up), beyond]
