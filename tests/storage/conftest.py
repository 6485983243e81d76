"""Each test that takes `database`, `store` or `stage` runs on SQLite and on PostgreSQL."""

import logging
import os
import sqlite3
from contextlib import aclosing, closing
from pathlib import Path

import pytest

from hustings.storage.connection import probe
from hustings.storage.location import server_at
from hustings.storage.store import open_store
from tests.storage.first_release import frozen, load_dump, printed
from tests.support.acp_agent import ScriptedAgent, asks
from tests.support.discord_people import CHANNEL, GUEST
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


@pytest.fixture
async def upgraded(clock, provider, tmp_path, database, unpaced, caplog):
    """Today's host, not yet started, on the first release's database at the moment that it stopped."""
    if isinstance(database.location, Path):
        load_dump("hustings.sql", database.location)
    else:
        load_dump("hustings.sql", tmp_path / "backup.db")
        printed("restore", tmp_path / "backup.db")
    clock.time = frozen("host.json")["stopped_at"]
    for name in ("alpha", "beta"):
        ScriptedAgent(name, default=f"Point {{n}} from {name}: start with one service.").configure(chats=["web:1"])
    ScriptedAgent("doer", [asks("make deploy"), "It is deployed."]).configure(chats=[CHANNEL], approvers=[GUEST["id"]])
    async with aclosing(Stage(clock, provider, tmp_path / "hustings.db", database.location)) as stage:
        stage.environment |= frozen("host.json")["settings"]
        yield stage
    assert [record.getMessage() for record in caplog.get_records("call") if record.levelno >= logging.ERROR] == []
