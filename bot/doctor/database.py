"""Checks that `serve` could use the database, without creating or migrating it."""

import asyncio
import os
from collections.abc import AsyncIterator, Iterator
from functools import partial
from pathlib import Path

from sqlalchemy.exc import DBAPIError

from hustings.bot.app.config.settings import Settings
from hustings.bot.core.refusals import SetupError
from hustings.bot.doctor.check import Check, known
from hustings.bot.engine.health_check import Finding, failed, ok, warning
from hustings.storage.connection.inspection import file_snapshot, is_in_use, server_snapshot
from hustings.storage.connection.link import cause_of
from hustings.storage.connection.postgres import ServerError, Trouble, lock_is_held
from hustings.storage.connection.schema import Schema, schema_of
from hustings.storage.location import Location, Server

PATIENCE_SECONDS = 5
_MAY_CREATE = """
    SELECT has_schema_privilege(current_schema(), 'CREATE') AND current_setting('default_transaction_read_only') = 'off'
    AND NOT pg_is_in_recovery()
"""


def database_checks(settings: Settings) -> Iterator[Check]:
    if settings.database is None:
        yield known("database", warning("database_in_memory"))
    elif isinstance(settings.database, Server):
        yield Check("database", partial(_check_server, settings.database))
    else:
        path = settings.database.absolute()
        try:
            finding = _look_at(path)
        except (OSError, DBAPIError, SetupError) as error:
            finding = failed("database_unreadable", path=path, cause=cause_of(error))
        yield known("database", finding)


async def _check_server(server: Server) -> AsyncIterator[Finding]:
    try:
        yield await asyncio.to_thread(_ask, server)
    except ServerError as error:
        yield failed(error.trouble, **error.values)


def _ask(server: Server) -> Finding:
    with server_snapshot(server, PATIENCE_SECONDS) as connection:
        if not connection.exec_driver_sql(_MAY_CREATE).scalar():
            raise ServerError(Trouble.REFUSED, server, "CREATE TABLE")
        schema = schema_of(connection)
        if schema is Schema.EMPTY:
            return ok("postgres_empty", server=server)
        return _finding_for(schema, server, in_use=lock_is_held(connection))


def _look_at(path: Path) -> Finding:
    folder = next(parent for parent in path.parents if parent.exists()) if path.parents else path
    if not folder.is_dir() or (path.exists() and not path.is_file()):
        return failed("database_no_place", path=path)
    # SQLite and the lock keep files of their own beside it.
    for needed in (folder, *(Path(f"{path}{suffix}") for suffix in ("", ".lock", "-wal", "-shm"))):
        if needed.exists() and not os.access(needed, os.R_OK | os.W_OK):
            return failed("database_unwritable", path=needed)
    if not path.exists():
        return ok("database_empty", path=path)
    with file_snapshot(path) as connection:
        schema = schema_of(connection)
    return _finding_for(schema, path, in_use=is_in_use(path))


def _finding_for(schema: Schema, location: Location, *, in_use: bool) -> Finding:
    key = f"database_{schema.name.lower()}"
    if schema in (Schema.FOREIGN, Schema.NEWER):
        return failed(key, path=location)
    return ok("database_in_use" if in_use else key, path=location)
