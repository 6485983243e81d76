"""What the pages give to whom, over plain HTTP."""

import asyncio
import json
import re
from types import SimpleNamespace

import aiohttp
import pytest

from hustings.adapters.chat.commands.status import status as status_answer
from hustings.adapters.chat.render.cards import Cards
from hustings.bot.core.commands import AddFact, Decide, Stop
from hustings.bot.core.outcomes import Choice, Reason
from hustings.bot.core.refusals import Code, Problem
from hustings.bot.engine.viewing.access import link_for_the_chat
from hustings.bot.formats.public_names import Role
from tests.support.acp_agent import ScriptedAgent, asks
from tests.support.clock import until
from tests.support.meeting import task
from tests.support.provider import Say, ballot
from tests.support.stage import TOPIC

PARTS = ("", "/events", "/report")


async def next_update(response):
    fields = dict(line.split(": ", 1) for line in (await response.content.readuntil(b"\n\n")).decode().split("\n")[:2])
    return SimpleNamespace(cursor=fields["id"], **json.loads(fields["data"]))


async def test_a_private_match_looks_like_no_match_without_its_token(site, stage):
    live, other = [await site.chat_debate("Quokkas", rounds=1) for _ in "ab"]
    await until(lambda: live.state.ended)
    for part in PARTS:
        unknown = await site.get(site.page_of("debate-unknown", part))
        for token in ("", "é", stage.host.watch_token(other.id)):
            assert await site.get(f"{site.page_of(live.id, part)}?token={token}") == unknown
        assert "Speech" in (await site.get(site.page_of(live.id, part, token=True)))[1]
    assert "Quokkas" not in (await site.get(site.url("/")))[1]


async def test_while_bots_play_only_the_token_shows_scores_and_at_the_end_they_fill_in(site, stage):
    bot = await stage.api.join((await stage.api.create(con="sonnet", judge="sonnet", total_rounds=2))["debate_id"])
    await bot.speak()
    await bot.sees(current_round=2)
    for part in ("", "/report"):
        assert not re.search(r"The pro reason|>7\.5<|Pro 7\.5", (await site.get(site.page_of(bot.debate_id, part)))[1])
        assert "The pro reason" in (await site.get(site.page_of(bot.debate_id, part, token=True)))[1]
    async with aiohttp.request("GET", site.page_of(bot.debate_id, "/events?after=0s")) as response:
        first = await next_update(response)
    assert "Speech 1 by con" in str(first)
    assert not re.search(r"The pro reason|7\.5", str(first))
    await bot.play()
    async with aiohttp.request("GET", site.page_of(bot.debate_id, f"/events?after={first.cursor}")) as response:
        assert str((await next_update(response)).entries).count("<bdi>The pro reason") == 2


async def test_cost_and_the_cause_of_a_stop_need_the_token(site, stage, clock):
    live = stage.host.live[(await stage.api.create(pro="sonnet"))["debate_id"]]
    await stage.api.join(live.id)
    await until(lambda: live.state.speeches)
    problem = Problem(Code.MATCH_BUDGET, {"limit": "2.00", "needed": "1.23", "left": "0.10", "setting": "x"})
    await live.submit(Stop(clock.now(), Reason.MODEL_FAILED, problem))
    for part in PARTS:
        status, text = await site.get(site.page_of(live.id, part))
        assert (status, "$" in text, "Spent" in text) == (200, False, False)
        assert "$1.23" in (await site.get(site.page_of(live.id, part, token=True)))[1]
    assert "Spent" in (await site.get(site.page_of(live.id, "/report", token=True)))[1]


async def test_an_agents_requests_are_never_shown_and_the_background_needs_the_token(site, stage, provider, clock):
    ScriptedAgent("coder", signs={"Deliver this": [asks("make deploy"), "Done."]}, default="Can do {n}.").configure()
    await stage.restart()
    stage.host.agent_seats.attended = True
    provider.will("plan", json.dumps({"tasks": [task(needs_action=True)]}))
    live = await stage.brainstorm(rounds=1, executor="agent:coder", deliver=True, context="Hush: our runway")
    await live.submit(AddFact(clock.now(), "Hush: our burn"))
    turn = await until(lambda: live.state.turn_of(Role.SPONSOR))
    await live.submit(Decide(clock.now(), turn.id, Role.SPONSOR, Choice.YES))
    await until(lambda: live.state.permissions)
    await live.submit(Stop(clock.now()))
    for part in PARTS:
        public, trusted = [(await site.get(site.page_of(live.id, part, token=token)))[1] for token in (False, True)]
        assert ("Can do" in public, "Hush" in public, "Hush" in trusted) == (True, False, True)
        assert "make deploy" not in public + trusted


async def test_streams_are_bounded_and_one_that_is_never_read_holds_up_nobody(site, stage, provider, monkeypatch):
    monkeypatch.setattr("hustings.bot.engine.viewing.streams.STREAMS_PER_MATCH", 1)
    provider.will("pro", Say("A speech that is long enough to count, ", go_on := asyncio.Event(), "once it is whole."))
    live = await stage.debate(rounds=1)
    events = site.page_of(live.id, "/events")
    async with aiohttp.request("GET", events):
        assert (await site.get(events))[0] == 429
        go_on.set()
        await until(lambda: live.state.ended)
    await until(lambda: stage.host.streams.has_room(live.id))


async def test_the_front_page_is_paged_and_filtered(site, stage, clock):
    for number in range(22):
        clock.advance(1)
        await stage.api.create(topic=f"Motion {number}")
    await stage.api.two_bots(topic="Motion 99")
    await stage.api.create(topic="Motion 50", pro="bot", con="bot")

    async def listed(query):
        return [int(number) for number in re.findall(r">Motion (\d+)<", (await site.get(site.url(f"/{query}")))[1])]

    assert await listed("?status=active") == [99]
    assert await listed("?status=waiting") == list(range(21, 1, -1))
    assert 'href="/?status=waiting&amp;page=2"' in (await site.get(site.url("/?status=waiting")))[1]
    assert await listed("?page=2") == [2, 1, 0]


async def test_the_front_page_gives_the_address_from_the_settings_and_the_room_to_its_own(site, stage):
    assert 'href="/room"' in (await site.get(site.url("/")))[1]
    await stage.restart(HUSTINGS_PUBLIC_URL="https://club.example")
    _, text = await site.get(site.url("/"), Host="forged.example")
    assert ("hustings play https://club.example" in text, "wss://club.example/debate" in text) == (True, True)
    assert ("forged" in text, "/room" in text) == (False, False)


@pytest.mark.parametrize(
    ("query", "accepted", "language"),
    [
        ("", "zh-CN,en;q=0.8", "zh-Hans"),
        ("", "fr, zh;q=0.2, en;q=0.7", "en"),
        ("?lang=en", "zh", "en"),
        ("", ";q=,", "en"),
    ],
)
async def test_the_front_page_speaks_the_readers_language(site, query, accepted, language):
    assert f'<html lang="{language}">' in (await site.get(site.url(f"/{query}"), **{"Accept-Language": accepted}))[1]


async def test_a_browser_gets_a_page_for_a_failure_and_a_program_gets_json(site, stage):
    for path, status in (("/nowhere", 404), ("/static/none.css", 404), ("/?page=0", 400)):
        answer = await site.get(site.url(path))
        assert (answer[0], "<h1>There is no such page" in answer[1]) == (status, True)
    assert (await stage.api.get("/nowhere")).error == (404, "NOT_FOUND")
    assert (await stage.api.get("/api/debate/x", headers={"Accept": "text/html"})).error == (404, "DEBATE_NOT_FOUND")
    assert not any(path.startswith(("/watch", "/static")) for path in (await stage.api.get("/openapi.json"))["paths"])


async def test_a_chat_gets_the_link_if_it_can_reach_it(site, stage):
    in_chat, in_room = [await site.chat_debate(TOPIC, platform, pro="me") for platform in ("chat", "web")]
    assert link_for_the_chat(stage.host, in_chat.state.terms) is None
    link = link_for_the_chat(stage.host, in_room.state.terms)
    assert TOPIC in (await site.get(link))[1]
    assert Cards(in_room.state, None, in_own_thread=False, page=link).opening().body.endswith(f"]({link})")
    assert f"<{link}>" in await status_answer(stage.host, in_room, stage.http.address)

    public = stage.host.live[(await stage.api.create())["debate_id"]]
    await stage.restart(HUSTINGS_PUBLIC_URL="https://club.example")
    assert link_for_the_chat(stage.host, public.state.terms) == f"https://club.example/watch/{public.id}"
    assert link_for_the_chat(stage.host, in_chat.state.terms).endswith(f"?token={stage.host.watch_token(in_chat.id)}")


async def test_a_scorecard_holds_both_ballots_and_says_when_they_disagree(site, stage, provider):
    provider.will("ballot", ballot(8, 6), ballot(6, 7))
    _, page = await site.get(site.page_of((await stage.finished(rounds=1)).id))
    assert "<em>Too close to call" in page
    ballots = page.partition("<details>")[2].partition("</details>")[0]
    assert [text in ballots for text in ("Reading 1", "Pro 8.0", "Reading 2", "Pro 6.0")] == [True] * 4
