"""The host's link to PostgreSQL: one session, which holds the lock and does all the writing.

Invariants:
- A session that has lost the lock has ended, so it can't write.
- The fact `epoch` is a stamp that each host makes anew when it takes over, and moves on in every commit that writes.
- A new session reads it once it has the lock, when all earlier commits are settled. The stamp then tells whether a
  commit that got no answer was made, whether another host has been here, and whether the database has been set back.
"""

import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError

from hustings.bot.core.refusals import SetupError
from hustings.storage.connection.link import Superseded, Unavailable, cause_of
from hustings.storage.connection.postgres import ServerError, failure, take_lock
from hustings.storage.connection.schema import require_usable, schema_of
from hustings.storage.connection.silence import open_watched, session_of, without_time_limits
from hustings.storage.location import Server
from hustings.storage.migrations.apply import upgrade
from hustings.storage.records.metadata import put_fact, read_fact

CLOSING_SECONDS = 2
SETTLING_SECONDS = 1  # for the server to notice that a session has ended

_EPOCH = "epoch"
_NOT_OURS = "another host has used the database, or it was set back"
_STAMP = f"""
    WITH moved AS (
        UPDATE facts SET value = %(next)s
        WHERE name = '{_EPOCH}' AND value = %(last)s AND pg_current_xact_id_if_assigned() IS NOT NULL RETURNING value
    ) SELECT coalesce((SELECT value FROM moved), (SELECT value FROM facts WHERE name = '{_EPOCH}'))
"""


class Taken(SetupError):
    """Another host holds the lock."""


class ServerLink:
    def __init__(self, server: Server, connection: Connection, stamp: str) -> None:
        self._server = server
        self._connection: Connection | None = connection
        self._stamp = stamp
        self._unanswered: str | None = None  # the stamp of a commit that may or may not have been made
        self._cause = ""
        self._session = session_of(connection)
        self._is_hurried = False

    def check(self) -> None:
        if self._connection is None:
            raise Unavailable(self._cause)

    def commit(self, work: Callable[[Connection], None]) -> None:
        self.check()
        try:
            self._commit(work)
        except Unavailable:
            if self._is_hurried:
                raise
            if (stamp := self._reconnect_soon()) == self._unanswered:
                self._stamp = stamp
            else:
                self._require_ours(stamp)
                self._commit(work)

    def mend(self) -> None:
        if self._connection is None and not self._is_hurried:
            self._require_ours(self._reconnect())

    def hurry(self) -> None:
        self._is_hurried, self._session.patience = True, CLOSING_SECONDS

    def close(self, cause: str = "the host is closing") -> None:
        connection, self._connection, self._cause = self._connection, None, cause
        if connection:
            with suppress(DBAPIError):
                connection.close()

    def _commit(self, work: Callable[[Connection], None]) -> None:
        connection = self._connection
        assert connection
        stamps = {"last": self._stamp, "next": _new_stamp()}
        self._unanswered = None
        try:
            with connection.begin():
                work(connection)
                stamp = str(connection.exec_driver_sql(_STAMP, stamps).scalar())
                if stamp not in stamps.values():
                    raise Superseded(_NOT_OURS)
                self._unanswered = stamps["next"]
        except DBAPIError as error:
            if not connection.invalidated:
                raise
            self.close(cause_of(error))
            raise Unavailable(self._cause) from None
        self._stamp = stamp

    def _require_ours(self, stamp: str) -> None:
        if stamp != self._stamp:
            late = stamp == self._unanswered
            self.close("a commit that was reported as failed had been made" if late else _NOT_OURS)
            raise Superseded(self._cause)

    def _reconnect_soon(self) -> str:
        until = time.monotonic() + SETTLING_SECONDS
        while True:
            try:
                return self._reconnect()
            except Unavailable:
                if time.monotonic() > until:
                    raise
                time.sleep(0.1)

    def _reconnect(self) -> str:
        """Gives the stamp. Unless it is another's, the link is open again."""
        connection = None
        try:
            connection = open_watched(self._server)
            with connection.begin():
                if (stamp := str(read_fact(connection, _EPOCH))) not in (self._stamp, self._unanswered):
                    return stamp
                if not take_lock(connection):
                    raise Unavailable("the server has yet to end the old connection")
                stamp = str(read_fact(connection, _EPOCH))
            self._connection, self._session = connection, session_of(connection)
            return stamp
        except (ServerError, DBAPIError, Unavailable) as error:
            self._cause = error.cause if isinstance(error, ServerError) else cause_of(error)
            raise Unavailable(self._cause) from None
        finally:
            if connection and connection is not self._connection:
                connection.close()


@contextmanager
def server_link(server: Server, fill: Callable[[Connection], None] | None = None) -> Iterator[ServerLink]:
    """Raises Taken. `fill` runs under the lock and before the migrations, and is committed with them."""
    with open_watched(server) as connection:
        try:
            with connection.begin(), without_time_limits(connection):
                locked = take_lock(connection)
                require_usable(schema_of(connection), server)  # a standby that could never take over says so now
                if not locked:
                    raise Taken(f"Another Hustings is using {server}. Stop it, or choose another database.")
                if fill:
                    fill(connection)
                upgrade(connection)
                put_fact(connection, _EPOCH, stamp := _new_stamp())
        except DBAPIError as error:
            raise failure(server, error) from None
        link = ServerLink(server, connection, stamp)
        try:
            yield link
        finally:
            link.close()


def _new_stamp() -> str:
    return secrets.token_hex(8)
