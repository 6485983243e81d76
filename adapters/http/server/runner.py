"""Runs the application under uvicorn, as a task on our own loop."""

import asyncio
import os
import secrets
import socket
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from functools import partial
from typing import Any

import uvicorn
from starlette.types import ASGIApp

from hustings.adapters.http.access import HttpSetup
from hustings.adapters.http.server.acceptor import BACKLOG, Acceptor
from hustings.adapters.http.server.connection import PATIENCE_SECONDS, SWEEP_SECONDS, BoundedConnection, ReportAnswers
from hustings.adapters.http.websocket.transport import BoundedWebSocket
from hustings.bot.core.refusals import SetupError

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


class _Uvicorn(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield  # they belong to whoever owns the loop, and no option says so


class HttpServer:
    def __init__(self, app: ASGIApp, setup: HttpSetup) -> None:
        self.connections: set[BoundedConnection | BoundedWebSocket] = set()
        self.tasks: set[asyncio.Task[Any]] = set()
        self._config = uvicorn.Config(
            ReportAnswers(app),
            log_config=None,
            access_log=False,  # a path may hold an invite
            server_header=False,
            headers=[(INSTANCE_HEADER, secrets.token_hex(8))],
            lifespan="off",
            http="httptools",
            ws="none",
            proxy_headers=bool(setup.trusted_proxies),
            forwarded_allow_ips=list(setup.trusted_proxies),
            timeout_keep_alive=3 * PATIENCE_SECONDS,  # the sweep comes first, and tells a slow peer why
            timeout_graceful_shutdown=SHUTDOWN_SECONDS,
        )
        self._config.load()
        self._uvicorn = _Uvicorn(self._config)

    def new_http(self, state: dict[str, Any]) -> asyncio.Protocol:
        """Made as uvicorn makes any class that is given as its `http` option."""
        make: Any = self._config.http_protocol_class
        protocol: asyncio.Protocol = make(config=self._config, server_state=self._uvicorn.server_state, app_state=state)
        return protocol

    def new_websocket(self) -> asyncio.Protocol:
        return BoundedWebSocket(self._config.loaded_app, self.connections, self.tasks)

    def sweep(self) -> None:
        for connection in list(self.connections):
            if isinstance(connection, BoundedConnection):  # a WebSocket has a heartbeat of its own
                connection.sweep()

    async def keep_sweeping(self) -> None:
        while True:
            await asyncio.sleep(SWEEP_SECONDS)
            self.sweep()

    @asynccontextmanager
    async def serving(self, listener: socket.socket) -> AsyncIterator[None]:
        """The listener is closed at the end."""
        acceptor = Acceptor(partial(BoundedConnection, self), self.connections)
        running, sweeping = asyncio.create_task(self._uvicorn.serve([])), asyncio.create_task(self.keep_sweeping())
        try:
            await acceptor.open(listener)
            yield
        finally:
            sweeping.cancel()
            await acceptor.aclose()
            await asyncio.sleep(0)  # for sockets that have their own goodbye to say
            for connection in list(self.connections):
                connection.shutdown()
            self._uvicorn.should_exit = True
            await running
            for task in self.tasks:
                task.cancel()
            await asyncio.gather(sweeping, *self.tasks, return_exceptions=True)
