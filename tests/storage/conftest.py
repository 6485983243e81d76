"""Each test that takes `database`, `store` or `stage` runs on SQLite and on PostgreSQL."""

import os
import sqlite3
from contextlib import aclosing, closing

import pytest

from hustings.storage.connection import probe
from hustings.storage.location import server_at
from hustings.storage.store import open_store
from tests.support.postgres import running_postgres
from tests.support.stage import Stage


class SqliteDatabase:
    def __init__(self, path):
        self.location, self.url = path, f"sqlite:///{path}"

    def sql(self, statement):
        with closing(sqlite3.connect(self.location)) as connection, connection:
            connection.execute("PRAGMA foreign_keys=ON")
            return connection.execute(statement).fetchall()

    def contents(self):
        return {file.name: file.read_bytes() for file in self.location.parent.glob("*.db*") if file.suffix != ".lock"}


class PostgresDatabase:
    def __init__(self, server):
        self.server, self.name = server, server.new_database()
        self.url = server.url(self.name)
        self.location = server_at(self.url)

    def sql(self, statement):
        return self.server.sql(self.name, statement)

    def contents(self):
        """With each row's place and transaction, which any write would change."""
        tables = self.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
        return {name: self.sql(f"SELECT ctid, xmin, xmax, * FROM {name} ORDER BY ctid") for (name,) in tables}


@pytest.fixture(scope="session")
def postgres():
    with running_postgres() as server:
        yield server


@pytest.fixture
def new_database(request, tmp_path):
    on_the_server = []

    def make(kind):
        if kind == "postgres":
            on_the_server.append(PostgresDatabase(request.getfixturevalue("postgres")))
            return on_the_server[-1]
        folder = tmp_path / f"data-{len(list(tmp_path.glob('data-*')))}"
        folder.mkdir()
        return SqliteDatabase(folder / "hustings.db")

    yield make
    for database in on_the_server:  # far quicker now than once its files have reached the disk
        database.server.sql("postgres", f"DROP DATABASE {database.name} WITH (FORCE)")


@pytest.fixture(params=["sqlite", "postgres"])
def database(request, new_database):
    made = new_database(request.param)
    os.environ["HUSTINGS_DATABASE_URL"] = made.url
    return made


@pytest.fixture
async def store(database):
    async with open_store(database.location) as store:
        yield store


@pytest.fixture
async def stage(clock, provider, tmp_path, database, unpaced):
    async with aclosing(Stage(clock, provider, tmp_path / "hustings.db", database.location)) as stage:
        await stage.start()
        yield stage


@pytest.fixture
def quick_probes(monkeypatch):
    monkeypatch.setattr(probe, "PROBE_SECONDS", 0.05)
    monkeypatch.setattr(probe, "MENDING_SECONDS", 0.05)
