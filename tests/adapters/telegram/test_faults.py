"""Flood limits, restarts, and all that can go wrong between us and Telegram."""

import asyncio
import json
import logging
from dataclasses import replace

import pytest

from hustings.adapters.chat.inbound.router import Router
from hustings.adapters.chat.port import Card, MessageRefused
from hustings.adapters.telegram.receiving import arrivals
from hustings.adapters.telegram.sending.outbound import TelegramPort
from hustings.bot.core.outcomes import Reason
from hustings.bot.core.refusals import Code, Refusal
from tests.support.clock import settle, until
from tests.support.provider import Say
from tests.support.rest import SPEECH
from tests.support.telegram_people import FORUM, GROUP, SUPERGROUP, text
from tests.support.telegram_server import TOKEN, flood, refusal

WORDS = "Cars make cities worse."


async def test_after_a_429_that_chat_waits_and_others_go_on(team, provider, clock, monkeypatch):
    monkeypatch.setattr(TelegramPort, "preview_seconds", 0.01)
    gates = [asyncio.Event() for _ in range(4)]
    provider.will("pro", Say(*(piece for gate in gates for piece in (f"{SPEECH} ", gate)), "The end."))
    team.before = lambda call: flood(34) if call in team.called("editMessageText")[2:3] else None
    await team.command("/debate Cats rounds=1")
    await team.card("Pro")
    for edits, gate in enumerate(gates[:3], 1):
        gate.set()
        await until(lambda edits=edits: len(team.called("editMessageText")) == edits)
    await until(lambda: 34 in clock.sleeps)
    team.before, calls = lambda call: None, len(team.calls)
    gates[3].set()
    status = team.say("/status")
    await team.command("/debate Dogs rounds=1", chat=FORUM)
    await team.card("Verdict", chat=FORUM, topic=None)
    clock.advance(33)
    await settle()
    assert [call for call in team.calls[calls:] if call.name != "getChatMember" and GROUP in call.body.values()] == []
    clock.advance(1)
    await team.card("Verdict")
    assert [line.split(" · ")[:2][-1] for line in team.headings()[1:]] == ["Pro", "Con", "Scorecard", "Verdict"]
    assert "The end." in text(team.cards()[1])
    assert len(team.answers_to(status)) == 1


async def test_drafts_leave_room_and_finals_wait_even_across_a_restart(ports, team, stage, clock):
    card = Card("", "Words")
    for number in range(20):
        if number >= 18:
            with pytest.raises(MessageRefused):
                await ports[-1].send(str(GROUP), replace(card, draft=True), "key", None)
        await ports[-1].send(str(GROUP), replace(card, draft=number < 18), "key", None)
    await stage.restart()
    team.say("/debate Cats con=open")
    live = await until(lambda: list(stage.host.live.values()))
    team.say("/stop")
    await until(lambda: live[0].state.ended)  # obeyed at once, though its answer must wait
    assert len(team.ours()) == 20
    clock.advance(60)
    await team.card("Debate ended")


async def test_a_slow_command_holds_up_no_other(team, monkeypatch):
    monkeypatch.setattr(arrivals, "PATIENCE_SECONDS", 0.2)
    monkeypatch.setattr(Router, "help", lambda *_: asyncio.Event().wait())
    team.say("/help")
    for chat in (FORUM, GROUP):
        assert "here yet" in text(await team.command("/status", chat=chat))


async def test_a_redelivered_update_does_nothing_twice(team, stage):
    await team.command("/debate Cats con=open")
    await team.card("Debate")
    await until(lambda: team.delivered)
    await stage.stop()
    team.pending += team.delivered
    await stage.start()
    await team.command("/status")
    assert (len(stage.host.live), len(team.ours())) == (1, 3)


async def test_an_update_that_was_stored_before_a_crash_is_handled(team, stage):
    message = team.store(GROUP, {"id": 7, "is_bot": False, "first_name": "Ann"}, text="/debate Cats con=open")
    await stage.host.store.inbox.add("telegram", {"1": json.dumps({"update_id": 1, "message": message})}, 0)
    await stage.restart()
    await team.card("Debate", "Ann")
    assert await stage.host.store.inbox.waiting("telegram") == {}


async def test_an_update_is_not_confirmed_until_it_is_stored(team, stage, clock, monkeypatch):
    async def full_disk(*_):
        raise Refusal(Code.STORAGE_DOWN)

    with monkeypatch.context() as patch:
        patch.setattr(type(stage.host.store.inbox), "add", full_disk)
        message = team.say("/help")
        await clock.run_until(lambda: len(team.called("getUpdates")) > 3)
        assert team.delivered == []
    assert await clock.run_until(lambda: team.answers_to(message))


async def test_a_send_whose_outcome_is_unknown_is_made_again(team, clock):
    lost = [refusal(502, "Bad Gateway")]
    team.after = lambda call: lost.pop() if lost and "has the baton" in call.body.get("text", "") else None
    await team.command("/debate Cats rounds=1 pro=me")
    await clock.run_until(lambda: sum("has the baton" in line for line in team.headings()) == 2)
    await team.speak(team.cards()[-1], WORDS)
    await team.card("Pro · starter", "above")


@pytest.mark.parametrize("announced", [True, False])
async def test_a_debate_goes_on_when_its_group_becomes_a_supergroup(team, stage, announced):
    await team.command("/debate Cats rounds=1 pro=open")
    opening = await team.card("Debate")
    team.upgrade(announced=announced)
    await team.press(opening, "Take this seat: Pro")
    card = await team.card("has the baton", chat=SUPERGROUP)
    assert "reply_to_message" not in card
    await stage.restart()
    assert "Pro has the baton" in text(await team.command("/status", chat=SUPERGROUP))
    await team.speak(card, WORDS)
    await team.card("Verdict", chat=SUPERGROUP)
    chain = team.cards(SUPERGROUP)
    assert [each["reply_to_message"]["message_id"] for each in chain[1:]] == [each["message_id"] for each in chain[:-1]]


async def test_being_removed_stops_the_debate(team, stage):
    await team.command("/debate Cats con=open")
    live = stage.only_match
    await team.card("Debate")
    team.remove_us()
    assert (await until(lambda: live.state.verdict)).reason is Reason.CHAT_GONE


async def test_a_deleted_topic_stops_the_debate(team):
    await team.command("/debate Cats pro=open", chat=FORUM)
    del team.groups[FORUM].topics[await team.topic()]
    await team.press(await team.card("Debate", chat=FORUM), "Take this seat: Pro")
    assert "deleted" in text(await team.card("Debate ended", chat=FORUM))


@pytest.mark.parametrize(
    ("conflict", "cure"),
    [
        ("terminated by other getUpdates request", "Stop it"),
        ("can't use getUpdates method while webhook is active", "deleteWebhook"),
    ],
)
async def test_a_conflict_is_reported_once_and_backed_off(team, stage, clock, caplog, conflict, cure):
    team.conflict = conflict
    await clock.run_until(lambda: 8 in clock.sleeps)
    assert stage.supervisor.states["telegram"] == "connecting"
    assert [cure in record.message for record in caplog.records if record.levelno == logging.WARNING] == [True]
    team.conflict, message = None, team.say("/help")
    await clock.run_until(lambda: team.answers_to(message))


async def test_a_revoked_token_names_its_cure_and_not_itself(team, stage, caplog):
    team.token = "100:another"
    await until(lambda: stage.supervisor.states["telegram"] == "failed")
    await stage.restart()
    assert stage.supervisor.states["telegram"] == "failed"
    assert (caplog.text.count("@BotFather"), TOKEN in caplog.text) == (2, False)
    caplog.clear()


async def test_a_baton_card_from_before_a_move_is_posted_again_on_a_pause(team):
    await team.command("/debate Cats rounds=1 pro=me")
    await team.card("has the baton")
    team.upgrade()
    await team.command("/pause", chat=SUPERGROUP)
    card = await team.card("has the baton", chat=SUPERGROUP)
    await team.command("/resume", chat=SUPERGROUP)
    await team.speak(card, WORDS)
    assert "above" in text(await team.card("Pro · starter", chat=SUPERGROUP))
