"""Connections to Telegram, each lent to one call at a time.

httpx's own pool gives all the calls that arrive together the same idle connection. One gets it and the rest try
again, so in a rush some wait for seconds, and long after the pace has counted them.
"""

import asyncio
from collections.abc import Callable
from typing import Any

from telegram.request import BaseRequest

MOST_CONNECTIONS = 256


class Connections(BaseRequest):
    def __init__(self, connect: Callable[[], BaseRequest]) -> None:
        self._connect = connect
        self._all = [connect()]
        self._idle = self._all.copy()
        self._room = asyncio.Semaphore(MOST_CONNECTIONS)

    @property
    def read_timeout(self) -> float | None:
        return self._all[0].read_timeout

    async def initialize(self) -> None:
        for connection in self._all:
            await connection.initialize()

    async def shutdown(self) -> None:
        for connection in self._all:
            await connection.shutdown()

    async def do_request(self, *arguments: Any, **options: Any) -> tuple[int, bytes]:
        async with self._room:
            if not self._idle:
                self._all.append(self._connect())
                self._idle.append(self._all[-1])
            connection = self._idle.pop()
            try:
                return await connection.do_request(*arguments, **options)
            finally:
                self._idle.append(connection)
