"""What the writer needs of a database that can fail and come back."""

from collections.abc import Callable
from typing import Protocol

from sqlalchemy import Connection
from sqlalchemy.exc import DataError, DBAPIError, IntegrityError


class Unavailable(Exception):
    """Nothing can be read or written until the link is mended. The message says why."""


class Superseded(Exception):
    """The database no longer holds what this host remembers, so this link never writes again."""


class Link(Protocol):
    def check(self) -> None:
        """Raises Unavailable. It never waits, so the loop may call it."""

    def commit(self, work: Callable[[Connection], None]) -> None:
        """In one transaction. The work may be run again, if its first run was not committed."""

    def mend(self) -> None:
        """Raises Unavailable or Superseded."""

    def hurry(self) -> None:
        """From the loop: give up on the database sooner, even in the commit under way."""


def is_outage(error: Exception) -> bool:
    """A fault of the database, and not of what it was asked to store."""
    if isinstance(error, Unavailable | Superseded):
        return True
    if not isinstance(error, DBAPIError) or isinstance(error, IntegrityError | DataError):
        return False
    return getattr(error.orig, "sqlstate", None) != "54000"  # a value too long for PostgreSQL to index


def is_hold_up(error: Exception) -> bool:
    """It waited in vain, as behind another program's lock. Each job alone would wait as long again."""
    cause = getattr(error, "orig", None)
    return getattr(cause, "sqlite_errorname", None) == "SQLITE_BUSY" or getattr(cause, "sqlstate", None) == "57014"


def cause_of(error: BaseException) -> str:
    """The first line alone, since PostgreSQL's further ones may quote what was to be stored."""
    if isinstance(error, OSError) and error.strerror:
        return error.strerror
    text = str(error.orig if isinstance(error, DBAPIError) else error)
    return " ".join(text.partition("\n")[0].split()).rstrip(".")
