"""The database: its schema, its lock, and what a commit promises."""

import asyncio
import sqlite3
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy.exc import IntegrityError
from sqlmodel import SQLModel

from hustings.bot.core.refusals import SetupError
from hustings.storage.database import connect
from hustings.storage.store import open_store
from tests.support.table import Table


def query(path, sql):
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("PRAGMA foreign_keys=ON")
        return connection.execute(sql).fetchall()


def test_the_migrations_make_the_tables_and_commits_are_synced(tmp_path):
    with connect(tmp_path / "new folder %s?" / "策略.db") as connection:
        assert compare_metadata(MigrationContext.configure(connection), SQLModel.metadata) == []
        pragmas = [connection.exec_driver_sql(f"PRAGMA {name}").scalar() for name in ("journal_mode", "synchronous")]
        assert pragmas == ["wal", 2]


def test_one_host_a_database(tmp_path):
    with connect(tmp_path / "a.db"), pytest.raises(SetupError, match="Another Hustings"), connect(tmp_path / "a.db"):
        pass


def test_a_newer_database_is_refused_untouched(tmp_path):
    path = tmp_path / "a.db"
    with connect(path):
        pass
    query(path, "UPDATE alembic_version SET version_num = '999'")
    before = path.read_bytes()
    with pytest.raises(SetupError, match="newer Hustings"), connect(path):
        pass
    assert path.read_bytes() == before


def test_a_file_that_is_no_database_is_refused_untouched(tmp_path):
    (tmp_path / "notes.txt").write_text("My notes. " * 100)
    with pytest.raises(SetupError, match="not a database"), connect(tmp_path / "notes.txt"):
        pass
    assert (tmp_path / "notes.txt").read_text() == "My notes. " * 100


def test_another_programs_database_is_refused_untouched(tmp_path):
    query(tmp_path / "shop.db", "CREATE TABLE orders (id INTEGER)")
    before = (tmp_path / "shop.db").read_bytes()
    with pytest.raises(SetupError, match="another program"), connect(tmp_path / "shop.db"):
        pass
    assert (tmp_path / "shop.db").read_bytes() == before


async def test_one_bad_append_fails_alone_and_whole():
    first, second = Table(id="debate-1"), Table(id="debate-2")
    async with open_store(None) as store:
        await store.log.append(first.state, 1, first.log)
        stored = list(first.log)
        clash = store.log.append(first.state, len(stored), first.speak())
        results = await asyncio.gather(clash, store.log.append(second.state, 1, second.log), return_exceptions=True)
        assert [type(result) for result in results] == [IntegrityError, type(None)]
        assert (await store.log.load("debate-1")).events == stored
        assert (await store.log.load("debate-2")).events == second.log


async def test_a_match_can_be_erased_whole_and_its_spend_stays(stage):
    await stage.finished(rounds=1)
    await stage.api.create(con="bot")
    await stage.stop()
    query(stage.database, "DELETE FROM matches")
    counts = [query(stage.database, f"SELECT count(*) FROM {table}")[0][0] for table in ("events", "keys", "calls")]
    assert counts == [0, 0, 5]


async def test_keys_invites_and_uuids_are_never_stored_as_they_are(stage):
    invite = (await stage.api.create(con="bot"))["invites"]["con"]
    bot = await stage.api.join(invite, bot_uuid="a-uuid-that-is-long-enough")
    await stage.stop()
    stored = b"".join(path.read_bytes() for path in stage.database.parent.glob("hustings.db*"))
    assert bot.debate_id.encode() in stored
    assert not any(secret.encode() in stored for secret in (invite, bot.joined["debate_key"], "a-uuid-that"))
