"""Carries a WebSocket to the application, on the `websockets` package's sans-I/O protocol.

Uvicorn's own puts no bound on what a peer can cost by never reading, or by never finishing a message.
"""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus
from typing import Any, cast
from urllib.parse import unquote

from starlette.types import ASGIApp, Message, Scope
from websockets.datastructures import Headers
from websockets.frames import DATA_OPCODES, CloseCode, Frame
from websockets.http11 import Request, Response
from websockets.protocol import SEND_EOF, State
from websockets.server import ServerProtocol

from hustings.adapters.http.server.connection import LINGER_SECONDS
from hustings.adapters.http.server.request_reader import SLICE_BYTES, Refused
from hustings.bot.engine.players.json_limits import MAX_BODY_BYTES

log = logging.getLogger(__name__)

EXTENSION = "hustings.socket"  # in the scope, where the application finds this
MAX_FRAGMENTS = 4096  # small ones would take seconds to reach the limit on size, and empty ones never would


class BoundedWebSocket(asyncio.Protocol):
    """The application accepts and closes by ASGI, and sends by `put`. Text and binary frames both reach it as bytes."""

    transport: asyncio.Transport

    def __init__(self, app: ASGIApp, connections: set[Any], tasks: set[asyncio.Task[Any]]) -> None:
        self.on_caught_up: Callable[[], None] | None = None
        self.writable = asyncio.Event()
        self.writable.set()
        self._app, self._connections, self._tasks = app, connections, tasks
        self._protocol = ServerProtocol(max_size=MAX_BODY_BYTES)
        self._response: Response | None = None
        self._fragments: list[bytes | bytearray | memoryview] = []
        self._received: asyncio.Queue[Message] = asyncio.Queue()
        self._read_paused = False
        self._lingering: asyncio.TimerHandle | None = None

    def put(self, text: bytes) -> None:
        """Send UTF-8 at once, past the layers of ASGI. Nothing is sent to a peer that has gone."""
        if self._protocol.state is State.OPEN and not self.transport.is_closing():
            self._protocol.send_text(text)
            self.transport.writelines(self._protocol.data_to_send())

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)
        self._connections.add(self)

    def connection_lost(self, exc: Exception | None) -> None:
        self._connections.discard(self)
        self._received.put_nowait({"type": "websocket.disconnect", "code": CloseCode.ABNORMAL_CLOSURE})
        self.writable.set()
        if self._lingering:
            self._lingering.cancel()

    def data_received(self, data: bytes) -> None:
        if self._response is None:
            self._shake_hands(data)
        elif self._protocol.state is State.CONNECTING:  # it must wait for the answer
            self.transport.abort()
        else:
            for start in range(0, len(data), SLICE_BYTES):
                if self._protocol.eof_sent or self.transport.is_closing():
                    return
                self._protocol.receive_data(data[start : start + SLICE_BYTES])
                for frame in self._protocol.events_received():
                    if isinstance(frame, Frame) and frame.opcode in DATA_OPCODES and not self._lingering:
                        self._take(frame)
                self._flush()

    def pause_writing(self) -> None:
        self.writable.clear()

    def resume_writing(self) -> None:
        self.writable.set()
        if self.on_caught_up:
            asyncio.get_running_loop().call_soon(self.on_caught_up)

    def shutdown(self) -> None:
        self._close(CloseCode.SERVICE_RESTART)
        self.transport.abort()

    def _shake_hands(self, head: bytes) -> None:
        self._protocol.receive_data(head)
        request = next(iter(self._protocol.events_received()), None)
        if not isinstance(request, Request):
            self._turn_away(Refused("INVALID_MESSAGE_FORMAT", "That is not a valid WebSocket handshake.").answer)
            return
        self._response = self._protocol.accept(request)
        if self._response.status_code != HTTPStatus.SWITCHING_PROTOCOLS:
            self._turn_away(self._response.serialize())
            return
        self._received.put_nowait({"type": "websocket.connect"})
        self._tasks.add(task := asyncio.create_task(self._run(self._scope_of(request))))
        task.add_done_callback(self._tasks.discard)

    def _scope_of(self, request: Request) -> Scope:
        path, _, query = request.path.partition("?")
        headers = request.headers.raw_items()
        return {
            "type": "websocket",
            "asgi": {"version": "3.0", "spec_version": "2.4"},
            "scheme": "ws",
            "server": self.transport.get_extra_info("sockname")[:2],
            "client": (peer := self.transport.get_extra_info("peername")) and peer[:2],
            "path": unquote(path),
            "query_string": query.encode(errors="replace"),
            "headers": [(name.lower().encode(), value.encode("latin-1", "replace")) for name, value in headers],
            "extensions": {"websocket.http.response": {}, EXTENSION: {"socket": self}},
        }

    async def _run(self, scope: Scope) -> None:
        try:
            await self._app(scope, self._receive, self._send)
        except Exception:
            log.exception("A socket failed.")
        finally:
            if self.transport.get_write_buffer_size() or not self._lingering:  # closing would wait for it to be read
                self.transport.abort()

    def _take(self, frame: Frame) -> None:
        self._fragments.append(frame.data)
        if len(self._fragments) > MAX_FRAGMENTS:
            self._protocol.fail(CloseCode.MESSAGE_TOO_BIG, f"message exceeds limit of {MAX_FRAGMENTS:,} fragments")
            self._flush()
        elif frame.fin:
            if not (self._received.empty() or self._read_paused):  # pausing costs system calls, so one message may wait
                self._read_paused = True
                self.transport.pause_reading()
            self._received.put_nowait({"type": "websocket.receive", "bytes": b"".join(self._fragments)})
            self._fragments = []

    async def _receive(self) -> Message:
        message = await self._received.get()
        if self._read_paused and self._received.empty():
            self._resume_reading()
        return message

    async def _send(self, message: Message) -> None:
        if self.transport.is_closing() or self._response is None:
            return
        match message["type"]:
            case "websocket.accept":
                self._protocol.send_response(self._response)
                self._flush()
            case "websocket.close" if self._protocol.state is State.CONNECTING:
                self._turn_away(self._protocol.reject(HTTPStatus.FORBIDDEN, "").serialize())
            case "websocket.close":
                self._close(message["code"], message["reason"])
            case "websocket.http.response.start":
                status, headers = HTTPStatus(message["status"]), Headers(Connection="close")
                headers.update({name.decode().title(): value.decode() for name, value in message["headers"]})
                self._response = Response(status, status.phrase, headers)
            case "websocket.http.response.body":
                self._turn_away(self._response.serialize() + message["body"])
            case other:
                raise ValueError(f"{other} is not carried. Use `put`.")

    def _close(self, code: int, reason: str = "") -> None:
        if self._protocol.state is State.OPEN and not self.transport.is_closing():
            self._protocol.send_close(code, reason)
            self._flush()
            self._linger()

    def _turn_away(self, answer: bytes) -> None:
        self.transport.write(answer)
        self.transport.close()
        self._linger()

    def _flush(self) -> None:
        pieces = self._protocol.data_to_send()
        if pieces and self.writable.is_set() and not self.transport.is_closing():  # or pongs would pile up
            self.transport.write(b"".join(pieces))
        if SEND_EOF in pieces:
            self._linger()
            with suppress(OSError, RuntimeError):  # the peer has gone, as each kind of loop says it
                self.transport.write_eof()

    def _linger(self) -> None:
        """What still comes is dropped. Closing on it would reset the connection, and the reason would be lost."""
        if not self._lingering:
            self._lingering = asyncio.get_running_loop().call_later(LINGER_SECONDS, self.transport.abort)
            self._received.put_nowait({"type": "websocket.disconnect", "code": CloseCode.ABNORMAL_CLOSURE})
            self._resume_reading()

    def _resume_reading(self) -> None:
        if self._read_paused and not self.transport.is_closing():
            self._read_paused = False
            self.transport.resume_reading()
