"""Runs the application under uvicorn, as a task on our own loop."""

import asyncio
import os
import secrets
import socket
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from functools import partial

import uvicorn
from starlette.types import ASGIApp

from hustings.adapters.http.access import HttpSetup
from hustings.adapters.http.server.acceptor import Acceptor
from hustings.adapters.http.server.connection import SWEEP_SECONDS, BoundedConnection
from hustings.adapters.http.websocket.transport import BoundedWebSocket
from hustings.bot.core.refusals import SetupError
from hustings.bot.engine.players.json_limits import MAX_BODY_BYTES

BACKLOG = 4096
SHUTDOWN_SECONDS = 2
INSTANCE_HEADER = "Hustings-Instance"  # new at each start, so that `doctor` can tell which host a URL reaches


def listen(setup: HttpSetup) -> socket.socket:
    """Bound before anything else starts, so that a port in use costs nothing."""
    family = socket.AF_INET6 if ":" in setup.host else socket.AF_INET
    try:
        listener = socket.create_server((setup.host, setup.port), family=family, backlog=BACKLOG)
    except (OSError, TypeError, UnicodeError) as error:
        number = getattr(error, "errno", None) or 0
        cause = os.strerror(number) if number > 0 else "No such address"
        raise SetupError(
            f"Can't listen on {setup.host}, port {setup.port}. {cause}. "
            "Choose another with --host and --port, or HUSTINGS_HOST and HUSTINGS_PORT."
        ) from None
    # Connections inherit this. Without it, an answer's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


class HttpServer(uvicorn.Server):
    def __init__(self, app: ASGIApp, setup: HttpSetup) -> None:
        config = uvicorn.Config(
            app,
            log_config=None,
            access_log=False,  # a path may hold an invite
            server_header=False,
            headers=[(INSTANCE_HEADER, secrets.token_hex(8))],
            lifespan="off",
            http=BoundedConnection,
            ws=BoundedWebSocket,
            ws_max_size=MAX_BODY_BYTES,
            ws_per_message_deflate=False,
            ws_ping_interval=None,  # the protocol has a ping of its own
            backlog=BACKLOG,
            proxy_headers=bool(setup.trusted_proxies),
            forwarded_allow_ips=list(setup.trusted_proxies),
            timeout_graceful_shutdown=SHUTDOWN_SECONDS,
        )
        super().__init__(config)
        self._swept_at = time.monotonic()
        connect = partial(BoundedConnection, config, self.server_state, {})
        self._acceptor = Acceptor(connect, self.server_state.connections)

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup([listener for listener in sockets or () if not self._acceptor.open(listener)])

    async def on_tick(self, counter: int) -> bool:
        if time.monotonic() - self._swept_at >= SWEEP_SECONDS:
            self._swept_at = time.monotonic()
            self.sweep()
        return await super().on_tick(counter)

    def sweep(self) -> None:
        for connection in list(self.server_state.connections):
            if isinstance(connection, BoundedConnection):  # a WebSocket has a heartbeat of its own
                connection.sweep()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        await self._acceptor.aclose()
        await super().shutdown(sockets)

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield  # they belong to whoever owns the loop

    @asynccontextmanager
    async def serving(self, listener: socket.socket) -> AsyncIterator[None]:
        task = asyncio.create_task(self.serve([listener]))
        try:
            yield
        finally:
            self.should_exit = True
            await task
