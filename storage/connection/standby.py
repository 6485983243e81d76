"""Waits for the lock of a PostgreSQL database to come free."""

import asyncio
import logging
from contextlib import closing

from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError

from hustings.storage.connection.postgres import ServerError, connect_to, lock_is_held
from hustings.storage.location import Server

log = logging.getLogger(__name__)

LOOK_SECONDS = 0.5
PATIENCE_SECONDS = 3


class _Lookout:
    def __init__(self, server: Server) -> None:
        self._server = server
        self._connection: Connection | None = None
        self._has_complained = False

    def sees_it_free(self) -> bool:
        try:
            self._connection = self._connection or connect_to(self._server, PATIENCE_SECONDS)
            with self._connection.begin():
                held = lock_is_held(self._connection)
        except ServerError as error:
            if not self._has_complained:
                log.warning("%s This host goes on waiting.", error)
            self._has_complained = True
            return False
        except DBAPIError:
            self.close()
            return False
        self._has_complained = False
        return not held

    def close(self) -> None:
        connection, self._connection = self._connection, None
        if connection:
            connection.close()


async def wait_for_lock(server: Server, unless: asyncio.Future[int]) -> None:
    """It takes nothing, so another standby may yet be first."""
    with closing(_Lookout(server)) as lookout:
        while True:
            await asyncio.wait([unless], timeout=LOOK_SECONDS)
            if unless.done() or await asyncio.to_thread(lookout.sees_it_free):
                return
