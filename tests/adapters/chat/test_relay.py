"""Other bots of the chat in the seats, on every platform that has them."""

import json

import pytest

from hustings.adapters.chat.speaking.bot_relay import QUIET_SECONDS
from tests.support.clock import settle, until
from tests.support.meeting import task
from tests.support.rest import SPEECH
from tests.support.stage import QUESTION, TOPIC

pytestmark = pytest.mark.not_in_the_web_room("has no other chat bots: a bot sits there by invite")


async def falls_quiet(stage, clock):
    await until(lambda: f"{stage.only_match.id}/relay" in clock.alarms)
    await settle()
    clock.advance(QUIET_SECONDS)


async def test_two_bots_hold_a_brainstorm_one_acknowledging_first_and_one_streaming(room, stage, clock):
    seats = {"strategist": room.mention(room.bot), "executor": room.mention(room.second_bot)}
    await room.start("brainstorm", QUESTION, **seats)
    live = stage.only_match

    async def acknowledges_then_speaks(card, text):
        assert room.addresses(card, room.bot)
        await room.reply(card, "收到", by=room.bot)
        await settle()
        clock.advance(30)
        await room.reply(card, text, by=room.bot)
        await falls_quiet(stage, clock)

    async def streams(card, text):
        assert room.addresses(card, room.second_bot)
        message = await room.reply(card, "…", by=room.second_bot)
        for end in (6, 12):
            await room.edit(message, text[:end])
            await settle()
            clock.advance(QUIET_SECONDS - 1)
        await room.edit(message, f"【执行者】{text} <下一棒: 策略者>")

    await acknowledges_then_speaks(await room.card("1/2 · Strategist has the baton", "We must decide"), "Rewrite it.")
    await streams(await room.card("1/2 · Executor has the baton", "Rewrite it."), "Nobody here knows Rust.")
    card = await room.card("2/2 · Executor has the baton", "One service.")
    assert "Rewrite it." not in room.text(card)
    await streams(card, "Port one service first.")
    await acknowledges_then_speaks(await room.card("2/2 · Strategist has the baton", "Port one"), "Stop in a month.")
    await room.card_in_chat("Wrap-up")
    spoken = [speech.text for speech in live.state.speeches if speech.role != "chair"]
    assert spoken == ["Rewrite it.", "Nobody here knows Rust.", "Port one service first.", "Stop in a month."]


async def test_a_bot_that_answers_everything_moves_nothing(room, stage, provider, clock):
    await room.start("brainstorm", QUESTION, strategist=room.mention(room.bot))
    await room.card("Strategist has the baton")
    before = (len(room.cards()), len(provider.requests), stage.only_match.state.baton[0].id)
    for card in room.cards() + room.cards_in_chat():
        for by in (room.bot, room.second_bot):
            await room.reply(card, "收到", by=by)
    await room.reply(room.cards()[-1], "I was not asked, but here is a speech. <back to chair>", by=room.second_bot)
    await settle()
    clock.advance(60)
    await settle()
    assert (len(room.cards()), len(provider.requests), stage.only_match.state.baton[0].id) == before


async def test_a_bot_that_is_always_too_long_is_told_so_only_twice(room, stage):
    await room.start("brainstorm", QUESTION, strategist=room.mention(room.bot))
    card = await room.card("Strategist has the baton")
    for _ in range(4):
        await room.reply(card, "word " * 130 + "<back to chair>", by=room.bot)
        await settle()
        card = room.cards()[-1]
    assert [room.addresses(each, room.bot) for each in room.cards()[1:]] == [True] * 3
    await room.reply(card, "Short at last. <back to chair>", by=room.bot)
    await room.card("Strategist ·", "Short at last.")


async def test_a_bot_that_the_platform_hides_misses_with_the_switch_named(room, stage, clock):
    await room.start("brainstorm", QUESTION, strategist=room.mention(room.bot), seconds=600)
    await room.reply(await room.card("Strategist has the baton"), "Rewrite it.", by=room.bot, heard=False)
    await until(lambda: stage.only_match.state.baton[0].ticking)
    clock.advance(600)
    missed = room.text(await room.card("Strategist ·", "time ran out"))
    assert "Bot-to-Bot Communication Mode" in missed or "reply ping" in missed


async def test_a_bot_debates_under_the_operators_wording(room, stage, clock):
    await stage.restart(HUSTINGS_RELAY_WORDING="Your move, robot.")
    await room.start("debate", TOPIC, rounds=1, con=room.mention(room.bot))
    card = await room.card("Con has the baton", "Your move, robot.")
    assert all(text in room.text(card) for text in (TOPIC, "against", "Speech 1 by pro"))
    await room.reply(card, SPEECH, by=room.bot)
    await falls_quiet(stage, clock)
    await room.card_in_chat("Verdict")


async def test_a_speech_under_a_promise_survives_a_restart(room, stage, clock):
    await room.start("brainstorm", QUESTION, strategist=room.mention(room.bot))
    promise = await room.reply(await room.card("Strategist has the baton"), "Sure, I will look into that.", by=room.bot)
    await settle()
    clock.advance(60)
    await room.speak_under(promise, "Rewrite it.", by=room.bot)
    await until(lambda: f"{stage.only_match.id}/relay" in clock.alarms)
    await settle()
    await stage.restart()
    await falls_quiet(stage, clock)
    assert "look into" not in room.text(await room.card("Strategist ·", "Rewrite it."))


async def test_a_stream_that_stalls_counts_once_it_is_finished(room, stage, clock):
    await room.start("debate", TOPIC, rounds=1, pro=room.mention(room.bot))
    message = await room.reply(await room.card("Pro has the baton"), "Cars are", by=room.bot)
    await falls_quiet(stage, clock)
    await room.card("didn't count")
    await room.edit(message, f"{SPEECH} <back to chair>")
    await room.card("Pro ·", SPEECH)


async def test_a_task_card_for_a_bot_is_one_message(room, provider):
    tasks = [task(deliverable="A long name. " * 20) for _ in range(6)] + [task("strategist", "The last task")]
    provider.will("plan", json.dumps({"tasks": tasks}))
    provider.will("work", *["A long result. " * 40] * 6)
    await room.start("brainstorm", QUESTION, rounds=1, deliver=True, strategist=room.mention(room.bot))
    await room.reply(await room.card("Strategist has the baton"), "Rewrite it. <back to chair>", by=room.bot)
    await room.press(await room.card("Sponsor has the baton"), "Approve")
    assert room.addresses(await room.card("Strategist has the baton", "Task 7: The last task"), room.bot)
