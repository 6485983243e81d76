"""A new SQLite database is copied, since running the migrations would be half the cost of a start."""

import sqlite3
from functools import cache

from sqlalchemy import create_engine

from hustings.storage.migrations.apply import upgrade


@cache
def migrated():
    database = sqlite3.connect(":memory:", check_same_thread=False)
    with create_engine("sqlite://", creator=lambda: database).begin() as connection:
        upgrade(connection)
    return database.serialize()


def copy_or_upgrade(connection):
    """In place of `upgrade`. A database that has any table gets the real one."""
    database = connection.connection.driver_connection
    if database.execute("SELECT 1 FROM sqlite_master").fetchone():
        return upgrade(connection)
    source = sqlite3.connect(":memory:")
    source.deserialize(migrated())
    database.execute("COMMIT")  # nothing can be copied into a transaction
    source.backup(database)
    database.execute("BEGIN")
    return source.close()
