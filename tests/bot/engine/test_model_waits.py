"""A provider's passing trouble costs nobody the match."""

import asyncio
from email.utils import formatdate

import pytest

from hustings.bot.core.commands import Resume
from hustings.bot.core.events import ModelAwaited
from hustings.bot.core.outcomes import Reason, Status
from hustings.bot.formats.public_names import Winner
from tests.support.clock import settle, until
from tests.support.provider import Fail, Say
from tests.support.rest import SPEECH
from tests.support.stage import TOPIC

both = pytest.mark.parametrize("model", ["sonnet", "openai:m"])


def fail_for(provider, clock, seconds, fault=None):
    over = clock.now() + seconds
    provider.refuses = lambda _body: (fault or Fail(529, "Overloaded")) if clock.now() < over else None


def waits(live):
    return [event for event in live.events if isinstance(event, ModelAwaited)]


def is_judged_in_full(state, rounds):
    judged = [len(card.ballots) for card in state.scorecards]
    return (state.misses, judged, state.verdict.winner, bool(state.verdict.summary)) == (
        (),
        [2] * rounds,
        Winner.PRO,
        True,
    )


@both
@pytest.mark.parametrize("seconds", [12, 32])
async def test_an_overload_is_waited_out_and_told_once(stage, provider, clock, model, seconds):
    fail_for(provider, clock, seconds)
    live = await stage.debate(rounds=1, pro=model)
    await clock.run_until(lambda: live.state.ended)
    assert (is_judged_in_full(live.state, 1), len(waits(live))) == (True, 1)


@pytest.mark.parametrize("seat", ["pro", "con", "ballot"])
async def test_three_rounds_are_judged_in_full_through_two_minutes_of_outage_in_each(stage, provider, clock, seat):
    usual, rounds_hit = provider.answer, set()

    def go_down_once_a_round(request):
        number = stage.only_match.state.round
        if request.seat != seat or number in rounds_hit:
            return usual(request)
        rounds_hit.add(number)
        fail_for(provider, clock, 120)
        return Fail(529)

    provider.answer, began = go_down_once_a_round, clock.now()
    live = await stage.debate(rounds=3)
    await clock.run_until(lambda: live.state.ended, step=3)
    assert (is_judged_in_full(live.state, 3), len(waits(live)), clock.now() - began > 360) == (True, 3, True)


@both
@pytest.mark.parametrize("as_a_date", [False, True])
async def test_no_match_calls_a_model_before_the_time_that_it_gave(stage, provider, clock, model, as_a_date):
    dated = {"retry-after": formatdate(clock.now() + 120, usegmt=True), "date": formatdate(clock.now(), usegmt=True)}
    provider.will("pro", Fail(429, "Slow down.", headers=dated if as_a_date else {"retry-after": "120"}))
    first = await stage.debate(rounds=1, pro=model)
    await until(lambda: waits(first))
    second = await stage.debate(rounds=1, pro=model)
    await until(lambda: waits(second))
    clock.advance(119)
    await settle()
    assert len(provider.requests) == 1
    await clock.run_until(lambda: first.state.ended and second.state.ended)
    assert (is_judged_in_full(first.state, 1), is_judged_in_full(second.state, 1)) == (True, True)


async def test_matches_on_a_failing_model_share_its_tries(stage, provider, clock):
    fail_for(provider, clock, 300)
    matches = [await stage.debate(rounds=1, judge="none") for _ in range(10)]
    await clock.run_until(lambda: all(live.state.ended for live in matches), step=2)
    assert {(len(live.state.speeches), live.state.misses) for live in matches} == {(2, ())}
    assert len(provider.requests) - 20 < 35, "ten on their own would have made over 150"


async def test_a_provider_that_falls_silent_is_tried_again_and_nobody_misses(stage, provider, clock):
    provider.will("pro", Say(asyncio.Event()))
    live = await stage.debate(rounds=1)
    await until(lambda: provider.requests)
    await clock.run_until(lambda: live.state.ended, step=3)
    assert is_judged_in_full(live.state, 1)


async def test_after_fifteen_minutes_a_match_is_paused_and_outlasts_a_restart(stage, provider, clock):
    fail_for(provider, clock, 3600)
    began, live = clock.now(), await stage.debate(rounds=1)
    await clock.run_until(lambda: live.state.paused, step=10)
    assert 900 <= live.state.paused_at - began < 1100
    await stage.restart(down_for=3600)
    live = await stage.host.find(live.id)
    await live.submit(Resume(clock.now()))
    await until(lambda: live.state.ended)
    assert is_judged_in_full(live.state, 1)


async def test_a_debate_made_over_http_is_resumed_over_http(stage, provider, clock):
    fail_for(provider, clock, 1200)
    created = await stage.api.create(topic=TOPIC, pro="sonnet", con="sonnet", total_rounds=1)
    live = stage.only_match
    await clock.run_until(lambda: live.state.paused, step=10)
    clock.advance(1200)
    async with stage.api.session.post(f"/api/debate/{created['debate_id']}/resume") as response:
        assert response.status == 204
    await until(lambda: live.state.ended)
    assert (live.state.status, live.state.verdict.reason) == (Status.COMPLETED, Reason.COMPLETED)


async def test_a_model_that_thinks_in_silence_gets_its_whole_time_to_write(stage, provider, clock):
    provider.will("pro", Say(thought := asyncio.Event(), "It begins. ", rest := asyncio.Event(), SPEECH))
    live = await stage.debate(rounds=1)
    await until(lambda: provider.requests)
    await clock.run_until(lambda: not live.state.baton[0].ticking, step=3)
    thought.set()
    await until(lambda: live.drafts[1].text)
    await clock.run_until(lambda: live.state.baton[0].ticking, step=1)
    clock.advance(100)
    rest.set()
    await until(lambda: live.state.ended)
    assert (is_judged_in_full(live.state, 1), len(provider.asked("pro")), waits(live)) == (True, 1, [])
