"""Connects to PostgreSQL, and names the cure when that fails."""

import re
from enum import StrEnum

from sqlalchemy import Connection, NullPool, create_engine
from sqlalchemy.exc import DBAPIError

from hustings.bot.core.refusals import SetupError
from hustings.bot.locales import Words
from hustings.storage.connection.link import Unavailable, cause_of
from hustings.storage.location import Server

OLDEST_SERVER = 14  # for idle_session_timeout
_DEFAULTS = {"connect_timeout": "3", "fallback_application_name": "hustings"}
_LOCK_CLASS = int.from_bytes(b"Hust")
_LOCK_KEY = "hashtext(coalesce(current_schema(), ''))"  # hosts in different schemas don't wait for each other
_LOCK_IS_HELD = f"""
    SELECT count(*) > 0 FROM pg_locks JOIN pg_database ON pg_database.oid = database
    WHERE locktype = 'advisory' AND classid = {_LOCK_CLASS} AND objid = {_LOCK_KEY}::oid
    AND granted AND datname = current_database()
"""


class Trouble(StrEnum):
    """Each has a finding and a cure in the doctor's catalogue."""

    NO_DRIVER = "postgres_no_driver"
    BAD_OPTION = "postgres_bad_option"
    UNREACHABLE = "postgres_unreachable"
    LOGIN = "postgres_login"
    NO_DATABASE = "postgres_no_database"
    TOO_OLD = "postgres_too_old"
    ENCODING = "postgres_encoding"
    REFUSED = "postgres_refused"


# libpq gives no code for a failure to connect.
_SIGNS = {
    Trouble.LOGIN: 'authentication failed|no password supplied|pg_hba|role ".*" (does not exist|is not permitted)',
    Trouble.NO_DATABASE: 'database ".*" does not exist',
    Trouble.BAD_OPTION: r"invalid connection option|invalid \w+ value|bad value for",
}


class ServerError(SetupError):
    def __init__(self, trouble: Trouble, server: Server, cause: str = "") -> None:
        self.trouble, self.cause = trouble, cause
        self.values = {"server": server.name, "cause": cause}
        words = Words()
        super().__init__(" ".join(words(f"{part}.{trouble}", **self.values) for part in ("finding", "cure")))


def connect_to(server: Server, patience: float | None = None) -> Connection:
    """It never connects again by itself, since a new session would not hold the old one's lock."""
    try:
        import psycopg

        from hustings.storage.connection.postgres_driver import open_session
    except ImportError:
        raise ServerError(Trouble.NO_DRIVER, server) from None
    try:
        session = open_session(server.url, _DEFAULTS | server.options | {"client_encoding": "UTF8"}, patience)
    except (psycopg.Error, TypeError, UnicodeError) as error:
        signs = (trouble for trouble, sign in _SIGNS.items() if re.search(sign, str(error)))
        trouble = next(signs, Trouble.UNREACHABLE) if isinstance(error, psycopg.Error) else Trouble.BAD_OPTION
        raise ServerError(trouble, server, cause_of(error).rpartition("failed: ")[2].removeprefix("FATAL: ")) from None
    unused = [session]

    def only_once() -> object:
        if not unused:
            raise Unavailable("the connection was lost")
        return unused.pop()

    engine = create_engine(
        "postgresql+psycopg://",
        creator=only_once,
        poolclass=NullPool,
        pool_reset_on_return=None,
        use_native_hstore=False,
        hide_parameters=True,
    )
    try:
        if (version := session.info.server_version // 10_000) < OLDEST_SERVER:
            raise ServerError(Trouble.TOO_OLD, server, str(version))
        if (encoding := session.info.parameter_status("server_encoding")) != "UTF8":
            raise ServerError(Trouble.ENCODING, server, str(encoding))
        connection = engine.connect()
        with connection.begin():
            connection.exec_driver_sql("SET extra_float_digits = 3")  # or a server's setting could round our times
    except BaseException as error:
        session.close()
        if isinstance(error, DBAPIError):
            raise failure(server, error) from None
        raise
    return connection


def failure(server: Server, error: DBAPIError) -> ServerError:
    return ServerError(
        Trouble.UNREACHABLE if error.connection_invalidated else Trouble.REFUSED, server, cause_of(error)
    )


def take_lock(connection: Connection) -> bool:
    """Until the session ends."""
    return bool(connection.exec_driver_sql(f"SELECT pg_try_advisory_lock({_LOCK_CLASS}, {_LOCK_KEY})").scalar())


def lock_is_held(connection: Connection) -> bool:
    return bool(connection.exec_driver_sql(_LOCK_IS_HELD).scalar())
