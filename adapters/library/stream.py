"""Runs a match on a thread and a loop of its own, and hands its events to the caller's loop.

The caller's loop is never blocked by an import or a migration. And the match is shut down in order even when
that loop cancels every task at once, as `asyncio.run` does when its caller breaks out and returns.
"""

import asyncio
import contextvars
import threading
from collections.abc import AsyncGenerator, Awaitable, Callable, Coroutine
from concurrent.futures import Future
from contextlib import suppress
from typing import Any, TypeVar

from hustings.adapters.library.events import Event

T = TypeVar("T")

GRACE_SECONDS = 1  # for a caller's function to notice that it was cancelled


class Bridge:
    """The caller's loop, as the match's thread may use it."""

    def __init__(self) -> None:
        self.left: Future[None] = Future()
        self._loop = asyncio.get_running_loop()
        # The length of a match bounds it. None ends it.
        self._told: asyncio.Queue[Event | Exception | None] = asyncio.Queue()
        self._calls: set[asyncio.Task[Any]] = set()

    def tell(self, item: Event | Exception | None) -> None:
        self._loop.call_soon_threadsafe(self._told.put_nowait, item)

    async def call(self, function: Callable[[], Awaitable[T]]) -> T:
        """On the caller's loop, where the function's own clients and locks belong."""

        async def tracked() -> T:
            if task := asyncio.current_task():
                self._calls.add(task)
                task.add_done_callback(self._calls.discard)
            return await function()

        return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(tracked(), self._loop))

    async def unless_left(self, work: Coroutine[Any, Any, None]) -> None:
        """Only such work is cancelled when the caller leaves, so that no commit or shutdown is cut short."""
        working = asyncio.create_task(work)
        asyncio.wrap_future(self.left).add_done_callback(lambda _: working.cancel())
        await working

    async def next(self) -> Event | None:
        item = await self._told.get()
        if isinstance(item, Exception):
            raise item
        return item

    async def calls_ended(self) -> None:
        if self._calls:
            await asyncio.wait(self._calls, timeout=GRACE_SECONDS)


Hold = Callable[[Bridge], Coroutine[Any, Any, None]]


class EventStream:
    """A match's events, to be read once. It starts at the first, and is cancelled when its loop is left."""

    def __init__(self, hold: Hold) -> None:
        self._hold = hold
        self._bridge: Bridge | None = None
        self._thread: threading.Thread | None = None
        self._ended: Future[None] = Future()
        self._closed = False

    async def __aiter__(self) -> AsyncGenerator[Event, None]:
        # Only the `async for` holds this generator, so leaving closes it even if a variable holds the stream.
        try:
            while event := await anext(self, None):
                yield event
        finally:
            await self.aclose()

    async def __anext__(self) -> Event:
        if not self._closed and (event := await self._next()):
            return event
        raise StopAsyncIteration

    def __del__(self) -> None:
        self._leave()

    async def aclose(self) -> None:
        """Cancel the match if it is still going, and wait until nothing of it is left."""
        self._leave()
        if self._bridge and (thread := self._thread):
            ended = asyncio.wrap_future(self._ended)
            ended.add_done_callback(lambda _: thread.join())  # even if this wait is itself cut short
            await asyncio.wait([ended])
            await self._bridge.calls_ended()

    async def _next(self) -> Event | None:
        event = None
        try:
            event = await (self._bridge or self._start()).next()
        finally:
            if event is None or event.type == "debate_end":  # so whoever sees the end may use its database at once
                await self.aclose()
        return event

    def _start(self) -> Bridge:
        self._bridge = Bridge()
        arguments = (_run, self._hold, self._bridge, self._ended)
        self._thread = threading.Thread(None, contextvars.copy_context().run, "hustings", arguments, daemon=True)
        self._thread.start()
        return self._bridge

    def _leave(self) -> None:
        self._closed = True
        if self._bridge:
            self._bridge.left.cancel()


def _run(hold: Hold, bridge: Bridge, ended: Future[None]) -> None:
    failure = None
    try:
        asyncio.run(hold(bridge))
    except asyncio.CancelledError:  # the caller has left
        pass
    except Exception as error:
        failure = error
    finally:
        with suppress(RuntimeError):  # the caller's loop has closed
            bridge.tell(failure)
        ended.set_result(None)
