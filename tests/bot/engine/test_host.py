"""Many matches at once, pauses, restarts and limits."""

import asyncio
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from hustings.bot.core.commands import Pause, Resume, Speak, Stop
from hustings.bot.core.outcomes import Status
from hustings.bot.core.refusals import Code, Refusal
from hustings.bot.core.seats import Member
from hustings.bot.core.terms import Origin
from hustings.bot.engine.runtime.shared_terms import shared
from hustings.bot.engine.setup.create_match import book
from hustings.bot.engine.setup.requests import DebateRequest
from hustings.bot.engine.setup.seats.seating import Asker
from hustings.bot.formats.public_names import Role
from tests.support.clock import settle, until
from tests.support.provider import Say
from tests.support.rest import SPEECH


async def test_a_slow_match_holds_up_no_other(stage, provider):
    provider.will("pro", Say(asyncio.Event()))
    slow = await stage.debate()
    await until(lambda: provider.requests)
    states = await asyncio.gather(*(stage.finished(rounds=2) for _ in range(30)))
    assert {(state.status, len(state.speeches)) for state in states} == {(Status.COMPLETED, 4)}
    assert list(stage.host.live) == [slow.id]


async def test_after_a_restart_a_match_goes_on_where_it_was(stage, provider):
    provider.will("con", Say("Half a", asyncio.Event()))
    before = await stage.debate(rounds=1)
    await until(lambda: provider.asked("con"))
    await stage.restart(down_for=3600)
    after = await stage.host.find(before.id)
    await until(lambda: after.state.ended)
    assert (after.state.speeches[0], after.state.misses) == (before.state.speeches[0], ())
    assert [request.seat for request in provider.requests] == ["pro", "con", "con", "ballot", "ballot", "summary"]
    assert len(await stage.host.store.ledger.calls(before.id)) == 6


async def test_a_pause_holds_an_answer_under_way_and_starts_no_call(stage, provider, clock):
    hold = asyncio.Event()
    provider.will("pro", Say(hold, SPEECH))
    live = await stage.debate(rounds=1, judge="none")
    await until(lambda: provider.requests)
    await live.submit(Pause(clock.now()))
    hold.set()
    clock.advance(9000)
    await settle()
    assert (len(provider.requests), live.state.speeches, live.state.misses) == (1, (), ())
    await live.submit(Resume(clock.now()))
    await until(lambda: live.state.ended)
    assert (live.state.speeches[0].text, len(provider.asked("pro"))) == (SPEECH, 1)


async def test_a_pause_holds_a_second_call_of_the_same_turn_and_survives_a_restart(stage, provider, clock):
    hold = asyncio.Event()
    provider.will("pro", Say(hold, ""))
    live = await stage.debate(rounds=1, judge="none")
    await until(lambda: provider.requests)
    await live.submit(Pause(clock.now()))
    hold.set()
    await settle()
    await stage.restart(down_for=500)
    await settle()
    assert (stage.only_match.state.paused, len(provider.requests)) == (True, 1)
    live = stage.only_match
    await live.submit(Resume(clock.now()))
    assert len((await until(lambda: live.state.ended and live.state)).speeches) == 2


async def test_resuming_after_a_restart_restores_a_bots_time(stage, clock):
    pro, _ = await stage.api.two_bots()
    clock.advance(50)
    await stage.only_match.submit(Pause(clock.now()))
    await stage.restart(down_for=5000)
    assert [(await pro.poll())[name] for name in ("state", "next_speaker", "deadline")] == ["active", "", None]
    assert (await pro.speak()).error == (409, "NOT_YOUR_TURN")
    await stage.only_match.submit(Resume(clock.now()))
    assert (await pro.poll())["seconds_left"] == 70
    clock.advance(70)
    await until(lambda: stage.only_match.state.misses)


async def test_a_lobby_gains_the_downtime(stage, clock):
    await stage.api.create()
    await settle()
    clock.advance(1000)
    await until(lambda: stage.host.store.metadata.get("last_alive"))
    await stage.restart(down_for=9000)
    assert stage.only_match.state.lobby_deadline == clock.now() + 2600


async def test_stopping_cancels_the_call_and_leaves_no_alarm(stage, provider, clock):
    provider.will("pro", Say("It begins", asyncio.Event()))
    live = await stage.debate()
    await until(lambda: provider.requests)
    await live.submit(Stop(clock.now()))
    await until(lambda: provider.requests[0].closed)
    assert ([name for name in clock.alarms if live.id in name], len(provider.requests)) == ([], 1)


async def test_a_commit_lands_in_memory_too_if_its_caller_is_cancelled(stage, clock):
    await stage.api.two_bots()
    live = stage.only_match
    speaking = asyncio.create_task(live.submit(Speak(clock.now(), 1, Role.PRO, SPEECH)))
    await asyncio.sleep(0)
    speaking.cancel()
    await until(lambda: live.state.speeches)
    assert (await stage.host.store.log.load(live.id)).events == live.events


async def test_nothing_is_acknowledged_that_was_not_stored(stage, clock, caplog):
    pro, _ = await stage.api.two_bots()
    with closing(sqlite3.connect(stage.database)) as other:
        other.execute("ALTER TABLE events RENAME TO hidden")
        assert (await pro.speak()).error == (503, "UNAVAILABLE")
        assert (await pro.poll())["debate_log"] == []
        clock.advance(120)
        await until(lambda: 1.0 in clock.sleeps)
        other.execute("ALTER TABLE hidden RENAME TO events")
    await clock.run_until(lambda: stage.only_match.state.misses)
    caplog.clear()


@pytest.mark.parametrize(
    ("members", "communities", "allowed", "code"),
    [(1, 30, 3, Code.MEMBER_BUSY), (30, 1, 20, Code.COMMUNITY_BUSY), (30, 30, 25, Code.HOST_BUSY)],
)
async def test_a_burst_cannot_pass_the_limits_on_live_matches(stage, members, communities, allowed, code):
    await stage.restart(HUSTINGS_MATCHES_PER_HOST="25")

    def ask(number):
        origin = Origin("chat", f"c{number % communities}", "1", Member(f"m{number % members}", "M"))
        return book(stage.host, DebateRequest("Topic", pro="open", con="open"), Asker(origin))

    results = await asyncio.gather(*map(ask, range(30)), return_exceptions=True)
    assert [result.code for result in results if isinstance(result, Refusal)] == [code] * (30 - allowed)

    await stage.restart()
    with pytest.raises(Refusal) as refused:
        await ask(0)
    assert refused.value.code is code
    await next(iter(stage.host.live.values())).stop()
    await ask(0)


async def test_a_caller_that_is_cancelled_while_it_queues_leaves_the_match_free(stage, clock):
    await stage.api.two_bots()
    live = stage.only_match
    first = asyncio.create_task(live.submit(Speak(clock.now(), 1, Role.PRO, SPEECH)))
    queued = asyncio.create_task(live.submit(Pause(clock.now())))
    await asyncio.sleep(0)
    queued.cancel()
    await first
    await live.submit(Speak(clock.now(), 2, Role.CON, SPEECH))
    assert (await stage.host.store.log.load(live.id)).events == live.events
    assert (len(live.state.speeches), live.state.paused) == (2, False)


async def test_like_debates_share_their_plan_and_format_in_memory_even_after_a_restart(stage):
    ids = [(await stage.api.create(total_rounds=rounds))["debate_id"] for rounds in (3, 4, 3)]
    for _ in range(2):
        first, longer, second = (stage.host.live[each].state.terms for each in ids)
        assert (first.plan is second.plan, first.format is second.format) == (True, True)
        assert (first.plan[-1].round, longer.plan[-1].round) == (3, 4)
        await stage.restart()


async def test_a_format_whose_criteria_are_in_another_order_keeps_that_order(stage):
    terms = stage.host.live[(await stage.api.create())["debate_id"]].state.terms
    criteria = dict(reversed(terms.format.criteria.items()))
    reordered = shared(replace(terms, format=replace(terms.format, criteria=criteria)))
    assert list(reordered.format.criteria) == list(criteria)
