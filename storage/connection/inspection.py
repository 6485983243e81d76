"""Looks at a database from outside: it creates nothing, changes nothing and holds no lock."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout
from sqlalchemy import Connection, NullPool, create_engine
from sqlalchemy.exc import DBAPIError

from hustings.bot.core.refusals import SetupError
from hustings.storage.connection.link import cause_of
from hustings.storage.connection.postgres import connect_to, failure
from hustings.storage.connection.schema import Schema, require_usable, schema_of
from hustings.storage.location import Location, Server

_CURE = "Name a Hustings database with --db FILE, or set HUSTINGS_DATABASE_URL as the host has it."


def is_in_use(path: Path) -> bool:
    lock = Path(f"{path}.lock")
    if not lock.exists():
        return False
    try:
        with FileLock(lock, timeout=0):
            return False
    except Timeout:
        return True


@contextmanager
def reading(location: Location) -> Iterator[Connection]:
    """A database that this version can read, as it is at one moment. Every fault is a SetupError."""
    with server_snapshot(location) if isinstance(location, Server) else _explained(location) as connection:
        if (schema := schema_of(connection)) is Schema.EMPTY:
            raise SetupError(f"{location} is not a Hustings database: it is empty. {_CURE}")
        require_usable(schema, location)
        yield connection


@contextmanager
def server_snapshot(server: Server, patience: float | None = None) -> Iterator[Connection]:
    try:
        with connect_to(server, patience) as connection:
            connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            yield connection
    except DBAPIError as error:
        raise failure(server, error) from None


@contextmanager
def file_snapshot(path: Path) -> Iterator[Connection]:
    """Raises OSError or DBAPIError."""
    before = path.stat()
    # With no log beside it nobody has it open, and SQLite would leave one behind, which the host might not own.
    at_rest = not Path(f"{path.resolve()}-wal").exists()
    uri = f"{path.resolve().as_uri()}?mode=ro&immutable={at_rest:d}"
    engine = create_engine("sqlite://", creator=lambda: sqlite3.connect(uri, uri=True), poolclass=NullPool)
    with engine.connect() as connection:
        connection.exec_driver_sql("BEGIN")
        yield connection
    if at_rest and path.stat().st_mtime_ns != before.st_mtime_ns:
        raise SetupError(f"{path} changed while it was being read. Run the command again.")


@contextmanager
def _explained(path: Path) -> Iterator[Connection]:
    try:
        if path.exists() and not path.is_file():
            raise SetupError(f"{path} is not a file. {_CURE}")
        with file_snapshot(path) as connection:
            yield connection
    except FileNotFoundError:
        raise SetupError(
            f"There is no database at {path}. `hustings serve` makes one, and so does a match with --db FILE. {_CURE}"
        ) from None
    except (OSError, DBAPIError) as error:
        raise SetupError(f"The database {path} can't be read: {cause_of(error)}. {_CURE}") from None
