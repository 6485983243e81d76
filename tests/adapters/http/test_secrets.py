"""Outside bots in a blind round or beside a vote, and all that can be read of a match while it has a secret."""

import asyncio
import itertools
from contextlib import suppress

import aiohttp

from hustings.bot.core.commands import CastVote, Pause, Resume, StartVote, Stop
from hustings.bot.core.judging.audience import Stance
from hustings.bot.core.seats import Member
from hustings.bot.report.documents.chart import chart
from hustings.bot.report.documents.data import in_full
from tests.support.clock import until
from tests.support.provider import Say
from tests.support.rest import SPEECH
from tests.support.stage import TOPIC

SECRET = f"Aardvarks settle it. {SPEECH}"
API_PARTS, PAGE_PARTS = ("", "/events"), ("", "/events", "/report")


async def everything_shown(stage, match_id):
    """By route, to the holder of the watch token, who sees the most."""
    live, token = await stage.host.find(match_id), stage.host.watch_token(match_id)

    async def read(path):
        body = b""
        async with aiohttp.request("GET", stage.http.local_url + path, params={"token": token}) as response:
            assert response.status == 200, path
            body = await response.content.readany()
            with suppress(TimeoutError):  # a stream stays open
                while chunk := await asyncio.wait_for(response.content.readany(), 0.3):
                    body += chunk
        return path, body.decode()

    paths = [f"/api/debate/{match_id}{part}" for part in API_PARTS] + [f"/watch/{match_id}{p}" for p in PAGE_PARTS]
    return dict(await asyncio.gather(*map(read, paths))) | {"export": str(in_full(live.state, []))}


async def routes_showing(stage, match_id, text):
    shown = await everything_shown(stage, match_id)
    return {text in body for body in shown.values()}


async def test_a_blind_speech_is_on_no_route_until_both_are_in(stage):
    pro, con = await stage.api.two_bots(format="blind", total_rounds=2)
    assert [(await bot.poll())["next_speaker"] for bot in (pro, con)] == [pro.identifier, con.identifier]
    accepted = await con.speak(SECRET)
    assert (await con.speak(SECRET)).json == accepted.json
    assert (await con.speak(SPEECH)).error == (409, "NOT_YOUR_TURN")
    await stage.restart()
    for bot in (pro, con):
        poll = await bot.poll()
        assert (poll["next_speaker"], poll["debate_log"], poll["handed_in"]) == (pro.identifier, [], bot is con)
    assert await routes_showing(stage, pro.debate_id, "Aardvarks") == {False}
    await pro.speak()
    assert await routes_showing(stage, pro.debate_id, "Aardvarks") == {True}
    ended, _ = await asyncio.gather(pro.play(), con.play())
    assert [entry["side"] for entry in ended["debate_log"]] == ["supporting", "opposing"] * 2


async def test_a_models_blind_draft_and_a_stopped_rounds_speech_are_shown_to_nobody(stage, provider, clock):
    rest = asyncio.Event()
    provider.will("pro", Say("Aardvarks settle it. ", rest, SPEECH))
    match_id = (await stage.api.create(format="blind", pro="sonnet"))["debate_id"]
    await stage.api.join(match_id)
    live = stage.only_match
    await until(lambda: provider.asked("pro"))
    assert await routes_showing(stage, match_id, "Aardvarks") == {False}
    assert [draft.text for draft in live.drafts.values()] == [""]
    rest.set()
    await until(lambda: live.state.handed_in)
    await live.submit(Stop(clock.now()))
    assert await routes_showing(stage, match_id, "Aardvarks") == {False}


async def test_each_socket_is_named_once_a_blind_round(sockets):
    pro, con = await sockets.two_bots(format="blind", total_rounds=2)
    assert [bot.start["next_speaker"] for bot in (pro, con)] == [pro.identifier, con.identifier]
    await pro.speak(SECRET)
    await pro.sees("debate_update", next_speaker=con.identifier)
    assert "Aardvarks" not in str([pro.heard, con.heard])
    await con.speak()
    ended, _ = await asyncio.gather(pro.play(), con.play())
    assert (len(ended["debate_log"]), pro.calls, con.calls) == (4, 2, 2)


async def test_scores_and_tallies_are_on_no_route_until_the_second_vote_closes(stage, site, sockets, clock):
    async def vote(number, stance):
        await until(lambda: live.state.vote)
        await live.submit(StartVote(clock.now(), number))
        await live.submit(CastVote(clock.now(), number, Member("chat:77", "Zelda"), stance))

    live = await site.chat_debate(TOPIC, rounds=1, vote="on", pro="any-bot", con="any-bot")
    pro, con = await stage.api.join(live.id), await sockets.join(live.id)
    await vote(1, Stance.FOR)
    assert ((await pro.poll())["next_speaker"], (await con.next("debate_start"))["next_speaker"]) == ("", "")
    playing = asyncio.gather(pro.play(), con.play())
    clock.advance(120)
    await until(lambda: live.state.speeches)
    await vote(2, Stance.AGAINST)
    await live.submit(Pause(clock.now()))
    await live.submit(Resume(clock.now()))
    hidden = await everything_shown(stage, live.id)
    (voter,) = live.state.cast[1]
    for text in ("7.5", "reason.", "→", "Zelda", voter):
        assert [route for route, body in hidden.items() if text in body] == [], text
    assert chart(live.state) is None
    assert "the audience is voting" in hidden[f"/watch/{live.id}"]

    clock.advance(120)
    for ended in await playing:
        assert ended["debate_result"]["audience"] == {
            "winner": "opposing",
            "before": {"for": 1, "against": 0, "undecided": 0},
            "after": {"for": 0, "against": 1, "undecided": 0},
        }
    assert await routes_showing(stage, live.id, "7.5") == {True}
    assert await routes_showing(stage, live.id, voter) == {False}


async def test_votes_survive_a_restart(stage, site, clock):
    live = await site.chat_debate(TOPIC, vote="on")
    await live.submit(CastVote(clock.now(), 1, Member("chat:77", "Zelda"), Stance.FOR))
    await stage.restart(down_for=3600)
    state = stage.only_match.state
    assert (state.turnout(1), state.vote_seconds_left(clock.now())) == (1, 120)


async def test_over_http_votes_are_refused_and_oxford_says_that_it_has_none(stage):
    refusal = await stage.api.create(vote=True)
    assert (refusal.error, "needs an audience" in refusal.message) == ((400, "INVALID_MESSAGE_FORMAT"), True)
    assert "`total_rounds` must be at least 3" in (await stage.api.create(format="oxford", total_rounds=2)).message
    assert "no audience votes" in (await stage.api.create(format="oxford"))["rules"]


async def test_only_the_watch_token_shows_a_reader_which_budget_ran_out(stage, sockets):
    await stage.restart(HUSTINGS_MATCH_BUDGET_USD="0.3")
    for join in (stage.api.join, sockets.join):
        debate_id = (await stage.api.create(total_rounds=20, con="sonnet", judge="sonnet"))["debate_id"]
        told = str(await (await join(debate_id)).play())
        assert ("Closed early" in told, "BUDGET" in told, "$" in told) == (True, False, False)
    paths = [f"/api/debate/{debate_id}{part}" for part in API_PARTS] + [f"/watch/{debate_id}{p}" for p in PAGE_PARTS]
    for path, params in itertools.product(paths, [{}, {"token": stage.host.watch_token(debate_id)}]):
        async with stage.api.session.get(path, params=params) as response:
            shown = await response.text()
        assert (response.status, "Closed early" in shown, "MATCH_BUDGET" in shown) == (200, True, bool(params)), path
