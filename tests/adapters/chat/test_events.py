"""Club events, from `/event` to the winner."""

from dataclasses import replace
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from hustings.bot.core.club.record import Phase
from hustings.bot.core.commands import Resign
from hustings.bot.core.seats import SeatKind
from tests.bot.engine.test_split_decision import split
from tests.support import discord_people, telegram_people
from tests.support.clock import settle, until
from tests.support.provider import ballot
from tests.support.rest import SPEECH
from tests.support.rooms import DiscordRoom, as_read, speak_in_turn
from tests.support.search import ClaudeSearches

MINUTE, DAY = 60, 24 * 3600
NEW_YORK = ZoneInfo("America/New_York")


async def make(room, when, by=None, **options):
    where = "when" if isinstance(room, DiscordRoom) else "topic"
    return await room.command("event", by or room.admin, **{where: when}, **options)


def members(room, count):
    people = discord_people if isinstance(room, DiscordRoom) else telegram_people
    numbers = map(str if people is discord_people else int, range(1000, 1000 + count))
    return [people.user(number, f"member{number}") for number in numbers]


def headed(room, title):
    return [card for card in room.cards_in_chat() if title in room.heading(card)]


async def with_button(room, label):
    return (await room.until(lambda: [card for card in room.cards_in_chat() if label in room.buttons(card)]))[-1]


async def sign_up(room, *people, label="Debate"):
    return [await room.press(await with_button(room, label), label, by=each) for each in people]


async def stored(stage, platform="discord"):
    return await stage.host.store.club_events.open_on(platform)


async def reaches(stage, phase, platform="discord"):
    async def found():
        return [event for event in await stored(stage, platform) if event.phase is phase]

    (event,) = await until(found)
    await settle()
    return event


async def rooms_open(stage, count):
    await until(lambda: len(stage.host.live) == count)
    await settle()
    return list(stage.host.live.values())


async def con_resigns(stage, *matches):
    for live in matches:
        await live.submit(Resign(stage.clock.now(), live.state.format.debaters[-1]))


async def test_a_cup_in_chinese_goes_from_sign_up_to_its_winner(room, stage, clock):
    assert "只有管理员" in await make(room, "20分钟后", room.guest)
    assert "活动 1" in await make(room, "20分钟后 类型=淘汰赛 名称=春季 杯", rounds=1)
    assert all("已报名" in said for said in await sign_up(room, room.starter, room.guest, label="参赛"))
    await sign_up(room, room.admin, label="当评委")
    assert "3 人报名" in await make(room, "列表", room.guest)
    event = await with_button(room, "参赛")
    assert "预计费用" in room.text(event)
    clock.advance(clock.alarms[next(name for name in clock.alarms if name.startswith("event"))][0] - clock.now())
    call = await room.card_in_chat("请签到：春季 杯")
    for each in (room.starter, room.guest, room.admin):
        assert "已签到" in await room.press(call, "签到", by=each)
    clock.advance(clock.alarms[next(name for name in clock.alarms if name.startswith("event"))][0] - clock.now())
    (live,) = await rooms_open(stage, 1)
    kinds = [seat.kind for seat in live.state.seats.values()]
    assert (kinds, bool(live.state.baton)) == ([*[SeatKind.PERSON] * 3, SeatKind.MODEL], True)
    await room.card("")
    await con_resigns(stage, live)
    assert live.state.seats["pro"].name in room.text(await room.card_in_chat("结果：春季 杯"))
    await room.until(lambda: "event-1.csv" in str(room.everywhere()) + str(room.files))
    assert (headed(room, "裁决"), "没有活动" in await make(room, "列表")) == ([], True)


@pytest.mark.on_one_platform
async def test_a_weekly_night_keeps_its_hour_through_summer_time_and_a_restart_in_each_phase(room, stage, clock):
    clock.time = datetime(2027, 2, 22, 12, tzinfo=NEW_YORK).timestamp()
    await room.command("settings", room.admin, timezone="America/New_York")
    await make(room, "Thu 19:00", every="week", rounds=1)
    people, met = members(room, 4), []

    async def restart_if(is_its_week):
        if is_its_week:
            await stage.restart(down_for=5)

    for week, (month, day) in enumerate(((2, 25), (3, 4), (3, 11), (3, 18), (3, 25))):
        at = datetime(2027, month, day, 19, tzinfo=NEW_YORK).timestamp()
        assert (await reaches(stage, Phase.SIGN_UP)).due_at == at
        await sign_up(room, *people)
        await restart_if(week == 0)
        await settle()
        clock.advance(at - 10 * MINUTE - clock.now())
        await reaches(stage, Phase.CHECK_IN)
        await restart_if(week == 1)
        await sign_up(room, *people, label="Check in")
        await settle()
        clock.advance(at - clock.now())
        if week == 2:  # between the start of the rooms' matches and the record of that
            drawn = await reaches(stage, Phase.ROUND)
            await stage.host.store.club_events.save(replace(drawn, opened=()))
            await stage.restart()
        first, second = await rooms_open(stage, 2)
        met += [frozenset(live.state.seats[side].name for side in ("pro", "con")) for live in (first, second)]
        await con_resigns(stage, first)
        await restart_if(week == 3)
        await con_resigns(stage, stage.only_match)
        await restart_if(week == 4)
    await reaches(stage, Phase.SIGN_UP)
    await room.until(lambda: len(headed(room, "Result:")) == 5)
    nights = await stage.host.store.club_events.since("discord:200", 0)
    assert [(night.phase, night.results) for night in nights] == [*[(Phase.ENDED, 2)] * 5, (Phase.SIGN_UP, 0)]
    reminders = [card for card in room.cards_in_chat() if "reminder is over" in room.text(card)]
    assert (len(room.chat.threads), len(reminders), len(set(met[:6]))) == (10, 5, 6)
    assert len({night.motion for night in nights[:5]}) == 5


@pytest.mark.on_one_platform
async def test_a_host_that_was_down_starts_late_or_says_that_it_missed_the_night(room, stage, clock):
    await make(room, "in 20 minutes", every="day")
    await sign_up(room, room.guest)
    await stage.restart(down_for=2 * 3600)
    assert "was missed" in room.text(await room.card_in_chat("Result:"))
    night = await reaches(stage, Phase.SIGN_UP)
    await sign_up(room, room.guest, room.starter)
    await stage.restart(down_for=night.due_at + 20 * MINUTE - clock.now())
    await room.press(await room.card_in_chat("Starting late"), "Check in", by=room.guest)
    await settle()
    clock.advance(5 * MINUTE)
    (live,) = await rooms_open(stage, 1)
    assert {live.state.seats[side].name for side in ("pro", "con")} == {"guest", "claude-sonnet-5-5"}
    assert "is cancelled" in await make(room, "cancel 1")
    assert await stored(stage) == []


@pytest.mark.on_one_platform
async def test_a_round_waits_whole_for_its_money_and_ignores_the_organisers_limits(room, stage, clock):
    await stage.restart(HUSTINGS_MATCHES_PER_COMMUNITY="1", HUSTINGS_MEMBER_BUDGET_USD="0.001")
    await room.command("settings", room.admin, community_budget="0.3")
    await make(room, "in 5 minutes", kind="swiss")
    await sign_up(room, *members(room, 9))
    await settle()
    clock.advance(5 * MINUTE)
    assert "/settings" in as_read(room.text(await room.card_in_chat("Round 1 is waiting")))
    assert stage.host.live == {}
    await room.command("settings", room.admin, community_budget="default")
    clock.advance(MINUTE)
    await rooms_open(stage, 4)
    await room.card_in_chat("Bye in round 1")
    await room.until(lambda: len(room.chat.threads) == 4)
    names = {room.chat.channels[thread]["name"] for thread in room.chat.threads}
    pings = " ".join(card["content"] for card in room.cards_in_chat()).split()
    assert (len(names), [pings.count(room.mention(each)) for each in members(room, 9)]) == (4, [1] * 9)


@pytest.mark.on_one_platform
async def test_a_no_show_loses_on_their_first_turn_and_is_not_drawn_again(room, stage, clock):
    await make(room, "in 5 minutes", kind="league", seconds=120)
    await sign_up(room, *members(room, 4))
    await settle()
    clock.advance(5 * MINUTE)
    first, second = await rooms_open(stage, 2)
    await con_resigns(stage, second)
    await until(lambda: first.state.baton[0].ticking)
    clock.advance(120)
    await reaches(stage, Phase.BREAK)
    assert "no-show" in room.text(headed(room, "League")[0])
    clock.advance(MINUTE)
    (live,) = await rooms_open(stage, 1)
    assert first.state.seats["pro"].identity not in {seat.identity for seat in live.state.seats.values()}
    assert headed(room, "League")[0]["embeds"][0]["image"]["url"].removeprefix("attachment://") in room.chat.images
    await room.press(headed(room, "League")[0], "Picture and CSV")
    await room.card_in_chat("After 2 results")
    assert "member1000" in room.files["event-1.csv"]
    assert room.text(headed(room, "League")[0]).count("1L") == 2
    await stage.host.chats["discord"].events.void(second.state.terms.event, second.id)
    await room.until(lambda: room.text(headed(room, "League")[0]).count("1L") == 1)
    assert "Pro did not turn up" in room.text(await room.card("Verdict"))


@pytest.mark.on_one_platform
async def test_a_final_on_a_later_day_is_announced_after_a_restart_and_judged(room, stage, clock):
    await make(room, "in 5 minutes", kind="Cup", every="day", rounds=1)
    await sign_up(room, *members(room, 4), room.guest)
    await room.command("mod", room.admin, action="ban", member=room.guest)
    await settle()
    clock.advance(5 * MINUTE)
    await con_resigns(stage, *await rooms_open(stage, 2))
    await reaches(stage, Phase.BREAK)
    await stage.restart(down_for=DAY - 10 * MINUTE)
    assert len((await room.card_in_chat("Round 2 is near"))["content"].split()) == 2
    clock.advance(10 * MINUTE)
    (final,) = await rooms_open(stage, 1)
    for _ in range(2):
        await speak_in_turn(stage, "Cars let people reach work and family, wherever they live.")
    assert "Winner" in room.text(await room.card_in_chat("Result:"))
    calls = await stage.host.store.ledger.debits(0, [])
    assert (final.state.ended, {(each.community, each.member) for each in calls}) == (True, {("discord:200", None)})


@pytest.mark.on_one_platform
@pytest.mark.parametrize(("form", "count"), [("public-forum", 4), ("bp", 8)])
async def test_partners_sign_up_together(room, stage, clock, form, count):
    await make(room, "in 5 minutes", format=form)
    ann, *others, ben = members(room, count)
    await sign_up(room, ann, label="Start a team")
    await sign_up(room, *others)
    assert "member1000 & " in (await sign_up(room, ben, label="Join member1000"))[0]
    await settle()
    clock.advance(5 * MINUTE)
    state = (await rooms_open(stage, 1))[0].state
    teams = [{state.seats[role].name for role in state.format.members(team)} for team in state.format.teams]
    assert ({ann["username"], ben["username"]} in teams, len(set().union(*teams))) == (True, count)


@pytest.mark.parametrize("room", ["telegram"], indirect=True)
async def test_telegram_opens_three_rooms_at_once(room, stage, clock):
    await make(room, "in 9 minutes")
    await sign_up(room, *members(room, 8))
    await settle()
    clock.advance((await stored(stage, "telegram"))[0].due_at - clock.now())
    first, *_ = await rooms_open(stage, 3)
    assert (await stored(stage, "telegram"))[0].waiting_rooms == [3]
    await con_resigns(stage, first)
    await rooms_open(stage, 3)
    assert (await stored(stage, "telegram"))[0].running_rooms == [1, 2, 3]


@pytest.mark.on_one_platform
async def test_a_mistake_is_refused_when_the_event_is_made(room, stage):
    for typed, cure in {
        "someday": "isn't clear",
        "kind=swiss": "Say when",
        "Thu 19:00 kind=ladder": "knockout",
        "Thu 19:00 every=hour": "every=week",
        "Thu 19:00 judge=me": "only models",
        "Thu 19:00 rounds=99": "rounds",
        "Thu 19:00 evry=week": "every",
        "cancel 7": "No such event",
    }.items():
        assert cure in await make(room, typed)
    assert await stored(stage) == []


@pytest.mark.on_one_platform
async def test_each_room_of_an_event_searches_for_its_own_sources(room, stage, provider, clock, pages):
    provider.searches = ClaudeSearches(pages)
    await make(room, "in 5 minutes", rounds=1, research="on")
    await sign_up(room, *members(room, 4))
    await settle()
    assert provider.searches.bodies == []
    clock.advance(5 * MINUTE)
    rooms = await rooms_open(stage, 2)
    await until(lambda: all(live.state.baton for live in rooms))
    assert ([len(live.state.material) for live in rooms], len(provider.searches.bodies)) == ([6, 6], 4)
    await room.until(lambda: str(room.everywhere()).count("I searched both sides") == 2)


@pytest.mark.on_one_platform
async def test_a_cup_goes_to_the_winner_of_one_more_reading_after_a_split(room, stage, provider, clock):
    provider.judge = lambda request: split(request) if len(provider.asked("ballot")) <= 2 else ballot(4, 8)
    await make(room, "in 5 minutes", kind="knockout", rounds=1)
    await sign_up(room, *members(room, 2))
    await settle()
    clock.advance(5 * MINUTE)
    (live,) = await rooms_open(stage, 1)
    for side in ("For", "Against"):
        await speak_in_turn(stage, f"{side}. {SPEECH}")
    result = room.text(await room.card_in_chat("Result:"))
    assert (live.state.verdict.winner, len(provider.asked("ballot"))) == ("con", 3)  # Pro has more points
    assert "wins a split decision, on one more reading" in room.text(await room.card("Verdict"))
    assert live.state.seats["con"].name in result.splitlines()[0]
