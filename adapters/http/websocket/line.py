"""One open socket: its messages in and out, its heartbeat, and its closing."""

import asyncio
from collections.abc import Callable, Coroutine, Mapping
from contextlib import suppress
from enum import Enum
from typing import Any

from starlette.types import Receive, Scope, Send

from hustings.adapters.http import views
from hustings.adapters.http.rate_limit import Allowances
from hustings.adapters.http.websocket.messages import Envelope, encode
from hustings.bot.engine.ports import Clock
from hustings.bot.engine.tasks import Tasks

BEAT_SECONDS = 30
UNANSWERED_PINGS = 3


class Goodbye(Enum):
    """A close frame's code and reason."""

    DONE = 1000, "The debate has ended."
    REFUSED = 1008, "See the last message."
    NO_LOGIN = 1008, f"Send bot_login within {BEAT_SECONDS} s of connecting."
    SILENT = 1008, "Answer each ping with a pong. Log in again to keep your seat."
    FAULT = 1011, "Something went wrong on the host. Log in again to keep your seat."
    RESTART = 1012, "The host is stopping. Log in again to keep your seat."
    REPLACED = 4000, "This bot has logged in on another socket."
    UNSEATED = 4001, "This bot's seat was freed. Log in again."


class Line:
    def __init__(self, scope: Scope, receive: Receive, send: Send, clock: Clock, allowances: Allowances | None) -> None:
        self.is_done: Callable[[], bool] | None = None  # set at login
        self._scope = scope
        self._receive = receive
        self._send = send
        self._clock = clock
        self._allowances = allowances
        self._alarm = f"socket {id(self)}"
        self._tasks = Tasks()
        self._goodbye: asyncio.Future[Goodbye] = asyncio.get_running_loop().create_future()
        self._unanswered = 0
        self._was_done = False
        self._pinging = False

    async def hold(self, conversation: Callable[["Line"], Coroutine[Any, Any, None]]) -> None:
        """The work is in other tasks, so that hanging up never waits for a send that is stuck."""
        await self._send({"type": "websocket.accept"})
        self._arm()
        self.spawn(conversation(self))
        try:
            code, reason = (await self._goodbye).value
        finally:
            self._clock.disarm(self._alarm)
            await self._tasks.cancel()
        with suppress(OSError):
            await self._send({"type": "websocket.close", "code": code, "reason": reason})

    def spawn(self, work: Coroutine[Any, Any, None]) -> None:
        self._tasks.spawn(work).add_done_callback(self._hang_up_on_fault)

    def hang_up(self, goodbye: Goodbye) -> None:
        if not self._goodbye.done():
            self._goodbye.set_result(goodbye)

    async def receive(self) -> Envelope | None:
        """None once the peer has gone."""
        event = await self._receive()
        if event["type"] != "websocket.receive":
            return None
        self._unanswered = 0
        if self._allowances and self.is_done:  # connecting has paid for the login
            await self._allowances.pace(self._scope)
        return Envelope.read(event["bytes"])

    async def tell(self, kind: str, data: Mapping[str, object]) -> None:
        await self.send(encode(kind, data, self._clock.now()))

    async def send(self, message: str) -> None:
        """Waits while the peer is behind."""
        with suppress(OSError):  # it has gone, and `receive` says so after what it sent before that
            await self._send({"type": "websocket.send", "text": message})

    def _hang_up_on_fault(self, task: asyncio.Task[None]) -> None:
        if not task.cancelled() and task.exception():
            self.hang_up(Goodbye.FAULT)

    def _arm(self) -> None:
        self._clock.arm(self._alarm, self._clock.now() + BEAT_SECONDS, self._beat)

    def _beat(self) -> None:
        if self._goodbye.done():
            return
        if self.is_done is None:
            self.hang_up(Goodbye.NO_LOGIN)
        elif self._was_done:
            self.hang_up(Goodbye.DONE)
        elif self._unanswered >= UNANSWERED_PINGS:
            self.hang_up(Goodbye.SILENT)
        else:
            self._was_done = self.is_done()
            self._unanswered += 1
            if not self._pinging:
                self._pinging = True
                self.spawn(self._ping())
            self._arm()

    async def _ping(self) -> None:
        await self.tell("ping", {"server_time": views.timestamp(self._clock.now())})
        self._pinging = False
