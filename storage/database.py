"""Opens the database: takes its lock, makes commits durable and brings the schema up to date."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from sqlite3 import Connection as SqliteConnection

from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from filelock import FileLock, Timeout
from sqlalchemy import URL, Connection, create_engine, event, inspect
from sqlalchemy.exc import DBAPIError

from hustings.bot.core.refusals import SetupError


@contextmanager
def connect(path: Path | None) -> Iterator[Connection]:
    """With no path, the database is in memory."""
    with ExitStack() as stack:
        try:
            if path:
                path.parent.mkdir(parents=True, exist_ok=True)
                stack.enter_context(FileLock(f"{path}.lock", timeout=0))
            url = URL.create("sqlite", database=str(path) if path else ":memory:")
            engine = create_engine(url, connect_args={"check_same_thread": False}, hide_parameters=True)
            stack.callback(engine.dispose)
            event.listen(engine, "connect", _configure)
            event.listen(engine, "begin", lambda connection: connection.exec_driver_sql("BEGIN"))
            connection = stack.enter_context(engine.connect())
            _migrate(connection, path)
        except Timeout:
            raise SetupError(f"Another Hustings is using {path}. Stop it, or choose another database.") from None
        except (OSError, DBAPIError) as error:
            cause = error.orig if isinstance(error, DBAPIError) else error.strerror
            raise SetupError(
                f"The database {path} can't be opened: {cause}. "
                "Choose a Hustings database, or a new file in a folder that you can write to."
            ) from None
        yield connection


def _configure(connection: SqliteConnection, _record: object) -> None:
    # The driver's own transactions leave out DDL, so a kill could leave half a migration.
    connection.isolation_level = None
    tables = {name for (name,) in connection.execute("SELECT name FROM sqlite_master")}
    if (
        not tables or {"alembic_version", "cursors"} <= tables
    ):  # this writes, and another program's file must not change
        connection.execute("PRAGMA journal_mode=WAL")
    connection.execute("PRAGMA synchronous=FULL")
    connection.execute("PRAGMA foreign_keys=ON")


def _migrate(connection: Connection, path: Path | None) -> None:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).parent / "migrations").replace("%", "%%"))
    known = {script.revision for script in ScriptDirectory.from_config(config).walk_revisions()}
    with connection.begin():
        current = MigrationContext.configure(connection).get_current_revision()
        if current not in known and inspect(connection).get_table_names():
            raise SetupError(
                f"{path} was written by a newer Hustings or by another program. Upgrade, or choose another database."
            )
        command.upgrade(config, "head")
