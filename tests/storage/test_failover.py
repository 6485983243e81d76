"""Two hosts and one PostgreSQL: only one ever writes, and none goes on from a stale memory."""

import asyncio
import signal
from contextlib import AsyncExitStack

import aiohttp
import psycopg
import pytest

from hustings.bot.core.refusals import Refusal
from hustings.storage import writer
from hustings.storage.connection import server_link, silence
from hustings.storage.connection.standby import wait_for_lock
from hustings.storage.location import server_at
from hustings.storage.store import open_store
from tests.support.clock import until
from tests.support.discord_server import TOKEN
from tests.support.faulty_proxy import FaultyProxy
from tests.support.process import HUSTINGS, serving, started
from tests.support.rest import SPEECH, Api
from tests.support.table import Table

pytestmark = [pytest.mark.parametrize("database", ["postgres"], indirect=True), pytest.mark.usefixtures("quick_probes")]


@pytest.fixture
async def wire(database):
    async with FaultyProxy(database.server.port).running() as wire:
        yield wire


@pytest.fixture
async def wired(database, wire):
    """A store whose every byte passes through the wire."""
    async with open_store(server_at(database.server.url(database.name, port=wire.port))) as store:
        yield store


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(silence, "SILENCE_SECONDS", 2)


async def lock_comes_free(database):
    await wait_for_lock(database.location, asyncio.get_running_loop().create_future())


async def test_a_host_whose_session_is_ended_goes_on_if_nobody_came_between(store, database):
    others = "pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"
    assert database.sql(f"SELECT pg_terminate_backend(pid, 10000) FROM {others}")
    await store.metadata.put("name", "after")
    assert (await store.metadata.get("name"), store.writable) == ("after", True)
    with pytest.raises(server_link.Taken):
        async with open_store(database.location):
            pass


@pytest.mark.parametrize("delivered", [True, False])
async def test_a_commit_that_gets_no_answer_is_made_exactly_once(wired, wire, delivered):
    table = Table(id="debate-in-doubt")
    wire.cut_at_commit(b"debate-in-doubt", delivered=delivered)
    await wired.log.append(table.state, 1, table.log)
    assert wire.cuts == 1
    assert ((await wired.log.load(table.state.id)).events, wired.writable) == (table.log, True)


@pytest.mark.parametrize("delivered", [True, False])
async def test_a_refused_commit_that_was_made_after_all_ends_the_hosts_memory(wired, wire, database, delivered):
    wire.cut_at_commit(b"in doubt", delivered=delivered, then_dead=True)
    with pytest.raises(Refusal):
        await wired.metadata.put("name", "in doubt")
    assert not wired.writable
    wire.is_dead = False
    await until(lambda: wired.writable or wired.superseded.done())
    assert wired.superseded.done() == bool(database.sql("SELECT 1 FROM facts WHERE name = 'name'")) == delivered


@pytest.mark.parametrize("other_stays", [True, False])
async def test_a_host_behind_a_black_hole_is_replaced_and_finds_that_out(impatient, wired, wire, database, other_stays):
    wire.is_silent = True
    late = asyncio.create_task(wired.metadata.put("name", "stale"))
    await lock_comes_free(database)
    async with AsyncExitStack() as stack:
        other = await stack.enter_async_context(open_store(database.location))
        await other.metadata.put("name", "new")
        if not other_stays:
            await stack.aclose()
        with pytest.raises(Refusal):
            await late
        wire.is_silent = False
        assert "another host" in await wired.superseded
        with pytest.raises(Refusal):
            await wired.metadata.put("name", "stale")
    assert (database.sql("SELECT value FROM facts WHERE name = 'name'"), wired.writable) == ([("new",)], False)


async def test_a_silent_server_shows_at_once_and_does_not_hold_up_a_closing_host(monkeypatch, database, wire):
    monkeypatch.setattr(silence, "SILENCE_SECONDS", 1000)
    monkeypatch.setattr(writer, "STALLED_SECONDS", 0.1)
    monkeypatch.setattr(server_link, "CLOSING_SECONDS", 0.1)
    async with open_store(server_at(database.server.url(database.name, port=wire.port))) as store:
        wire.is_silent = True
        await until(lambda: not store.writable)
        store.hurry()
        with pytest.raises(Refusal):
            await store.metadata.put("name", "late")


async def test_a_database_that_is_set_back_under_the_host_is_noticed(store, database):
    database.sql("UPDATE facts SET value = 'of last night' WHERE name = 'epoch'")
    assert "set back" in await store.superseded


async def test_a_standby_takes_over_from_a_frozen_host_and_is_relieved_when_killed(database, discord):
    chat = {"DISCORD_TOKEN": TOKEN, "DISCORD_API_URL": discord.api_url}
    async with (
        serving(**chat) as first,
        started(HUSTINGS, "serve", "--port", "0", **chat) as second,
        aiohttp.ClientSession(first.url) as to_first,
        aiohttp.ClientSession((await second.printed(r"standby on (http://\S+)\."))[1]) as to_second,
    ):

        async def becomes(session, status):
            async def reached():
                try:
                    return (await Api(session).get("/healthz")).json["status"] == status
                except aiohttp.ClientError:  # it closes its connections as it changes
                    return False

            await until(reached, 60)

        await becomes(to_first, "ok")
        await becomes(to_second, "standby")
        assert (await Api(to_second).create()).error == (503, "UNAVAILABLE")
        with pytest.raises(aiohttp.WSServerHandshakeError, match="503"):
            await to_second.ws_connect("/debate")
        assert "Discord" not in second.out
        pro, con = await Api(to_first).two_bots(total_rounds=2)
        assert (await pro.speak(f"To the first. {SPEECH}")).status == 200

        first.process.send_signal(signal.SIGSTOP)
        await becomes(to_second, "ok")
        con.api.session = to_second
        assert (await con.speak(f"To the second. {SPEECH}")).status == 200
        first.process.send_signal(signal.SIGCONT)
        await becomes(to_first, "standby")

        killed = await second.finish(signal.SIGKILL)
        await becomes(to_first, "ok")
        con.api.session = to_first
        ending, _ = await asyncio.gather(pro.play(), con.play())
        assert [each["message"]["content"][:10] for each in ending["debate_log"]] == [
            *("To the fir", "To the sec", "Round 2 by", "Round 2 by")
        ]
        done = await first.finish(signal.SIGTERM)
    assert (done.code, "another host has used" in done.err) == (0, True)
    assert not any(part in done.out + done.err + killed.out + killed.err for part in ("s3cret", "Traceback"))


async def test_a_standby_ends_on_sigterm(store):
    async with started(HUSTINGS, "serve", "--port", "0") as standby:
        await standby.printed("standby")
        done = await standby.finish(signal.SIGTERM)
    assert (done.code, done.err) == (0, "")


async def test_a_host_ends_on_sigterm_while_it_waits_for_a_locked_table(database):
    async with open_store(database.location):
        pass
    with psycopg.connect(database.url) as other:
        other.execute("LOCK TABLE facts")
        async with started(HUSTINGS, "serve", "--port", "0") as host:
            await until(lambda: database.sql("SELECT 1 FROM pg_locks WHERE NOT granted"), 60)
            done = await asyncio.wait_for(host.finish(signal.SIGTERM), 30)
    assert (done.code, done.err) == (0, "")
