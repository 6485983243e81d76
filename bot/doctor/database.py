"""Checks that `serve` could use the database, without creating or migrating it."""

import os
import sqlite3
from collections.abc import Iterator
from pathlib import Path

from hustings.bot.doctor.check import Check, known
from hustings.bot.engine.findings import Finding, failed, ok, warning
from hustings.bot.settings import Settings
from hustings.storage.inspection import Schema, is_in_use, schema_of


def database_checks(settings: Settings) -> Iterator[Check]:
    if settings.database is None:
        yield known("database", warning("database_in_memory"))
        return
    path = settings.database.absolute()
    try:
        finding = _look_at(path)
    except OSError as error:
        finding = failed("database_unreadable", path=path, cause=error.strerror or error)
    except sqlite3.Error as error:
        finding = failed("database_unreadable", path=path, cause=error)
    yield known("database", finding)


def _look_at(path: Path) -> Finding:
    folder = next(parent for parent in path.parents if parent.exists()) if path.parents else path
    if not folder.is_dir() or (path.exists() and not path.is_file()):
        return failed("database_no_place", path=path)
    # SQLite and the lock keep files of their own beside it.
    for needed in (folder, *(Path(f"{path}{suffix}") for suffix in ("", ".lock", "-wal", "-shm"))):
        if needed.exists() and not os.access(needed, os.R_OK | os.W_OK):
            return failed("database_unwritable", path=needed)
    match schema := schema_of(path) if path.exists() else Schema.EMPTY:
        case Schema.FOREIGN:
            return failed("database_foreign", path=path)
        case Schema.NEWER:
            return failed("database_newer", path=path)
        case Schema.EMPTY | Schema.OLDER | Schema.CURRENT:
            return ok("database_in_use" if is_in_use(path) else f"database_{schema.name.lower()}", path=path)
