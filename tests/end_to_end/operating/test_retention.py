"""HUSTINGS_RETENTION_DAYS: what goes, what stays, and when."""

from contextlib import asynccontextmanager

import pytest

from hustings.bot.app.config.settings import load_settings
from hustings.bot.core.refusals import SetupError
from hustings.bot.engine.money.budget import DAY_SECONDS
from hustings.bot.engine.money.caps import Payer
from hustings.bot.engine.runtime.retention import REST_SECONDS, SWEEP_SECONDS, UNTOLD_GRACE_SECONDS, retention
from hustings.bot.engine.viewing.standings import table_of
from hustings.bot.report.ranking.ratings import Table
from hustings.storage.records.results import Scope
from hustings.storage.retention import MATCHES_A_BATCH
from tests.support.clock import until
from tests.support.discord_server import refusal
from tests.support.operating import refusing_writes, sql
from tests.support.process import serving
from tests.support.stage import TOPIC
from tests.support.web_room import admin_of

PRIVATE = "A topic that must not stay on the disk"


@asynccontextmanager
async def sweeping(stage):
    """Gives a way to wait for the end of the next sweep."""
    clock = stage.clock

    async def swept():
        sweeps = clock.sleeps.count(SWEEP_SECONDS)
        await clock.run_until(lambda: clock.sleeps.count(SWEEP_SECONDS) > sweeps, REST_SECONDS)
        clock.advance(REST_SECONDS)  # so that a whole number of days later is past the limit, not on it

    async with retention(stage.host, stage.room.timeline.reload):
        yield swept


async def sweep(stage, after):
    stage.clock.advance(after)
    async with sweeping(stage) as swept:
        await swept()


async def in_the_lobby(stage):
    return stage.host.live[(await stage.api.create(con="bot"))["debate_id"]]


@pytest.fixture
def for_a_day(stage):
    """From the next start."""
    stage.environment |= {"HUSTINGS_RETENTION_DAYS": "1", "HUSTINGS_LOBBY_SECONDS": str(30 * DAY_SECONDS)}


@pytest.mark.parametrize("written", ["0", "-1", "1.5", "30d", "never"])
def test_a_period_that_could_be_misread_is_refused(written, tmp_path):
    with pytest.raises(SetupError, match=r"HUSTINGS_RETENTION_DAYS.*whole number"):
        load_settings({"HUSTINGS_RETENTION_DAYS": written}, tmp_path / ".env")


async def test_unset_it_keeps_everything(stage, clock):
    ended = await stage.finished(rounds=1, judge="none")
    clock.advance(1000 * DAY_SECONDS)
    async with sweeping(stage):
        for _ in range(3):  # a sweep would be in the same queue
            assert await sql(stage, "SELECT id FROM matches") == [ended.id]


async def test_a_finished_match_goes_whole_when_its_time_is_up(for_a_day, stage, clock):
    await stage.restart()
    old = await stage.finished(PRIVATE, rounds=1, con="haiku")
    waiting = await in_the_lobby(stage)
    assert await table_of(stage.host, Scope()) != Table()
    async with sweeping(stage) as swept:
        await swept()
        clock.advance(DAY_SECONDS - SWEEP_SECONDS)
        await swept()
        assert await stage.host.find(old.id)
        clock.advance(SWEEP_SECONDS)
        await swept()
    assert await stage.host.find(old.id) is None
    for table in ("events", "keys"):
        assert await sql(stage, f"SELECT DISTINCT match_id FROM {table}") == [waiting.id]
    assert await sql(stage, "SELECT id FROM calls") == []
    assert await table_of(stage.host, Scope()) == Table()
    assert [file for file in stage.database.parent.iterdir() if PRIVATE.encode() in file.read_bytes()] == []


async def test_the_calls_that_a_budget_or_a_report_needs_stay(for_a_day, stage, clock):
    await stage.restart()
    slow = await in_the_lobby(stage)
    await stage.host.store.ledger.begin(call := await _a_call(stage, slow.id))
    clock.advance(2 * DAY_SECONDS)
    forgotten = await stage.finished(rounds=1, judge="none")
    await stage.host.forget(await stage.host.find(forgotten.id))
    spent = [each.spent for each in stage.host.budget.balances(Payer(""))]
    await sweep(stage, after=0)
    await stage.restart()
    assert [each.spent for each in stage.host.budget.balances(Payer(""))] == spent
    assert any(spent)
    assert await stage.host.store.ledger.calls(slow.id) == [call]


async def _a_call(stage, match_id):
    (call, _) = await stage.host.store.ledger.calls((await stage.finished(rounds=1, judge="none")).id)
    return type(call)(**call.model_dump() | {"id": "copied", "match_id": match_id})


async def test_a_backlog_goes_in_batches_with_rests_between(for_a_day, stage, clock):
    await stage.restart()
    for _ in range(MATCHES_A_BATCH + 2):
        await (await in_the_lobby(stage)).stop()
    clock.advance(2 * DAY_SECONDS)
    async with sweeping(stage) as swept:
        await until(lambda: REST_SECONDS in clock.sleeps)
        assert await sql(stage, "SELECT count(*) FROM matches") == [2]
        await swept()
    assert await sql(stage, "SELECT count(*) FROM matches") == [0]


async def test_a_sweep_that_the_database_refuses_is_made_again(for_a_day, stage, clock, caplog):
    await stage.restart()
    await (await in_the_lobby(stage)).stop()
    clock.advance(2 * DAY_SECONDS)
    async with sweeping(stage) as swept:
        async with refusing_writes(stage, caplog):
            await swept()
            assert "next try is in an hour" in caplog.text
        clock.advance(SWEEP_SECONDS)
        await swept()
    assert await sql(stage, "SELECT id FROM matches") == []


async def test_the_next_sweep_finishes_one_that_was_cut_short(for_a_day, stage, clock, caplog):
    await stage.restart()
    async with admin_of(stage.http.local_url, stage.room.admin_link) as admin:
        await admin.say(f"/debate {PRIVATE} rounds=1 judge=none")
        await until(lambda: sql(stage, "SELECT match_id FROM cursors WHERE done"))
    clock.advance(2 * DAY_SECONDS)
    await sql(stage, "DELETE FROM calls")
    await sql(stage, "DELETE FROM room_messages WHERE match_id IS NULL")
    await sql(stage, "ALTER TABLE calls RENAME TO hidden")
    async with sweeping(stage) as swept:
        await swept()
        assert stage.room.timeline.threads
        await sql(stage, "ALTER TABLE hidden RENAME TO calls")
        clock.advance(SWEEP_SECONDS)
        await swept()
    assert stage.room.timeline.threads == []
    caplog.clear()


async def test_the_room_loses_old_threads_and_old_talk(for_a_day, stage, clock):
    await stage.restart()
    async with admin_of(stage.http.local_url, stage.room.admin_link) as admin:
        friend = await admin.friend("Ann")
        await friend.say("Old talk")
        await friend.say(f"/debate {PRIVATE} rounds=1 judge=none")
        await until(lambda: sql(stage, "SELECT match_id FROM cursors WHERE done"))
        clock.advance(2 * DAY_SECONDS)
        await friend.say("New talk")
        assert stage.room.timeline.threads
        await sweep(stage, after=0)
        shown = str(await friend.older())
    assert [words in shown for words in ("Old talk", PRIVATE, "New talk")] == [False, False, True]
    assert (stage.room.timeline.threads, await sql(stage, "SELECT count(*) FROM room_messages")) == ([], [1])


async def test_a_match_that_its_chat_has_not_heard_the_end_of_gets_a_week_more(for_a_day, club, stage):
    club.before = lambda call: refusal(503, 0) if call.name == "send" else None
    await club.command("debate", topic=TOPIC, pro="open")
    live = await until(lambda: next(iter(stage.host.live.values()), None))
    await live.stop()
    await sweep(stage, after=UNTOLD_GRACE_SECONDS)
    assert await stage.host.store.cursors.owed("discord") == [live.id]
    await sweep(stage, after=DAY_SECONDS)
    assert (await stage.host.find(live.id), stage.host.chats["discord"].backlogs()) == (None, [])


async def test_serve_sweeps_as_it_starts(stage, clock):
    clock.time = 1_000_000_000.0
    await (await in_the_lobby(stage)).stop()
    await stage.stop()
    async with serving(HUSTINGS_RETENTION_DAYS="30") as server:
        await until(lambda: "(matches: 1," in server.err, 60)
