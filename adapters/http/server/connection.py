"""Stands between a peer and uvicorn, which has no option that bounds a request's size or time.

Uvicorn is passed one checked request at a time, and is spoken to only as an asyncio protocol.
"""

import asyncio
from collections.abc import Callable
from typing import Any, Protocol, cast

from starlette.types import ASGIApp, Receive, Scope, Send

from hustings.adapters.http.server.request_reader import Refused, Request, RequestReader
from hustings.bot.engine.players.json_limits import MAX_BODY_BYTES

PATIENCE_SECONDS = 30  # well above the usual 5 s between polls, or the two would race
LINGER_SECONDS = 5
SWEEP_SECONDS = 5
_STATE_KEY = "hustings.connection"


class Server(Protocol):
    connections: set[Any]
    tasks: set[asyncio.Task[Any]]

    def new_http(self, state: dict[str, Any]) -> asyncio.Protocol: ...

    def new_websocket(self) -> asyncio.Protocol: ...


class ReportAnswers:
    """Middleware that tells a connection when its request has been answered, so that it passes on the next."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and (task := asyncio.current_task()):
            scope["state"].pop(_STATE_KEY).answering_in(task)
        await self._app(scope, receive, send)


class BoundedConnection(asyncio.Protocol):
    """It has no timer and reads no clock: `sweep` notices what has not moved, so a request pays nothing for it."""

    transport: asyncio.Transport

    def __init__(self, server: Server) -> None:
        self.reader = RequestReader()
        self.write_paused = False
        self._server = server
        self._http: tuple[asyncio.Protocol, _LentTransport] | None = None
        self._last_words: bytes | None = None  # once there are any, nothing more is parsed
        self._handshake: Request | None = None  # for a WebSocket, which waits for the answers before it
        self._swept_state: tuple[object, ...] = ()
        self._waited = self._unread_bytes = self._unread_for = 0

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)
        self._server.connections.add(self)

    def connection_lost(self, exc: Exception | None) -> None:
        self._server.connections.discard(self)
        self._drop_http()
        self.reader.close()

    def data_received(self, data: bytes) -> None:
        if self._last_words is not None or self._handshake:
            return
        try:
            self._handshake = self.reader.feed(data)
        except Refused as refused:
            self._refuse(refused)
            return
        self._pass_on()
        if len(self.reader.queue) > 1 and sum(len(each.checked) for each in self.reader.queue) > MAX_BODY_BYTES:
            self.transport.pause_reading()

    def pause_writing(self) -> None:
        self.write_paused = True
        if self._http:
            self._http[0].pause_writing()

    def resume_writing(self) -> None:
        self.write_paused = False
        if self._http:
            self._http[0].resume_writing()

    def answering_in(self, task: asyncio.Task[Any]) -> None:
        self._server.tasks.add(task)
        task.add_done_callback(self._on_answered)

    def shutdown(self) -> None:
        """An answer that is under way may finish, but the host doesn't wait for a slow peer."""
        queue = self.reader.queue
        if self.write_paused or (queue and not queue[0].is_whole):
            self.transport.abort()
        elif not queue:
            self.transport.close()

    def sweep(self) -> None:
        """Called every SWEEP_SECONDS."""
        unread, queue, latest = self.transport.get_write_buffer_size(), self.reader.queue, self.reader.latest
        self._unread_for = self._unread_for + SWEEP_SECONDS if 0 < self._unread_bytes <= unread else 0
        self._unread_bytes = unread
        if self._unread_for >= PATIENCE_SECONDS:
            self.transport.abort()
            return
        if unread or (queue and queue[0].is_whole):
            self._swept_state = ()
            return
        state = (latest, latest.is_whole, self._last_words)
        self._swept_state, self._waited = state, self._waited + SWEEP_SECONDS if state == self._swept_state else 0
        if self._waited < (PATIENCE_SECONDS if self._last_words is None else LINGER_SECONDS):
            return
        if not latest.is_whole and self._last_words is None:
            message = f"The request did not all arrive within {PATIENCE_SECONDS} s. Send it again."
            self._refuse(Refused("INVALID_MESSAGE_FORMAT", message, 408))
        else:
            self.transport.close()

    def _pass_on(self) -> None:
        queue = self.reader.queue
        while queue and not self.transport.is_closing():
            first = queue[0]
            if first.checked:
                data, first.checked = bytes(first.checked), bytearray()
                (self._http or self._open_http())[0].data_received(data)
            if not (first.is_whole and first.is_answered):
                return
            queue.popleft()
        if self.transport.is_closing():
            return
        if self._handshake:
            self._become_websocket(self._handshake)
        elif self._last_words is not None:
            self._say_last_words(self._last_words)

    def _on_answered(self, task: asyncio.Task[Any]) -> None:
        self._server.tasks.discard(task)
        if self.reader.queue and not self.transport.is_closing():
            self.reader.queue[0].is_answered = True
            if not self.transport.is_reading():
                self.transport.resume_reading()
            self._pass_on()

    def _open_http(self) -> tuple[asyncio.Protocol, "_LentTransport"]:
        self._http = (self._server.new_http({_STATE_KEY: self}), _LentTransport(self.transport, self._write))
        self._http[0].connection_made(self._http[1])
        return self._http

    def _write(self, data: bytes) -> None:
        if self.reader.queue and not data.startswith(b"HTTP/1.1 100 "):
            self.reader.queue[0].answer_has_begun = True
        self.transport.write(data)

    def _drop_http(self) -> None:
        """To uvicorn and the application, the peer has gone."""
        self.reader.queue.clear()
        if self._http:
            (protocol, lent), self._http = self._http, None
            lent.is_withdrawn = True
            protocol.connection_lost(None)

    def _become_websocket(self, handshake: Request) -> None:
        self.connection_lost(None)
        websocket = self._server.new_websocket()
        self.transport.set_protocol(websocket)
        websocket.connection_made(self.transport)
        if self.write_paused:
            websocket.pause_writing()
        websocket.data_received(bytes(handshake.checked))

    def _refuse(self, refused: Refused) -> None:
        """The requests before this one are answered first."""
        queue, self._last_words = self.reader.queue, refused.answer
        if queue and not queue[-1].is_whole and queue.pop().answer_has_begun:
            self._last_words = b""
        self._pass_on()

    def _say_last_words(self, answer: bytes) -> None:
        """What still comes is dropped. Closing on it would reset the connection, and the answer would be lost."""
        self._drop_http()
        try:
            self.transport.write(answer)
            self.transport.write_eof()
        except (OSError, RuntimeError):  # the peer has gone, as each kind of loop says it
            self.transport.abort()


class _LentTransport(asyncio.Transport):
    """The connection as uvicorn has it, until it is withdrawn."""

    def __init__(self, real: asyncio.Transport, write: Callable[[bytes], None]) -> None:
        super().__init__()
        self.is_withdrawn = False
        self._real = real
        self._write = write

    def get_extra_info(self, name: str, default: Any = None) -> Any:
        return self._real.get_extra_info(name, default)

    def is_closing(self) -> bool:
        return self.is_withdrawn or self._real.is_closing()

    def write(self, data: Any) -> None:
        if not self.is_closing():
            self._write(data)

    def close(self) -> None:
        if not self.is_withdrawn:
            self._real.close()

    def pause_reading(self) -> None:
        """There is no need, since a body is bounded."""

    def resume_reading(self) -> None:
        pass
