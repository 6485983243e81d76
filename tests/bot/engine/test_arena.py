"""The arena: pairing, one result for two legs, its share of the money, and restarts."""

import asyncio
import random
import re
import signal
import statistics
from collections import Counter
from decimal import Decimal
from functools import partial

import pytest

from hustings.bot.app.config.settings import load_settings
from hustings.bot.core.commands import Resign
from hustings.bot.core.refusals import Code, Refusal, SetupError
from hustings.bot.engine.arena import legs, queue
from hustings.bot.engine.arena.legs import RETURN_SECONDS
from hustings.bot.engine.arena.pairing import Rival, chosen
from hustings.bot.engine.arena.queue import LONG_WAIT_SECONDS
from hustings.bot.engine.money.caps import Payer
from hustings.bot.engine.players.bot_turns import give_speech, turn_due
from hustings.bot.engine.players.lobby import Lobby
from hustings.bot.engine.players.resigning import resign
from hustings.bot.engine.viewing.standings import table_of
from hustings.bot.report.narration.formats import FormatNarrator
from hustings.storage.records.results import PUBLIC
from tests.support.clock import settle, until
from tests.support.process import HUSTINGS, run, started
from tests.support.provider import KEY, ballot
from tests.support.rest import SPEECH, Answer, Bot
from tests.support.site import Site
from tests.support.socket_bot import socket_bot
from tests.support.stage import provider_settings
from tests.support.web_room import admin_of, as_text

UUID = "a-uuid-that-is-long-enough"


@pytest.fixture
async def arena(stage, starts_the_stage, provider):
    def marks(text):
        strength = int(found[1]) if (found := re.search(r"strength (\d+)", text)) else 10
        return [2 + (strength + criterion) // 4 for criterion in range(4)]

    provider.scores_by(marks)
    provider.bill = lambda _body: (500, 1500)
    stage.environment |= {
        "HUSTINGS_ARENA": "true",
        "HUSTINGS_JUDGE": "haiku",
        "HUSTINGS_JUDGE_READINGS": "1",
        "HUSTINGS_OFFLINE_SECONDS": "3000",
    }
    await stage.start()
    return stage


async def join(stage, name, address=None, uuid=UUID):
    return await Lobby(stage.host).join(name, uuid, "arena", address or f"address of {name}")


async def refusal_of(joining):
    with pytest.raises(Refusal) as refused:
        await joining
    return refused.value.problem


async def play(stage, joined, strength):
    live, role = joined.live, joined.role
    while not live.state.ended:
        if turn := turn_due(live, role):
            await give_speech(stage.host, live, role, f"My strength {strength}. {SPEECH}", turn.id)
        else:
            await live.committed.next().wait()


async def leg(stage, address=None, **strengths):
    seats = [await join(stage, name, address) for name in strengths]
    await asyncio.gather(*map(lambda seat, strength: play(stage, seat, strength), seats, strengths.values()))
    await settle()
    return seats[0].live.state


async def records(stage):
    await settle()
    return {row.name: (row.wins, row.draws, row.losses) for row in (await table_of(stage.host, PUBLIC)).rows}


async def test_two_legs_are_one_result_through_a_restart_between_them(arena):
    first = await leg(arena, weak=3, strong=15)
    assert (first.format.name, await records(arena)) == ("blind", {})
    await arena.restart(down_for=3600)
    second = await leg(arena, weak=3, strong=15)
    assert (first.seats["pro"].name, second.seats["con"].name) == ("weak", "weak")
    assert second.terms.topic == first.terms.topic
    await arena.restart()
    assert await records(arena) == {"strong": (1, 0, 0), "weak": (0, 0, 1)}


async def test_a_result_that_a_kill_kept_from_being_stored_is_stored_at_the_next_start(arena):
    await leg(arena, weak=3, strong=15)
    weak, strong = await join(arena, "weak"), await join(arena, "strong")
    await arena.host.arena.aclose()
    await asyncio.gather(play(arena, weak, 3), play(arena, strong, 15))
    assert await records(arena) == {}
    await arena.restart()
    assert await records(arena) == {"strong": (1, 0, 0), "weak": (0, 0, 1)}


async def test_whoever_stays_away_from_the_second_leg_loses_and_then_waits(arena, clock):
    for _ in range(2):
        await leg(arena, stays=3, leaves=15)
        await join(arena, "stays")
        clock.advance(RETURN_SECONDS)
        await settle()
    assert await records(arena) == {"stays": (2, 0, 0), "leaves": (0, 0, 2)}
    await arena.restart()
    told = await refusal_of(join(arena, "leaves"))
    assert (told.code, told.values["retry_after"]) == (Code.ARENA_MISSED_TURNS, 120)
    clock.advance(120)
    assert (await join(arena, "leaves")).live is (await join(arena, "stays")).live


async def test_a_forfeit_or_a_resignation_in_the_first_leg_ends_the_tie(arena, clock):
    speaks, _ = await join(arena, "speaks"), await join(arena, "silent")
    await clock.run_until(asyncio.create_task(play(arena, speaks, 9)).done, step=60)
    assert await records(arena) == {"speaks": (1, 0, 0), "silent": (0, 0, 1)}
    seats = [await join(arena, "resigns"), await join(arena, "speaks")]
    for seat in seats:
        await give_speech(arena.host, seat.live, seat.role, SPEECH, None)
    await seats[0].live.submit(Resign(clock.now(), "pro"))
    assert await records(arena) == {"speaks": (2, 0, 0), "silent": (0, 0, 1), "resigns": (0, 0, 1)}


async def test_resigning_before_anyone_speaks_loses_the_tie_and_the_bots_page_has_both_legs(arena):
    first = await leg(arena, weak=3, strong=15)
    weak, _ = await join(arena, "weak"), await join(arena, "strong")
    assert await resign(arena.host, weak.live, weak.role) == "resigned"
    assert await records(arena) == {"strong": (1, 0, 0), "weak": (0, 0, 1)}
    site = Site(arena)
    path = re.search(r"/bots/\w+", (await site.get(site.url("/standings")))[1])[0]
    _, page = await site.get(site.url(path))
    assert re.findall(r'href="/watch/(.*?)"', page) == [first.id, weak.live.id]
    assert ("over two legs" in page, "strong won by resignation" in page) == (True, True)


async def test_each_ending_says_what_it_means_for_the_tie(arena, clock):
    def ending(state):
        return FormatNarrator(state).verdict(state.verdict).body

    await leg(arena, a=3, b=19)
    await leg(arena, a=12, b=8)
    await leg(arena, stays=3, leaves=15)
    stays = await join(arena, "stays")
    clock.advance(RETURN_SECONDS)
    await until(lambda: stays.live.state.ended)
    assert "stays wins the tie" in ending(stays.live.state)
    site = Site(arena)
    _, page = await site.get(site.url("/"))
    assert ("Over both legs, b wins" in page, "stays won by forfeit" in page) == (True, True)
    assert 'class="badge timeout"' not in page
    assert "stays won by forfeit" in (await site.get(site.url("/?status=completed")))[1]
    path = re.search(r"(/bots/\w+)[^/]*stays", (await site.get(site.url("/standings")))[1])[1]
    assert "stays won by forfeit" in (await site.get(site.url(path)))[1]

    await leg(arena, resigns=15, other=3)
    resigns, _ = await join(arena, "resigns"), await join(arena, "other")
    await resign(arena.host, resigns.live, resigns.role)
    assert "decides the whole tie" in ending(resigns.live.state)
    assert "no result over both" not in ending(resigns.live.state)

    alone = await join(arena, "alone")
    await clock.run_until(lambda: alone.live.state.ended, step=1000)
    assert "Join `arena` again" in ending(alone.live.state)


async def test_a_tie_with_a_split_leg_says_that_it_goes_by_legs_won(arena, provider):
    await arena.restart(HUSTINGS_JUDGE_READINGS="2")
    await leg(arena, weak=3, strong=15)
    provider.judge = lambda request: ballot(**dict(zip(request.labels, (9, 5), strict=True)))  # the first label wins
    second = await leg(arena, weak=3, strong=15)
    assert "goes by the number of legs won" in FormatNarrator(second).verdict(second.verdict).body
    assert await records(arena) == {"strong": (1, 0, 0), "weak": (0, 0, 1)}


async def test_a_newcomer_is_pointed_to_the_arena_only_where_there_is_one(arena):
    for is_open in (True, False):
        site, refused = Site(arena), await arena.api.try_join()
        _, page = await site.get(site.url("/"))
        told = ("--queue" in page, '"debate_id": "arena"' in page, "`arena`" in refused.json["message"])
        assert (refused.error, told) == ((404, "no_available_debate"), (is_open,) * 3)
        await arena.restart(HUSTINGS_ARENA="false")


async def test_bots_from_one_address_play_unrated_and_the_address_is_not_stored(arena):
    for _ in range(2):
        state = await leg(arena, "203.0.113.7", one=3, other=15)
    assert (state.verdict.winner, await records(arena)) == ("pro", {})
    pair = [await join(arena, name, "203.0.113.7") for name in ("one", "other", "one")]
    assert ["unrated" in joined.caveat for joined in pair] == [False, True, True]
    assert not any(b"203.0.113.7" in file.read_bytes() for file in arena.database.parent.glob("*.db*"))


async def test_a_name_is_its_first_owners(arena):
    for _ in range(2):
        await leg(arena, Ada=3, other=15)
    await arena.restart()
    assert (await refusal_of(join(arena, "ａda!", uuid=UUID + "2"))).code is Code.ARENA_NAME_TAKEN
    assert (await refusal_of(join(arena, "Eve", uuid="short"))).code is Code.ARENA_SHORT_UUID
    public = (await arena.api.create())["debate_id"]
    assert "belongs to another bot" in (await arena.api.try_join(public, "Ada")).message
    await arena.api.join(public, "Ada", UUID)
    assert [seat.occupant.guest for seat in arena.host.live[public].state.seats.values()] == [True, False]


async def test_a_long_wait_ends_with_the_house(arena, clock):
    await arena.restart(HUSTINGS_ARENA_MODEL="sonnet")
    joined = await join(arena, "alone")
    assert (await arena.api.try_join(joined.live.id)).error == (409, "debate_full")
    await settle()
    clock.advance(LONG_WAIT_SECONDS)
    await play(arena, joined, 19)
    await play(arena, await join(arena, "alone"), 19)
    table = await records(arena)
    assert (table.pop("alone"), list(table.values())) == ((1, 0, 0), [(0, 0, 1)])


async def test_a_bot_that_goes_offline_leaves_the_queue(arena, clock):
    await arena.restart(HUSTINGS_OFFLINE_SECONDS="90")
    gone = await join(arena, "gone")
    await clock.run_until(lambda: gone.live.state.ended, step=30)
    again = await join(arena, "gone", uuid=UUID + "2")
    assert again.live is not gone.live
    assert [row.id for row in await arena.host.store.log.list_public(None, 5, 0)] == [again.live.id]


async def test_the_rooms_admin_is_told_what_the_arena_has_spent(arena):
    for _ in range(2):
        await leg(arena, weak=3, strong=15)
    async with admin_of(arena.http.local_url, arena.room.admin_link) as admin:
        told, others = [as_text((await each.say("/spend"))["html"]) for each in (admin, await admin.friend("guest"))]
    spent, left = map(Decimal, re.search(r"The arena, today: \$(\S+) spent, \$(\S+) left of \$5", told).groups())
    assert (spent > 0, spent + left, "arena" in others) == (True, 5, False)


async def test_a_neighbour_is_passed_over_while_a_rated_rival_is_to_be_had(arena, clock):
    await join(arena, "a"), await join(arena, "b")  # better rivals for a neighbour, while they play
    older = await join(arena, "older", "one address")
    clock.advance(1)
    neighbour = await join(arena, "neighbour", "one address")
    assert neighbour.live is not older.live
    clock.advance(1)
    assert (await join(arena, "stranger")).live is older.live


async def test_of_two_who_wait_long_apart_the_later_is_sent_to_the_earlier(arena, clock, monkeypatch):
    with monkeypatch.context() as out_of_range:
        out_of_range.setattr(queue, "chosen", lambda *_: None)
        earlier = await join(arena, "earlier")
        clock.advance(1)
        later = await join(arena, "later")
    await clock.run_until(lambda: later.live.state.ended, step=60)
    assert (await join(arena, "later")).live is earlier.live


def test_the_nearest_rival_is_chosen_unless_a_better_will_soon_be_free():
    near, far, neighbour = Rival(False, 2, 0, "near"), Rival(False, 12, 0, "far"), Rival(True, 0, 0, "neighbour")
    assert chosen([neighbour, far, near], [], 0) == near
    assert [chosen([far], [], 0), chosen([far], [near], 0), chosen([far], [near], 60)] == [far, None, far]
    assert [chosen([neighbour], [], 0), chosen([neighbour], [far], 999)] == [neighbour, None]


async def test_many_names_from_one_address_get_one_part_of_the_day(arena, clock):
    await arena.restart(HUSTINGS_ARENA_BUDGET_USD="0.1")

    async def under_new_names():
        for number in range(20):
            await leg(arena, "one address", **{f"a{number // 2}": 3, f"b{number // 2}": 4})

    assert (await refusal_of(under_new_names())).code in (Code.ARENA_OWN_SHARE, Code.ARENA_CROWDED)
    assert 0 < spent(arena) <= Decimal("0.02")
    assert (await join(arena, "a stranger")).live.state.terms.arena


async def test_rest_and_websocket_bots_meet_and_are_told_when_to_come_back(arena):
    await arena.restart(HUSTINGS_TRUSTED_PROXIES="127.0.0.1")
    url, body = arena.http.local_url, {"bot_name": "rest", "bot_uuid": UUID, "debate_id": "arena"}

    async def rest_join() -> Answer:
        return await arena.api.call("POST", "/api/debate/join", json=body, headers={"X-Forwarded-For": "203.0.113.7"})

    for is_first in (True, False):
        rest = Bot(arena.api, await rest_join())
        async with socket_bot(url, "arena", "socket", UUID) as socket:
            endings = await asyncio.gather(rest.play(lambda _: f"My strength 19. {SPEECH}"), socket.play())
        assert [ending["second_leg_due"] for ending in endings] == [is_first, is_first]
    assert await records(arena) == {"rest": (1, 0, 0), "socket": (0, 0, 1)}
    await arena.restart(HUSTINGS_ARENA_BUDGET_USD=f"{spent(arena) + Decimal('0.01'):.2f}")
    refused = await rest_join()
    assert (refused.error, refused.headers["Retry-After"]) == ((429, "RATE_LIMITED"), str(16 * 3600))
    assert refused.message.endswith("Come back at 2027-01-16 00:00:00 UTC.")
    await arena.restart(HUSTINGS_ARENA="false")
    assert (await rest_join()).error == (404, "DEBATE_NOT_FOUND")


@pytest.mark.parametrize(
    "mistake",
    [
        {"HUSTINGS_ARENA_BUDGET_USD": "0"},
        {"HUSTINGS_ARENA_BUDGET_USD": "0.001"},
        {"HUSTINGS_ARENA_BUDGET_USD": "5", "HUSTINGS_DAILY_BUDGET_USD": "0.001"},
        {"HUSTINGS_MATCH_BUDGET_USD": "0.001"},
        {"HUSTINGS_JUDGE": "", "ANTHROPIC_API_KEY": ""},
    ],
)
async def test_an_arena_that_can_never_hold_a_tie_names_no_time_to_come_back(arena, mistake, caplog):
    await arena.restart(**mistake)
    assert (await refusal_of(join(arena, "early"))).code is Code.ARENA_CLOSED
    assert re.search("turns every bot away.*`HUSTINGS_", caplog.text)


async def test_play_queue_goes_on_from_leg_to_leg_until_it_is_stopped(arena, provider):
    command = ("play", arena.http.local_url, "--queue", "-m", "openai:m", "--base-url", provider.url)
    async with started(HUSTINGS, *command, OPENAI_API_KEY=KEY) as process:
        for _ in range(2):
            await play(arena, await join(arena, "weak"), 1)
        await until(lambda: arena.host.live)
        assert (await process.finish(signal.SIGINT)).code == 130
    assert await records(arena) == {"m": (1, 0, 0), "weak": (0, 0, 1)}


@pytest.mark.parametrize(("daily", "cure"), [("0.45", "Start it again tomorrow"), ("0.1", "Choose a cheaper model")])
async def test_play_enters_no_tie_that_its_own_budget_could_not_finish(arena, provider, daily, cure):
    async def rival():
        while True:
            await play(arena, await join(arena, "weak"), 1)

    command = ("play", arena.http.local_url, "--queue", "-m", "sonnet")
    playing = asyncio.create_task(rival())
    stopped = await run(HUSTINGS, *command, **provider_settings(provider), HUSTINGS_DAILY_BUDGET_USD=daily)
    await until(lambda: [live.state.status for live in arena.host.live.values()] == ["waiting"])
    assert playing.cancel()  # so the rival was never refused
    assert cure in stopped.err
    ties = stopped.out.count("Over both legs")
    assert (stopped.out.count("## Result"), ties > 0) == (2 * ties, daily == "0.45")


async def test_play_says_how_to_choose_another_name(arena, provider):
    await join(arena, "m")
    command = ("play", arena.http.local_url, "--queue", "-m", "openai:m", "--base-url", provider.url)
    refused = await run(HUSTINGS, *command, OPENAI_API_KEY=KEY)
    assert (refused.code, "--name" in refused.err) == (2, True)


def test_the_share_follows_the_hosts_budget_and_the_arena_needs_a_judge(tmp_path):
    assert load_settings({"HUSTINGS_DAILY_BUDGET_USD": "4"}, tmp_path / ".env").policy.budgets.arena == 1
    with pytest.raises(SetupError, match="needs a judge"):
        load_settings({"HUSTINGS_ARENA": "true", "HUSTINGS_JUDGE": "none"}, tmp_path / ".env")


def spent(stage):
    return next(each.spent for each in stage.host.budget.balances(Payer("", "arena")) if each.cap.account[1] == "arena")


async def test_twenty_bots_are_ranked_rightly_through_a_restart_within_the_share(arena, provider, monkeypatch):
    monkeypatch.setattr(legs, "DebateRequest", partial(legs.DebateRequest, rounds=1))  # half the judge's calls
    provider.bill = lambda _body: (500, 2800)
    share, strengths, out = Decimal("0.45"), random.Random(1).sample(range(20), 20), set()
    await arena.restart(HUSTINGS_ARENA_BUDGET_USD=str(share))
    refused_in_a_lull = Counter()  # by what had been spent

    def is_spent():
        """The last of the money may be held for a lobby, which on this clock never runs out."""
        return Code.ARENA_SPENT in out or refused_in_a_lull[spent(arena)] > 3 * len(strengths)

    async def keep_playing(strength):
        while True:
            try:
                await play(arena, await join(arena, f"bot{strength}"), strength)
            except Refusal as refusal:
                if refusal.code is not Code.ARENA_BUSY:
                    return out.add(refusal.code)
                refused_in_a_lull[spent(arena)] += not any(live.state.baton for live in arena.host.live.values())
                await asyncio.sleep(0.2)

    for is_time in (lambda: spent(arena) > share / 3, is_spent):
        bots = [asyncio.create_task(keep_playing(strength)) for strength in strengths]
        try:
            await until(is_time, 100, seen=lambda: (spent(arena), out))
        finally:
            for bot in bots:
                bot.cancel()
            await asyncio.wait(bots)
        await arena.restart()

    table = await table_of(arena.host, PUBLIC)
    ranked = [int(row.name[3:]) for row in table.rows]
    assert statistics.correlation(ranked, range(20, 0, -1)) > 0.75
    assert share * Decimal("0.8") < sum(each.usd for each in await arena.host.store.ledger.debits(0, [])) <= share
    assert (await arena.finished(rounds=1)).verdict.winner  # the rest of the host's money is untouched
