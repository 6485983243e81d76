"""`/metrics`: who may read it, and that each figure follows what happened."""

import asyncio
import re
import time

import pytest

from hustings.adapters.http.metrics import PULSE_SECONDS
from tests.support.clock import until
from tests.support.operating import scrape
from tests.support.provider import Fail, Say
from tests.support.rest import SPEECH
from tests.support.shared import PROJECT


async def test_in_local_mode_it_is_for_this_machine_alone(stage):
    for headers in ({"Host": "example.org"}, {"Origin": "https://example.org"}, {"X-Forwarded-For": "192.0.2.1"}):
        assert (await stage.api.get("/metrics", headers=headers)).error == (403, "FORBIDDEN")


async def test_in_public_mode_it_needs_the_token(stage):
    await stage.restart(HUSTINGS_PUBLIC_URL="https://debates.example")
    assert (await stage.api.get("/metrics")).error == (403, "FORBIDDEN")
    await stage.restart(HUSTINGS_API_TOKEN="dummy-token", HUSTINGS_DAILY_BUDGET_USD="none")
    assert (await stage.api.get("/metrics")).error == (401, "MISSING_AUTH")
    assert (await stage.api.get("/metrics", headers={"Authorization": "Bearer other"})).status == 401
    seen = await scrape(stage, headers={"Authorization": "Bearer dummy-token"})
    assert (seen["database_writable"], "daily_budget_left_usd" in seen) == (1, False)


async def test_speeches_and_misses_count_once_however_often_they_are_read(stage, clock):
    pro, con = await stage.api.two_bots(total_rounds=2)
    await pro.speak()
    assert [(await scrape(stage))["speeches_total"] for _ in range(2)] == [1, 1]
    await stage.restart()
    assert (await scrape(stage))["speeches_total"] == 0

    live = stage.only_match
    await con.speak()
    clock.advance(stage.host.policy.turn_seconds)
    await until(lambda: live.state.misses)
    assert (await scrape(stage))["misses_total timeout"] == 1
    await con.speak(f"In closing: {SPEECH}")
    await until(lambda: live.state.ended)
    seen = await scrape(stage)
    assert (seen["speeches_total"], seen["misses_total timeout"], seen["matches_ended_total completed"]) == (2, 1, 1)


async def test_live_matches_sockets_and_streams(stage, sockets):
    idle = await scrape(stage)
    await stage.api.create()
    await sockets.two_bots()
    watched = (await stage.api.create())["debate_id"]
    async with stage.api.session.get(f"/api/debate/{watched}/events") as stream:
        await stream.content.readline()
        seen = await scrape(stage)
    names = ("live_matches waiting", "live_matches active", "live_matches paused", "open_websockets", "open_streams")
    assert [seen[name] for name in names] == [2, 1, 0, 2, 1]
    assert seen.keys() == idle.keys()  # so no label holds a topic, a name or an id
    assert seen["database_commit_seconds_count"] > idle["database_commit_seconds_count"]


async def test_model_calls_and_money(stage, provider, clock):
    hold = asyncio.Event()
    provider.will("pro", Say(hold, SPEECH))
    provider.will("con", Fail(529))
    live = await stage.debate(rounds=1, judge="none")
    await until(lambda: provider.asked("pro"))
    assert (await scrape(stage))["daily_budget_left_usd"] < 20  # held, though nothing is spent yet
    clock.advance(7)
    hold.set()
    await until(lambda: provider.asked("con"))
    await clock.run_until(lambda: live.state.ended, step=0.05)

    seen, spent = await scrape(stage), float((await stage.host.store.ledger.spend(live.id)).usd)
    assert (seen["model_call_seconds_count done"], seen["model_call_seconds_count failed"]) == (2, 1)
    assert seen["model_call_seconds_sum done"] >= 7
    assert seen["model_spend_usd_total"] == pytest.approx(spent) != 0
    assert seen["daily_budget_left_usd"] == pytest.approx(20 - spent)


async def test_a_blocked_loop_shows_as_lag(stage):
    time.sleep(PULSE_SECONDS + 0.1)  # noqa: ASYNC251
    assert (await scrape(stage))["event_loop_lag_seconds_sum"] >= 0.1


async def test_the_docs_name_every_metric_and_the_alerts_no_other(club, stage):
    def ours(text):
        return {re.sub("_(bucket|count|sum)$", "", name) for name in re.findall(r"\bhustings_[a-z_]+", text)}

    async with stage.api.session.get("/metrics") as response:
        served = ours(await response.text())
    assert ours((PROJECT / "docs/operating.md").read_text(encoding="utf-8")) == served
    assert set() < ours((PROJECT / "deploy/alerts.yml").read_text()) <= served
