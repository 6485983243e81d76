"""`hustings backup` and `restore`."""

import asyncio
import json
import os
import shutil
import stat
from pathlib import Path

import pytest

from hustings.storage import backup
from hustings.storage.connection.inspection import reading
from tests.storage.test_versions import FIRST_RELEASE
from tests.support.clock import until
from tests.support.commands import hustings
from tests.support.process import HUSTINGS, needs, run
from tests.support.rest import SPEECH


def rows_of(file):
    with reading(Path(file)) as connection:
        rows = connection.exec_driver_sql
        tables = rows("SELECT name FROM sqlite_master WHERE type = 'table'").scalars().all()
        return {table: {tuple(row) for row in rows(f"SELECT * FROM {table}") if row[0] != "epoch"} for table in tables}


@pytest.mark.parametrize("restored_to", ["sqlite", "postgres"])
async def test_matches_go_on_from_a_backup_taken_while_they_ran(stage, database, new_database, restored_to):
    pairs = [await stage.api.two_bots(total_rounds=3) for _ in range(4)]
    (pro, _), busy = pairs[0], [bot for pair in pairs[1:] for bot in pair]
    assert (await pro.speak(f"Before the backup. {SPEECH}")).status == 200
    playing = asyncio.gather(*(bot.play() for bot in busy))
    await until(lambda: len(stage.host.live) < 4 or stage.host.live[busy[0].debate_id].state.speeches)
    await asyncio.to_thread(backup.back_up, database.location, Path("copy.db"))
    await playing
    assert stat.S_IMODE(Path("copy.db").stat().st_mode) == 0o600

    target = new_database(restored_to)
    assert "with 4 matches" in hustings("restore", "copy.db", "--db", target.url).stdout
    stage.location = target.location
    await stage.restart()
    assert len((await pro.poll())["debate_log"]) == 1
    endings = await asyncio.gather(*(bot.play() for pair in pairs for bot in pair))
    assert [len(ending["debate_log"]) for ending in endings] == [6] * 8
    assert [match["status"] for match in json.loads(hustings("list", "--json", "--db", target.url).stdout)] == [
        "completed"
    ] * 4


def test_every_row_survives_the_way_there_and_back(database):
    newest = max(FIRST_RELEASE.parent.glob("revision-*.sqlite3"), key=lambda file: int(file.stem.partition("-")[2]))
    assert hustings("restore", newest).exit_code == 0
    assert f"with {len(rows_of(newest)['matches'])} matches" in hustings("backup", "备份 1.db").stdout
    assert rows_of("备份 1.db") == rows_of(newest)
    for command in (["list", "--json"], ["export", "debate-v"], ["standings", "--json"]):
        assert hustings(*command).stdout == hustings(*command, "--db", newest).stdout != ""


def test_nothing_is_overwritten(database, tmp_path):
    hustings("restore", FIRST_RELEASE)
    Path("notes").write_text("Mine")
    Path("old.db-wal").write_text("Left by a crash")
    before = database.contents(), sorted(tmp_path.iterdir())
    for command, words in [
        (["backup", "notes"], "never overwritten"),
        (["backup", "old.db"], "would damage"),
        (["backup", "no/copy.db"], "Choose a folder that exists"),
        (["backup", "copy.db", "--db", "none.db"], "There is no database"),
        (["restore", FIRST_RELEASE], "only into an empty database"),
        (["restore", "notes", "--db", "new.db"], "not a database"),
    ]:
        result = hustings(*command)
        assert (result.exit_code, words in result.stderr) == (2, True), result.stderr
    assert (database.contents(), sorted(tmp_path.iterdir())) == before
    assert Path("notes").read_text() == "Mine"


@needs("prlimit")
async def test_a_full_disk_leaves_no_half_backup(database):
    hustings("restore", FIRST_RELEASE)
    Path("backups").mkdir()
    done = await run("prlimit", "--fsize=60000", HUSTINGS, "backup", "backups/copy.db", "--db", database.url)
    assert (done.code, "has room" in done.err, os.listdir("backups")) == (2, True, []), done.err  # noqa: PTH208


def test_a_restore_that_fails_leaves_the_server_empty(new_database):
    source, target = new_database("sqlite"), new_database("postgres")
    shutil.copy(FIRST_RELEASE, source.location)
    source.sql("UPDATE events SET seq = 1e10 WHERE seq = 2")
    assert hustings("restore", source.location, "--db", target.url).exit_code == 2
    assert target.contents() == {}
