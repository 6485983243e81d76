"""A PostgreSQL session that each end gives up on when the other goes silent."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, cast

from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError

from hustings.storage.connection.postgres import connect_to, failure
from hustings.storage.location import Server

if TYPE_CHECKING:
    from hustings.storage.connection.postgres_driver import Session

SILENCE_SECONDS = 6  # a host is heard from every 2


def open_watched(server: Server) -> Connection:
    """The server ends a session that goes silent, even if its machine still answers, and so frees the lock."""
    silence = SILENCE_SECONDS * 1000
    connection = connect_to(server, SILENCE_SECONDS)
    try:
        with connection.begin():
            connection.exec_driver_sql(f"""
                SET idle_session_timeout = {silence}; SET idle_in_transaction_session_timeout = {silence};
                SET tcp_user_timeout = {silence}; SET statement_timeout = {silence - 1000};
                SET default_transaction_isolation = 'read committed';
                SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'
            """)
    except DBAPIError as error:
        connection.close()
        raise failure(server, error) from None
    return connection


@contextmanager
def without_time_limits(connection: Connection) -> Iterator[None]:
    """Building an index may take minutes."""
    session = session_of(connection)
    connection.exec_driver_sql("SET LOCAL statement_timeout = 0")
    session.patience = None
    yield
    session.patience = SILENCE_SECONDS


def session_of(connection: Connection) -> "Session":
    return cast("Session", connection.connection.driver_connection)
