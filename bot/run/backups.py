"""`hustings backup` and `restore`."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from hustings.bot.app.database_flag import locate
from hustings.bot.core.refusals import SetupError
from hustings.storage import backup
from hustings.storage.archive import open_archive
from hustings.storage.location import names_a_server


def back_up(written: str | None, file: Path) -> None:
    database = locate(written)
    with _copying(file):
        backup.back_up(database, file)
    print(f"Backed up {database} to {file}, with {_matches_in(file)}. It holds secrets, so keep it private.")


def restore(file: Path, written: str | None) -> None:
    database = locate(written)
    with _copying(file):
        backup.restore(file, database)
    print(f"Restored {file} to {database}, with {_matches_in(file)}.")


def _matches_in(file: Path) -> str:
    with open_archive(file) as archive:
        count = archive.count()
    return "1 match" if count == 1 else f"{count:,} matches"


@contextmanager
def _copying(file: Path) -> Iterator[None]:
    """SIGTERM then unwinds as Ctrl-C does, and the draft is removed."""
    if names_a_server(str(file)):
        raise SetupError("FILE is the backup, an SQLite file. Name the server with --db or HUSTINGS_DATABASE_URL.")
    usual = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, usual)
