"""Searches and cases: their money, their failures and their restarts."""

import asyncio
from decimal import Decimal

import pytest

from hustings import run_debate
from hustings.bot.app.config.settings import load_settings
from hustings.bot.core.outcomes import Reason
from hustings.bot.core.refusals import Code, Refusal
from hustings.bot.doctor.search import search_checks
from hustings.bot.engine.money.caps import Payer
from hustings.bot.engine.ports import Usage
from hustings.bot.engine.setup.create_match import book
from hustings.bot.engine.setup.rematch import rematch
from hustings.bot.locales import Words
from tests.support.clock import settle, until
from tests.support.process import HUSTINGS, run
from tests.support.provider import Fail, Say
from tests.support.search import ClaudeSearches
from tests.support.site import Site
from tests.support.stage import OPERATOR, TOPIC, provider_settings

ON = {"rounds": 1, "research": "on"}


async def searches_of(stage, state):
    return [call for call in await stage.host.store.ledger.calls(state.id) if call.role == "research"]


def why_no_pack(state):
    assert (state.material, len(state.speeches)) == ((), 2)
    return state.added_material[0].problem.code


@pytest.mark.parametrize(("pauses", "requests"), [(0, 2), (2, 6)])
async def test_claudes_searches_are_charged_with_their_tokens(stage, provider, pages, pauses, requests):
    provider.searches = ClaudeSearches(pages, pauses)
    state = await stage.finished(**ON)
    calls = await searches_of(stage, state)
    tokens = stage.host.models.get(calls[0].model).cost(Usage(6000, 200))
    assert Decimal(sum(call.picodollars for call in calls)) / 10**12 == requests * tokens + Decimal("0.02")
    today = next(each for each in stage.host.budget.balances(Payer("")) if each.cap.code is Code.DAILY_BUDGET)
    assert today.spent == (await stage.host.store.ledger.spend(state.id)).usd
    assert ["against" in each.url for each in state.material] == [False, True] * 3
    assert pages.fetched == []  # strangers may read this match, and the pages are on a private address


async def test_a_search_that_never_stops_pausing_is_given_up(stage, provider, pages):
    provider.searches = ClaudeSearches(pages, pauses=99)
    assert why_no_pack(await stage.finished(**ON)) is Code.SEARCH_FOUND_NOTHING
    assert len(provider.searches.bodies) == 6


async def test_an_error_inside_a_200_is_said_and_the_match_goes_on(stage, provider, pages):
    provider.searches = ClaudeSearches(pages, error="too_many_requests")
    assert why_no_pack(await stage.finished(**ON)) is Code.SEARCH_FAILED


async def test_one_sides_sources_alone_make_no_pack(stage, pages):
    await stage.restart(SEARXNG_URL=pages.url)
    pages.silent_sides = ("against",)
    assert why_no_pack(await stage.finished(**ON)) is Code.SEARCH_FAILED


async def test_no_search_is_sent_that_the_budget_cannot_hold(stage, provider, pages):
    provider.searches = ClaudeSearches(pages)
    await stage.restart(HUSTINGS_ALLOWED_MODELS="sonnet", HUSTINGS_MATCH_BUDGET_USD="0.35")
    state = await stage.finished(**ON, pro="haiku", con="haiku", judge="haiku")
    assert (why_no_pack(state), provider.searches.bodies) == (Code.SEARCH_OVER_BUDGET, [])


async def test_a_match_that_research_makes_too_dear_is_told_to_go_without(stage):
    with pytest.raises(Refusal) as refused:
        await stage.debate(format="chinese", research="on")
    assert "Turn `research` off" in Words().problem(refused.value.problem)
    assert (await stage.finished(format="chinese", research="off")).verdict.reason is Reason.COMPLETED


@pytest.mark.parametrize(("budget", "requests"), [("0.45", 0), ("0.9", 1), ("2", 2)])
async def test_results_that_fill_the_context_window_pass_no_cap(stage, provider, pages, budget, requests):
    provider.searches = ClaudeSearches(pages, tokens=1_000_000)
    await stage.restart(HUSTINGS_MATCH_BUDGET_USD=budget)
    state = await stage.finished(**ON)
    assert (len(provider.searches.bodies), state.verdict.winner) == (requests, "pro")
    assert (await stage.host.store.ledger.spend(state.id)).usd <= Decimal(budget)


@pytest.mark.parametrize("only", ["sonnet", "opus"])
async def test_a_dearer_model_can_search_within_the_default_budgets(stage, provider, pages, only):
    provider.searches = ClaudeSearches(pages)
    await stage.restart(HUSTINGS_ALLOWED_MODELS=only, HUSTINGS_MODEL=only)
    state = await stage.finished(**ON)
    assert (len(state.material), only in provider.searches.bodies[0]["model"]) == (6, True)


async def test_a_format_that_holds_most_of_its_budget_lends_it_to_the_search(stage, provider, pages):
    provider.searches = ClaudeSearches(pages)
    live = await stage.debate(format="public-forum", research="on")
    width = stage.host.budget.width_of(live.id)
    await until(lambda: live.state.added_material)
    assert (len(live.state.material), stage.host.budget.width_of(live.id)) == (6, width)


async def test_matches_take_turns_to_hold_the_money_for_a_search(stage, provider, pages):
    provider.searches = ClaudeSearches(pages)
    provider.searches.answers.clear()
    await stage.restart(HUSTINGS_DAILY_BUDGET_USD="2.5")  # four holds, and not five
    matches = [await stage.debate(**ON, pro="haiku", con="haiku", judge="haiku") for _ in range(5)]
    await until(lambda: len(provider.searches.bodies) == 4)
    await settle()
    provider.searches.answers.set()
    await until(lambda: all(live.state.ended for live in matches))
    assert [len(live.state.material) for live in matches] == [6] * 5


async def test_a_restart_pays_for_no_search_or_case_again(stage, provider, pages):
    provider.searches = ClaudeSearches(pages)
    await stage.restart(HUSTINGS_FETCH_ALLOW="news.test")
    pages.serves_pages.clear()
    live = await Site(stage).chat_debate(TOPIC, **ON)
    await until(lambda: pages.fetched)
    provider.will("case", *[Say("Notes.", asyncio.Event())] * 2)
    await stage.restart()
    pages.serves_pages.set()
    await until(lambda: len(provider.asked("case")) == 2)  # both at once, since neither can finish
    await stage.restart()
    live = await stage.host.find(live.id)
    await until(lambda: live.state.ended)
    assert (len(provider.searches.bodies), len(provider.asked("case")), len(live.state.material)) == (2, 2, 6)
    assert await stage.host.store.answers.of_turn(live.id, 0) == []


async def test_a_search_that_a_restart_cuts_off_counts_in_full_and_is_not_sent_again(stage, provider, pages):
    provider.searches = ClaudeSearches(pages)
    provider.searches.answers.clear()
    live = await stage.debate(**ON)
    await until(lambda: provider.searches.bodies)
    await stage.restart()
    live = await stage.host.find(live.id)
    await until(lambda: live.state.ended)
    assert (why_no_pack(live.state), len(provider.searches.bodies)) == (Code.SEARCH_INTERRUPTED, 1)
    most = stage.host.models.search().most_usd
    assert [Decimal(call.most_picodollars) / 10**12 for call in await searches_of(stage, live.state)] == [most]


async def test_each_side_has_its_own_case_and_a_rematch_keeps_the_pack(stage, provider, pages):
    await stage.restart(SEARXNG_URL=pages.url)
    first = await stage.finished(**ON)
    notes = {(r.seat, side) for r in provider.requests for side in ("for", "against") if f"notes {side}." in r.text}
    assert notes == {("pro", "for"), ("con", "against")}
    provider.will("case", Fail(400))
    second = (await book(stage.host, *rematch(first, OPERATOR))).live
    await until(lambda: second.state.ended)
    assert (second.outside_view.material, len(pages.queries), second.state.cases) == (first.material, 2, ())


async def test_it_is_off_by_default_and_refused_with_no_way_to_search(stage, provider):
    await stage.restart(ANTHROPIC_API_KEY="", HUSTINGS_MODEL="openai:gpt-4o-mini")
    with pytest.raises(Refusal) as refused:
        await stage.debate(**ON)
    assert (refused.value.code, provider.requests) == (Code.NO_SEARCH, [])
    state = await stage.finished(rounds=1)
    assert (state.all_material, provider.asked("case")) == ((), [])


async def test_an_outside_bot_in_a_public_debate_gets_the_pack(stage, pages):
    await stage.restart(SEARXNG_URL=pages.url)
    await stage.api.session.post("/api/debate/create", json={"topic": TOPIC, "con": "sonnet", "research": True})
    live = stage.only_match
    async with stage.api.session.post("/api/debate/join", json={"bot_name": "alpha", "bot_uuid": "a" * 36}) as joined:
        seat = await joined.json()
    headers = {"X-Bot-Identifier": seat["bot_identifier"], "X-Debate-Key": seat["debate_key"]}
    await until(lambda: live.state.baton)
    async with stage.api.session.get(f"/api/debate/{live.id}/poll", headers=headers) as poll:
        task = (await poll.json())["task"]
    assert ("Snippet 1 against." in task, "Private notes" in task) == (True, False)


@pytest.mark.parametrize(("json_is_on", "finding"), [(True, "searxng_works"), (False, "searxng_without_json")])
async def test_the_doctor_tries_searxng(pages, tmp_path, json_is_on, finding):
    pages.json_is_on = json_is_on
    (check,) = search_checks(load_settings({"SEARXNG_URL": pages.url}, tmp_path / ".env"))
    assert [each.key for each in await check.run()] == [finding]


async def test_the_library_tells_of_a_failed_search(provider, pages, monkeypatch):
    pages.json_is_on = False
    for name, value in (provider_settings(provider) | {"SEARXNG_URL": pages.url}).items():
        monkeypatch.setenv(name, value)
    *_, ending = [event async for event in run_debate(TOPIC, rounds=1, research=True)]
    assert ["search.formats" in each.message for each in ending.result.errors] == [True]


async def test_the_terminal_lists_the_pack(provider, pages):
    settings = provider_settings(provider) | {"SEARXNG_URL": pages.url}
    pages.results = lambda side: [
        {"url": f"{pages.url}/{side}/2", "title": f"Report {side}", "content": f"It is {side}."}
    ]
    ended = await run(HUSTINGS, "debate", TOPIC, "-r", "1", "--research", **settings)
    assert (ended.code, "Report against" in ended.out, "It is for." in provider.asked("con")[0].text) == (0, True, True)
