"""No cap is passed, whatever runs at once and whatever a call takes."""

import asyncio
import json
import signal
import sqlite3
from contextlib import closing
from dataclasses import replace
from decimal import Decimal
from random import Random

import aiohttp
import pytest

from hustings.bot.core.commands import Decide, Pause, Resume, Stop
from hustings.bot.core.format import Task
from hustings.bot.core.outcomes import Cause, Choice, Reason
from hustings.bot.core.refusals import Code, Refusal
from hustings.bot.core.seats import Member
from hustings.bot.core.terms import Origin
from hustings.bot.engine.money import estimates
from hustings.bot.engine.money.caps import Payer
from hustings.bot.engine.setup.create_match import book
from hustings.bot.engine.setup.requests import DebateRequest
from hustings.bot.engine.setup.seats.seating import Asker
from hustings.bot.formats.public_names import Role, Winner
from hustings.bot.locales import Words
from hustings.bot.report.narration.narrators import narrator_for
from tests.support.clock import until
from tests.support.meeting import task
from tests.support.process import serving
from tests.support.provider import Say
from tests.support.rest import SPEECH, Api
from tests.support.stage import TOPIC, provider_settings

DAY = 24 * 3600


def prompt_bytes(body):
    blocks = [*body["system"], *body["messages"][0]["content"]]
    return sum(len(block["text"].encode()) for block in blocks) + len(json.dumps(body["output_config"]))


def the_most(body):
    return prompt_bytes(body), body["max_tokens"]


async def refusal(asking):
    with pytest.raises(Refusal) as caught:
        await asking
    return caught.value.problem


async def in_chat(stage, member="ann", community="club", **options):
    asker = Asker(Origin("chat", community, "1", Member(member, member)))
    return (await book(stage.host, DebateRequest(TOPIC, **options), asker)).live


async def spent(stage, *matches):
    return sum([(await stage.host.store.ledger.spend(match.id)).usd for match in matches])


def verdict_text(state):
    return narrator_for(state).verdict(state.verdict).body


@pytest.mark.parametrize("budget", ["MATCH", "MEMBER", "COMMUNITY", "DAILY"])
async def test_a_budget_of_0_allows_no_paid_call_but_any_free_match(stage, provider, budget):
    setting = f"HUSTINGS_{budget}_BUDGET_USD"
    await stage.restart(**{setting: "0"}, HUSTINGS_ALLOWED_MODELS="haiku,openai:unpriced")
    for model in ("haiku", "openai:unpriced"):
        problem = await refusal(in_chat(stage, pro="me", con="open", judge=model))
        assert (problem.code, problem.values["setting"]) == (Code.NO_PAID_CALLS, setting)
    await in_chat(stage, pro="me", con="open", judge="none")
    assert provider.requests == []


@pytest.mark.parametrize(
    ("budget", "unaffected"), [("MEMBER", {"member": "bo"}), ("COMMUNITY", {"community": "other"}), ("DAILY", None)]
)
async def test_of_two_at_once_with_money_for_one_only_one_starts(stage, provider, budget, unaffected):
    await stage.restart(**{f"HUSTINGS_{budget}_BUDGET_USD": "$0.50"})
    provider.will("pro", Say(gate := asyncio.Event(), SPEECH))
    first, second = await asyncio.gather(in_chat(stage), in_chat(stage), return_exceptions=True)
    assert (second.code.name, second.problem.values["limit"]) == (f"{budget}_BUDGET", "0.50")
    if unaffected:
        other = await in_chat(stage, **unaffected)
        await until(lambda: other.state.ended)
    gate.set()
    await until(lambda: first.state.ended)
    assert first.state.verdict.problem is None
    await in_chat(stage)


@pytest.mark.parametrize("budget", ["MATCH", "MEMBER", "COMMUNITY", "DAILY"])
async def test_a_budget_that_is_too_small_asks_for_no_waiting_and_for_no_more_than_will_do(stage, provider, budget):
    setting = f"HUSTINGS_{budget}_BUDGET_USD"
    await stage.restart(HUSTINGS_MATCH_BUDGET_USD="0.01")
    least = (await refusal(in_chat(stage))).values["needed"]
    await stage.restart(**{"HUSTINGS_MATCH_BUDGET_USD": "5", setting: "0.01"})
    problem = await refusal(in_chat(stage))
    assert (problem.values["needed"], problem.values["setting"]) == (least, setting)
    assert "Wait" not in Words().problem(problem)
    await stage.restart(**{setting: least})
    live = await in_chat(stage)
    await until(lambda: live.state.ended)
    assert live.state.verdict.reason is Reason.COMPLETED


@pytest.mark.parametrize("topic", [TOPIC, "城市应当禁止汽车"])
async def test_a_round_reserves_both_readings_and_three_debates_start_under_a_dollar(stage, provider, topic):
    provider.delay, held = asyncio.Event(), []
    for readings in "12":
        await stage.restart(HUSTINGS_DAILY_BUDGET_USD="none", HUSTINGS_JUDGE_READINGS=readings)
        live = await stage.debate(topic)
        held.append(stage.host.budget.balances(Payer(live.id))[0].held)
    assert held[0] + Decimal("0.05") < held[1] < Decimal(1) / 3


async def test_a_stopped_match_gives_back_what_it_held(stage, provider, clock):
    provider.will("pro", Say("So far", asyncio.Event()))
    live = await stage.debate()
    await until(lambda: live.drafts and live.drafts[1].text)
    await live.submit(Stop(clock.now()))
    await until(lambda: not any(balance.held for balance in stage.host.budget.balances(Payer(live.id))))
    assert stage.host.budget.balances(Payer(live.id))[1].spent > await spent(stage, live) > 0


async def test_a_call_stopped_before_any_answer_is_not_free(stage, provider, clock):
    provider.delay = asyncio.Event()
    live = await stage.debate()
    await until(lambda: provider.requests)
    await live.submit(Stop(clock.now()))
    await until(lambda: spent(stage, live))
    await stage.restart()
    assert stage.host.budget.balances(Payer(""))[1].spent > Decimal("0.05")


async def test_a_pause_holds_no_money_and_resuming_waits_for_some(stage, provider, clock):
    await stage.restart(HUSTINGS_DAILY_BUDGET_USD="0.32")
    paused = await in_chat(stage, pro="me")
    await paused.submit(Pause(clock.now()))
    await stage.restart(HUSTINGS_DAILY_BUDGET_USD="0.05")
    problem = await refusal((await stage.host.find(paused.id)).submit(Resume(clock.now())))
    assert problem.code is Code.DAILY_BUDGET_TOO_SMALL
    await stage.restart(HUSTINGS_DAILY_BUDGET_USD="0.32")
    paused = await stage.host.find(paused.id)
    await stage.finished(rounds=1)
    await paused.submit(Resume(clock.now()))
    assert (await refusal(stage.debate())).code is Code.DAILY_BUDGET


async def test_a_pause_or_a_resumption_that_is_not_stored_moves_no_money(stage, clock, caplog):
    live = await in_chat(stage, pro="me")

    def held():
        return [balance.held for balance in stage.host.budget.balances(Payer(live.id))]

    for command in (Pause(clock.now()), Resume(clock.now())):
        before = held()
        with closing(sqlite3.connect(stage.database)) as other:
            other.execute("ALTER TABLE events RENAME TO hidden")
            assert (await refusal(live.submit(command))).code is Code.STORAGE_DOWN
            other.execute("ALTER TABLE hidden RENAME TO events")
        assert held() == before
        await live.submit(command)
        assert held() != before
    caplog.clear()


async def test_the_defaults_let_an_unpriced_model_brainstorm_with_the_longest_context(stage):
    await stage.restart(HUSTINGS_MODEL="openai:unpriced")
    live = await stage.brainstorm("要不要换数据库？", context="背景" * 4000)
    await until(lambda: live.state.ended)
    assert (live.state.round, live.state.verdict.problem) == (2, None)


@pytest.mark.parametrize("topic", [TOPIC, "城市应当禁止汽车"])
async def test_a_debate_that_runs_short_closes_early_says_why_and_gives_its_verdict(stage, provider, topic):
    await stage.restart(HUSTINGS_MATCH_BUDGET_USD="0.60")
    provider.bill = the_most
    state = await stage.finished(topic, rounds=5)
    assert (state.round, len(state.speeches), len(state.scorecards), state.misses) == (3, 6, 3, ())
    verdict = state.verdict
    assert (verdict.reason, verdict.winner, verdict.summary.text) == (
        Reason.COMPLETED,
        Winner.PRO,
        "It turned on cost.",
    )
    assert "HUSTINGS_MATCH_BUDGET_USD" in verdict_text(state)
    assert ("Closed early, after round 3 of 5." if topic == TOPIC else "提前结束") in verdict_text(state)
    assert Decimal("0.45") < await spent(stage, state) <= Decimal("0.60")


async def test_a_second_try_is_not_paid_for_with_the_verdicts_money(stage, provider, clock):
    await stage.restart(HUSTINGS_MATCH_BUDGET_USD="0.31")
    provider.bill = the_most
    provider.will("pro", SPEECH, *[Say("Cut", fault="error")] * 50)
    live = await stage.debate(rounds=2, con="haiku")
    await clock.run_until(lambda: live.state.ended, step=10)
    assert (live.state.misses[0].cause, live.state.verdict.summary.text) == (Cause.BUDGET, "It turned on cost.")
    assert await spent(stage, live) <= Decimal("0.31")


async def test_a_brainstorm_that_runs_short_still_gets_its_wrap_up(stage, provider):
    await stage.restart(HUSTINGS_MATCH_BUDGET_USD="0.40")
    provider.bill = the_most
    provider.will("go_on", *[json.dumps({"disagreement": "The cost.", "another_round": True})] * 5)
    live = await stage.brainstorm(deliver=True, rounds=5)
    await until(lambda: live.state.ended)
    asked = [request.seat for request in provider.requests]
    assert (asked[-2:], "path" in asked, "plan" in asked) == (["actions", "wrap_up"], False, False)
    for words in ("Closed early", "match budget of $0.40", "Measure first"):
        assert words in verdict_text(live.state)


async def test_a_delivery_that_runs_short_delivers_what_is_done(stage, provider, clock):
    await stage.restart(HUSTINGS_MATCH_BUDGET_USD="1.02")
    provider.bill = the_most
    provider.will("plan", json.dumps({"tasks": [task(deliverable=name) for name in ("First", "Second", "Third")]}))
    live = await stage.brainstorm(deliver=True)
    turn = await until(lambda: live.state.turn_of(Role.SPONSOR))
    await live.submit(Decide(clock.now(), turn.id, turn.role, Choice.YES))
    await until(lambda: live.state.ended)
    assert [each.progress for each in live.state.assignments] == ["accepted", "accepted", "waiting"]
    assert live.state.speech_for(Task.DELIVER)
    assert "Closed early, before all the work was done." in verdict_text(live.state)
    assert await spent(stage, live) <= Decimal("1.02")


@pytest.mark.parametrize(("budget", "are_all_out"), [("1.02", False), ("9", True)])
async def test_only_as_many_tasks_go_out_at_once_as_there_is_money_for(stage, provider, clock, budget, are_all_out):
    await stage.restart(HUSTINGS_MATCH_BUDGET_USD=budget)
    provider.bill = the_most
    provider.will("plan", json.dumps({"tasks": [task() | {"after": []}] * 5}))
    live = await stage.brainstorm(deliver=True)
    turn = await until(lambda: live.state.turn_of(Role.SPONSOR))
    await live.submit(Decide(clock.now(), turn.id, turn.role, Choice.YES))
    assert (len(live.state.baton) == 5) is are_all_out
    await until(lambda: live.state.ended)
    progress = {each.progress for each in live.state.assignments}
    assert (progress, live.state.misses) == ({"accepted"} if are_all_out else {"accepted", "waiting"}, ())
    assert live.state.speech_for(Task.DELIVER)
    assert await spent(stage, live) <= Decimal(budget)


async def test_a_model_with_no_price_shows_as_unknown_and_is_capped_by_tokens(stage, clock):
    await stage.restart(HUSTINGS_UNPRICED_TOKENS="70,000", HUSTINGS_MODEL="openai:unpriced")
    state = await stage.finished(rounds=20)
    spend = await stage.host.store.ledger.spend(state.id)
    assert (state.verdict.problem.code, state.verdict.winner, state.round < 20) == (Code.MATCH_TOKENS, Winner.PRO, True)
    assert (spend.tokens <= 70_000, narrator_for(state).spend(spend).endswith("cost unknown")) == (True, True)
    started = await asyncio.gather(*(stage.debate() for _ in range(25)), return_exceptions=True)
    assert {each.code for each in started[20:]} == {Code.DAILY_TOKENS}


async def test_the_days_spend_outlasts_a_restart_and_ends_at_midnight(stage, provider, clock):
    await stage.restart(HUSTINGS_DAILY_BUDGET_USD="0.50")
    provider.bill = the_most
    await stage.finished(rounds=1)
    await stage.restart()
    clock.advance(DAY - clock.now() % DAY - 1)
    assert (await refusal(stage.debate())).code is Code.DAILY_BUDGET
    clock.advance(1)
    assert (await stage.finished(rounds=1)).verdict.problem is None


async def test_a_matchs_own_spend_outlasts_midnight_and_a_restart(stage, provider):
    await stage.restart(HUSTINGS_MATCH_BUDGET_USD="0.60")
    provider.bill = the_most
    provider.will("pro", SPEECH, Say(asyncio.Event()))
    match_id = (await stage.debate(rounds=5)).id
    await until(lambda: len(provider.asked("pro")) == 2)
    await stage.restart(down_for=2 * DAY)
    live = await stage.host.find(match_id)
    await until(lambda: live.state.ended)
    assert (live.state.round, await spent(stage, live) <= Decimal("0.60")) == (3, True)


async def test_a_community_can_lower_a_budget_but_not_raise_it(stage):
    await stage.restart(HUSTINGS_MEMBER_BUDGET_USD="0.2")
    await stage.host.communities.change("club", lambda old: replace(old, member_budget=Decimal(5)))
    await stage.host.communities.change("poor", lambda old: replace(old, match_budget=Decimal("0.1")))
    await stage.restart()
    assert (await refusal(in_chat(stage))).values["setting"] == "HUSTINGS_MEMBER_BUDGET_USD"
    assert (await refusal(in_chat(stage, community="poor"))).values["setting"] == "/settings"


@pytest.mark.parametrize(
    ("topic", "speech"), [(TOPIC, "Word " * 399), ("城市应当禁止汽车", "字" * 600)], ids=["en", "zh"]
)
async def test_the_defaults_let_opus_finish_five_rounds_of_long_speeches_and_long_thought(
    stage, provider, topic, speech
):
    provider.bill = lambda body: (prompt_bytes(body) // 3, 1500)
    for side in ("pro", "con"):
        provider.will(side, *[speech] * 5)
    state = await stage.finished(topic, rounds=5, pro="opus", con="opus", judge="opus")
    assert (len(state.speeches), state.verdict.problem, bool(state.verdict.summary)) == (10, None, True)


async def test_our_own_words_fit_what_is_reserved_for_them(stage, provider):
    await stage.finished(rounds=2)
    live = await stage.brainstorm(rounds=3)
    await until(lambda: live.state.ended)
    sizes = {request.seat: prompt_bytes(request.body) for request in provider.requests}
    assert len(sizes) == 13
    assert max(sizes.values()) <= estimates.OUR_PROMPT_BYTES + 700, sizes  # with the stand-in's short speeches


@pytest.mark.parametrize("seed", range(3))
async def test_whatever_calls_take_no_cap_is_passed(stage, provider, seed):
    random = Random(seed)
    caps = {"MATCH": "0.8", "MEMBER": "1.2", "COMMUNITY": "2", "DAILY": "3"}
    await stage.restart(**{f"HUSTINGS_{name}_BUDGET_USD": usd for name, usd in caps.items()})
    provider.bill = lambda body: [round(most * random.choice([0.2, 1, 1])) for most in the_most(body)]
    provider.will("pro", *random.choices([SPEECH, "Short.", "🎯" * 2000, "Long. " * 500], k=60))
    for _ in range(4):
        asking = [in_chat(stage, random.choice("abcd"), random.choice("xy"), rounds=4) for _ in range(5)]
        await asyncio.gather(*asking, return_exceptions=True)
        await until(lambda: not stage.host.live)
    with closing(sqlite3.connect(stage.database)) as database:
        for cap, whose in zip(caps.values(), ("match_id", "member", "community", "''"), strict=True):
            sums = database.execute(f"SELECT sum(picodollars) FROM calls GROUP BY {whose}").fetchall()
            assert Decimal(cap) / 4 < Decimal(max(sums)[0]) / 10**12 <= Decimal(cap)


async def test_fifty_debates_at_once_under_a_dollar_a_day_with_a_kill_in_the_middle(provider, tmp_path):
    environment = {**provider_settings(provider), "HUSTINGS_DAILY_BUDGET_USD": "1"}
    provider.will("con", *[Say("Cut off", asyncio.Event())] * 3)
    async with serving(**environment) as server, aiohttp.ClientSession(server.url) as session:
        seats = {"pro": "sonnet", "con": "sonnet", "judge": "sonnet"}
        answers = await asyncio.gather(*(Api(session).create(**seats) for _ in range(50)))
        started = [answer["debate_id"] for answer in answers if answer.status == 200]
        refused = [answer for answer in answers if answer.status != 200]
        assert len(started) >= 3
        assert {answer.error for answer in refused} == {(402, "OVER_BUDGET")}
        assert all("daily budget of $1.00" in answer.message for answer in refused)
        await until(lambda: len(provider.asked("con")) >= 3)
        await server.finish(signal.SIGKILL)

    async with serving(**environment):
        with closing(sqlite3.connect(tmp_path / "hustings.db")) as database:
            endings = "SELECT status, winner FROM matches"
            await until(lambda: database.execute(endings).fetchall() == [("completed", "pro")] * len(started))
            sums = "SELECT sum(coalesce(picodollars, most_picodollars)), sum(outcome = 'unfinished') FROM calls"
            at_most, cut_off = database.execute(sums).fetchone()
    assert (cut_off, at_most <= 10**12) == (3, True)


@pytest.mark.parametrize("judge", ["sonnet", "none"])
async def test_the_least_that_opens_a_blind_debate_pays_for_a_whole_round(stage, provider, judge):
    provider.bill, provider.delay = the_most, asyncio.Event()
    waiting = await in_chat(stage, format="blind", judge=judge, vote="on")
    least = stage.host.budget.balances(Payer(waiting.id))[0].held
    await waiting.submit(Stop(stage.clock.now()))
    await stage.restart(HUSTINGS_MATCH_BUDGET_USD=f"{least + Decimal('0.0001'):.4f}")
    live = await stage.debate(format="blind", judge=judge)
    await until(lambda: len(provider.requests) == 2)
    provider.delay.set()
    await until(lambda: live.state.ended)
    assert (live.state.misses, len(live.state.speeches), live.state.closing.round) == ((), 2, 1)
    assert [len(card.ballots) for card in live.state.scorecards] == ([] if judge == "none" else [2])
    assert await spent(stage, live) <= least
