"""Uvicorn's WebSocket, with a bound on what a peer that never reads, or never finishes a message, can cost."""

import asyncio
from collections.abc import Callable
from typing import Any

from uvicorn.protocols.utils import ClientDisconnected
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.frames import Frame
from websockets.http11 import Request
from websockets.protocol import State

EXTENSION = "hustings.socket"  # in the scope, where the application finds this
LOOSE_FRAGMENTS = 1024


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
        if self.transport.is_closing():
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
        if len(self.frames) > LOOSE_FRAGMENTS:  # empty ones never reach the limit on size
            self.frames = [b"".join(self.frames)]
        super().handle_cont(event)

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
