"""A loss can't be dodged, and a win can't be had for nothing."""

import pytest

from hustings.bot.core.judging.pauses import PAUSE_SECONDS
from tests.support.clock import until
from tests.support.rooms import as_read, speak_in_turn
from tests.support.stage import TOPIC

pytestmark = pytest.mark.on_one_platform

SPEECH = "Cars take far more of a street than the people in them need. " * 2


async def begin(room, by=None, **options):
    """The guest is Con, against whoever starts it."""
    await room.start("debate", TOPIC, by or room.starter, **{"pro": "me", "con": "open", "rounds": 2} | options)
    await room.press(await room.card_in_chat("Debate"), "Take this seat: Con", room.guest)
    await room.card("Round 1/2 · Pro has the baton")


async def both_speak(room, stage, by=None, **options):
    await begin(room, by, **options)
    await speak_in_turn(stage, SPEECH)
    await speak_in_turn(stage, SPEECH)
    await room.card("Round 2/2 · Pro has the baton")


async def ending(room, title="Verdict"):
    return as_read(room.text(await room.card(title)))


async def standings(room):
    return await room.command("standings", room.guest)


@pytest.mark.on_every_platform
async def test_a_debaters_stop_is_a_loss_once_they_confirm_and_outlives_forget(room, stage):
    await both_speak(room, stage)
    question = await room.ask("stop")
    assert "The loss is rated" in as_read(room.text(question))
    assert stage.host.live
    await room.press(question, "Resign")
    verdict = await ending(room)
    assert ("Pro resigned" in verdict, "(-1.8)" in verdict, "(+3.4)" in verdict) == (True, True, True)
    before = await standings(room)
    assert "1 won, 0 drawn, 0 lost" in before
    question = await room.ask("forget")
    await room.press(question, *room.buttons(question))
    assert await standings(room) == before


async def test_the_other_debater_may_leave_before_both_have_spoken_and_nothing_is_rated(room, stage):
    await begin(room)
    await speak_in_turn(stage, SPEECH)
    assert "Stopped" in await room.command("stop", room.guest)
    assert "Not rated: it ended with no result" in await ending(room, "Debate ended")


@pytest.mark.on_every_platform
async def test_only_its_debater_can_press_resign_and_the_button_goes_when_an_admin_stops_it(room, stage):
    await both_speak(room, stage)
    question = await room.ask("stop", room.guest)
    for other in (room.starter, room.admin):
        assert "isn't for you" in await room.press(question, "Resign", other)
    assert "Stopped" in await room.command("stop", room.admin)
    if hasattr(room, "chat"):  # in the web room it is only in the asker's browser
        await room.until(lambda: not room.buttons(question))
    assert "No debate has been rated" in await standings(room)


@pytest.mark.on_every_platform
async def test_an_admin_who_is_debating_resigns_by_erasing_it(room, stage):
    await both_speak(room, stage, room.admin)
    question = await room.ask("forget", room.admin)
    assert "resigns it" in as_read(room.text(question))
    await room.press(question, *room.buttons(question), room.admin)
    assert "0 won, 0 drawn, 1 lost" in await standings(room)


async def test_a_starter_answers_for_the_bot_that_they_invited(room, stage):
    await room.start("debate", TOPIC, pro="sonnet", con="bot", rounds=2)
    bot = await room.invited_bot(stage)
    (live,) = stage.host.live.values()
    await until(lambda: live.state.speeches)
    await bot.speak(SPEECH)
    await room.press(await room.ask("stop"), "Resign")
    assert "Con resigned" in await ending(room)
    assert "after 1 rated debate" in await standings(room)


@pytest.mark.on_every_platform
async def test_a_pause_takes_the_opponents_consent_and_ends_by_itself(room, stage, clock):
    await both_speak(room, stage)
    assert "asked to agree" in await room.command("pause")
    request = await room.card("A pause?")
    assert "for your opponent" in await room.press(request, "Agree")
    assert "isn't for you" in await room.press(request, "Agree", room.admin)
    assert "No pause" in await room.press(request, "Decline", room.guest)
    assert not room.buttons(await room.card("A pause?", "closed"))
    await room.command("pause")
    await room.press(await room.card("A pause?", "consent"), "Agree", room.guest)
    await room.card("Paused", "by itself in 10 min")
    assert not any(room.buttons(card) for card in room.cards() if "A pause?" in room.heading(card))
    clock.advance(PAUSE_SECONDS)
    await room.card("Resumed")


@pytest.mark.parametrize(
    ("options", "why"), [({"rated": False}, "casual"), ({"judge": "haiku"}, "isn't this community's own")]
)
async def test_the_verdict_says_why_it_is_not_rated(room, options, why):
    await room.command("settings", room.admin, judge="opus")
    await room.start("debate", TOPIC, **{"rounds": 1, "pro": "sonnet", "con": "haiku"} | options)
    assert why in await ending(room)
    assert "No debate has been rated" in await standings(room)


async def test_a_win_on_a_one_second_clock_with_no_speech_is_not_rated(room, stage, clock):
    await room.start("debate", TOPIC, pro="open", con="me", seconds=1)
    await room.press(await room.card_in_chat("Debate"), "Take this seat: Pro", room.guest)
    await until(lambda: clock.advance(1) or not stage.host.live)
    assert "Not rated: a person has under a minute a turn" in await ending(room)
    assert "No debate has been rated" in await standings(room)


async def test_the_communitys_own_judge_may_be_named_in_any_way(room):
    await room.command("settings", room.admin, judge="sonnet")
    await room.start("debate", TOPIC, rounds=1, pro="opus", con="haiku", judge="claude-sonnet-5-5")
    assert "(+3.4)" in await ending(room)


@pytest.mark.on_every_platform
async def test_a_renamed_member_shows_under_their_new_name(room, stage):
    await both_speak(room, stage)
    await room.press(await room.ask("stop"), "Resign")
    await ending(room)
    if hasattr(room, "chat"):
        renamed = room.guest | {"global_name": "Renamed", "first_name": "Renamed"}
        assert "Renamed" in await room.command("standings", renamed)
    else:
        await room.rename(room.guest, "Renamed")
    assert "Renamed" in await room.command("standings")


@pytest.mark.parametrize("room", ["web"], indirect=True)
async def test_the_rooms_admin_resigns_by_revoking_their_opponent(room, stage):
    await both_speak(room, stage, room.admin)
    assert "your resignation" in (await room.revoke(room.guest))["question"]
    await room.revoke(room.guest, action="confirm")
    assert "0 won, 0 drawn, 1 lost" in await room.command("standings")
