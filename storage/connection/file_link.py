"""The host's link to an SQLite file. SQLite would go on writing to one that has been deleted, so this looks first."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError

from hustings.storage.connection.link import Superseded, Unavailable
from hustings.storage.connection.sqlite import connect

SETTLED_SECONDS = 2  # a file that was written more lately may be half copied


class FileLink:
    def __init__(self, connection: Connection, path: Path | None) -> None:
        self._connection = connection
        self._files = [path.absolute(), Path(f"{path.resolve()}-wal")] if path else []
        self._opened = self._identities()

    def check(self) -> None:
        if self._identities() != self._opened:
            raise Unavailable(f"{self._files[0]} or its -wal file was moved, deleted or replaced")

    def commit(self, work: Callable[[Connection], None]) -> None:
        with self._connection.begin():
            work(self._connection)

    def mend(self) -> None:
        self.empty_a_stray_log()
        with suppress(OSError):
            if self._identities() != self._opened and self._has_settled():
                raise Superseded(f"{self._files[0]} or its -wal file was replaced")
        self.check()

    def hurry(self) -> None:
        """A disk can't be given up on."""

    def empty_a_stray_log(self) -> None:
        """So that a file that was moved is whole, and our log is never applied to another in its place."""
        if self._identities() != self._opened:
            with suppress(DBAPIError), self._connection.begin():
                self._connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").close()

    def _has_settled(self) -> bool:
        status = self._files[0].stat()
        return status.st_size > 0 and abs(time.time() - status.st_mtime) > SETTLED_SECONDS

    def _identities(self) -> list[int] | None:
        try:
            return [file.stat().st_ino for file in self._files]
        except OSError:
            return None


@contextmanager
def file_link(path: Path | None) -> Iterator[FileLink]:
    with connect(path) as connection:
        link = FileLink(connection, path)
        try:
            yield link
        finally:
            link.empty_a_stray_log()
