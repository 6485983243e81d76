"""Uvicorn's WebSocket, with a bound on what a peer that never reads, or never finishes a message, can cost."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from uvicorn.protocols.utils import ClientDisconnected
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.frames import Frame
from websockets.http11 import Request
from websockets.protocol import State

from hustings.adapters.http.server.connection import LINGER_SECONDS, SLICE_BYTES

EXTENSION = "hustings.socket"  # in the scope, where the application finds this
MAX_FRAGMENTS = 4096  # small ones would take seconds to reach the limit on size, and empty ones never would


class BoundedWebSocket(WebSocketsSansIOProtocol):
    on_caught_up: Callable[[], None] | None = None

    def put(self, text: bytes) -> None:
        """Send UTF-8 at once, past the layers of ASGI. Nothing is sent to a peer that has gone."""
        if self.conn.state is State.OPEN and not self.transport.is_closing():
            self.conn.send_text(text)
            self.transport.writelines(self.conn.data_to_send())

    def handle_connect(self, event: Request) -> None:
        super().handle_connect(event)
        if not self.close_sent:
            self.scope["extensions"][EXTENSION] = {"socket": self}

    def resume_writing(self) -> None:
        super().resume_writing()
        if self.on_caught_up:
            self.loop.call_soon(self.on_caught_up)

    async def send(self, message: Any) -> None:
        if message["type"] == "websocket.close" and not self.writable.is_set():
            self.transport.abort()
        else:
            await self.writable.wait()
        if self.transport.is_closing() or self.close_sent:
            raise ClientDisconnected
        await super().send(message)

    def send_receive_event_to_app(self) -> None:
        """Text and binary frames alike are read as a request's body is."""
        message, self.frames = b"".join(self.frames), []
        if self.close_sent:
            return
        if not (self.queue.empty() or self.read_paused):  # pausing costs system calls, so one message may wait
            self.read_paused = True
            self.transport.pause_reading()
        self.queue.put_nowait({"type": "websocket.receive", "bytes": message})

    def handle_cont(self, event: Frame) -> None:
        if len(self.frames) < MAX_FRAGMENTS:
            super().handle_cont(event)
        elif not self.close_sent:
            self.conn.fail(1009, f"message exceeds limit of {MAX_FRAGMENTS:,} fragments")
            self.handle_parser_exception()

    def data_received(self, data: bytes) -> None:
        for start in range(0, len(data), SLICE_BYTES):
            if not (self.transport.is_closing() or (self.close_sent and self.conn.eof_sent)):
                super().data_received(data[start : start + SLICE_BYTES])

    def handle_parser_exception(self) -> None:
        """What still comes is dropped. Closing on it would reset the connection, and the reason would be lost."""
        self.close_sent, self.read_paused = True, False
        self.queue.put_nowait({"type": "websocket.disconnect", "code": 1006})
        self.transport.write(b"".join(self.conn.data_to_send()))
        self.transport.resume_reading()
        with suppress(OSError, RuntimeError):  # the peer has gone, as each kind of loop says it
            self.transport.write_eof()
        self.close_timer = self.close_timer or self.loop.call_later(LINGER_SECONDS, self.transport.abort)

    def handle_ping(self) -> None:
        if self.writable.is_set() and not self.close_sent:
            super().handle_ping()
        else:
            self.conn.data_to_send()  # drops the pong, which would only pile up

    def on_task_complete(self, task: asyncio.Task[None]) -> None:
        super().on_task_complete(task)
        if self.transport.get_write_buffer_size():  # closing would wait for ever for it to be read
            self.transport.abort()

    def shutdown(self) -> None:
        if not self.transport.is_closing():
            super().shutdown()
        self.transport.abort()
