"""Debates in groups and topics, with people and other bots about."""

import re

import pytest

from hustings.adapters.chat.outbound.publishers import Publishers
from hustings.adapters.chat.port import Card, File
from hustings.bot.core.seats import Member
from tests.support.clock import settle, until
from tests.support.rest import SPEECH
from tests.support.telegram_people import (
    ADMIN,
    ANONYMOUS,
    FORUM,
    GROUP,
    GUEST,
    NAMELESS,
    OTHER_BOT,
    buttons,
    heading,
    text,
    user,
)
from tests.support.telegram_server import refusal

WORDS = "Cars make cities worse."
HOSTILE = "@everyone <@&123> <@456> @someone /stop@other_bot"


async def test_a_debate_gets_a_topic_and_its_verdict_comes_back(team):
    await team.command("/debate Cats beat dogs rounds=1", chat=FORUM)
    topic, verdict = await team.topic(), await team.card("Verdict", chat=FORUM, topic=None)
    assert [line.split(" · ")[:2][-1] for line in team.headings(FORUM, topic)] == ["Pro", "Con", "Scorecard", "Verdict"]
    assert f"https://t.me/c/1000000002/{topic}" in text(verdict)
    assert {card["reply_to_message"]["message_id"] for card in team.cards(FORUM, topic)} == {topic}


async def test_a_long_debate_is_a_reply_chain_within_the_flood_limit(team, stage, clock):
    began = clock.now()
    await team.command("/debate 猫比狗好 rounds=8")
    await team.card("裁决")
    cards = team.cards()
    assert [card["reply_to_message"]["message_id"] for card in cards[1:]] == [card["message_id"] for card in cards[:-1]]
    assert [re.search(r"(\d)/8", heading(card))[1] for card in cards[1:-1]] == sorted("12345678" * 3)
    assert clock.now() >= began + 60


async def test_topics_and_general_hold_separate_debates(team):
    team.groups[FORUM].we_are_admin = False
    for topic in (7, 9):
        team.add_topic(topic)
    chatter = team.say("Shall we?", GUEST, FORUM)
    for topic, to in ((7, None), (9, None), (None, chatter)):
        await team.command(f"/debate Place {topic} rounds=1 pro=me", chat=FORUM, topic=topic, to=to)
    for topic in (9, None, 7):
        await team.speak(await team.card("has the baton", chat=FORUM, topic=topic), f"{WORDS} In {topic}.")
        await team.card("Pro · starter", "above", FORUM, topic)
        await team.card("Verdict", f"Place {topic}", FORUM, topic)
    assert {call.body.get("message_thread_id") for call in team.called("sendMessage")} == {7, 9, None}


async def test_with_privacy_on_a_member_takes_a_seat_and_speaks_by_replying(team):
    await team.command("/debate Cats rounds=1 con=@gUest")
    opening = await team.card("Debate")
    assert "kept for" in await team.press(opening, "Accept: Con", ADMIN)
    assert "You are Con" in await team.press(opening, "Accept: Con", GUEST)
    card = await team.card("Con has the baton", "Reply to this message")
    assert "08:05 UTC" in text(card)
    team.reply(card, "Not my turn, but I have views.", ADMIN)
    await team.card("That reply didn't count")
    await team.speak(card, WORDS, GUEST)
    await team.card("Verdict")
    await team.card("Con · Guest", "above")
    assert (buttons(opening), team.pings) == ({}, ["@guest", GUEST["id"]])


async def test_a_member_with_no_username_faces_an_anonymous_admin(team):
    await team.command("/debate 😀 Cats rounds=1 pro=me con=小明 王", ANONYMOUS, picking=NAMELESS)
    await team.press(await team.card("Debate", "小明 王"), "Accept: Con", NAMELESS)
    await team.speak(await team.card("Pro has the baton"), WORDS, ANONYMOUS)
    await team.card("Pro · The team", "above")
    await team.card("Con has the baton")
    assert team.pings == [NAMELESS["id"]] * 2, "for the challenge, and for the turn"


async def test_no_topic_name_or_speech_pings_anyone(team, provider):
    provider.will("con", f"{SPEECH} {HOSTILE}")
    speaker = user(406, "speaker", first_name=HOSTILE)
    await team.command(f"/debate {HOSTILE} rounds=1 pro=me", speaker)
    await team.speak(await team.card("has the baton"), HOSTILE, speaker)
    await team.card("Verdict")
    assert team.pings == [406]


async def test_refused_markup_is_sent_plain_and_once(team, provider):
    provider.will("pro", f"{SPEECH} **未完")
    team.before = lambda call: refusal(400, "Bad Request: can't parse entities") if call.body.get("entities") else None
    await team.command("/debate user_id <b> & 2*3 rounds=1")
    await team.card("Verdict")
    assert sum("**未完" in text(card) for card in team.cards()) == 1
    assert "user_id <b> & 2*3" in text(team.cards()[0])


async def test_a_reply_made_while_the_host_is_down_counts(team, stage, clock):
    await team.command("/debate Cats rounds=1 pro=me")
    card = await team.card("has the baton")
    await stage.stop()
    team.reply(card, WORDS)
    clock.advance(3600)
    await stage.start()
    await team.press(await team.card("Draft"), "Done")
    await team.card("Verdict")
    assert sum("has the baton" in line for line in team.headings()) == 1


async def test_a_reply_that_overtakes_its_card_counts(team):
    async def reply_first():
        team.reply(team.cards()[-1], WORDS)
        await settle()

    def is_baton(call):
        return call.name == "sendMessage" and "has the baton" in call.body["text"]

    team.after = lambda call: reply_first() if is_baton(call) else None
    await team.command("/debate Cats rounds=1 pro=me")
    assert "23 characters" in text(await team.card("Draft"))


@pytest.fixture
def heard(monkeypatch):
    replies = []

    async def hear(_publishers, reply):
        replies.append(reply)

    monkeypatch.setattr(Publishers, "hear", hear)
    return replies


async def test_all_that_another_bot_says_is_heard_and_never_obeyed(team, heard):
    team.say("Hidden.", OTHER_BOT, FORUM)
    team.bot_to_bot = True
    first = team.say("/help@our_bot", OTHER_BOT, FORUM)
    team.edit(first, "Edited.")
    blocks = [
        {"type": "thinking", "text": "Hmm."},
        {"type": "paragraph", "text": ["A ", {"type": "bold", "text": "plan"}]},
        {"type": "list", "items": [{"label": "1.", "blocks": [{"type": "paragraph", "text": "Test"}]}]},
        {"type": "table", "cells": [[{"text": "Who"}, {"text": "When"}]]},
    ]
    team.reply(first, None, OTHER_BOT, rich_message={"blocks": blocks})
    await until(lambda: len(heard) == 3)
    member = Member("telegram:@other_bot", "Other_Bot", is_bot=True)
    said = [(each.id, each.place, each.to, each.member, each.text) for each in heard[:2]]
    assert said == [("11", str(FORUM), None, member, words) for words in ("/help@our_bot", "Edited.")]
    assert (heard[2].to, heard[2].text, team.ours(FORUM)) == ("11", "A plan\n\n1. Test\n\nWho | When", [])


async def test_chatter_in_our_topic_is_not_a_reply(team, heard):
    await team.command("/debate Cats con=open", chat=FORUM)
    team.say(WORDS, chat=FORUM, topic=await team.topic())
    await team.command("/status", chat=FORUM, topic=await team.topic())
    await settle()
    assert [(each.to, each.to_us) for each in heard] == [(None, False)]


async def test_a_file_is_a_document_and_a_topic_is_opened_once(ports, team, stage):
    topic = await ports[-1].open_thread(str(FORUM), "5", "Cats " * 100)
    await stage.restart()
    assert await ports[-1].open_thread(str(FORUM), "5", "Cats") == topic == f"{FORUM}:{await team.topic()}"
    card = Card("纪要", "**好**", file=File("纪要.md", "# 纪要"))
    await ports[-1].edit(str(GROUP), await ports[-1].send(str(GROUP), card, "key", None), card)
    assert (team.files, [text(each) for each in team.ours()]) == ({"纪要.md": "# 纪要"}, ["纪要\n\n好"])


@pytest.mark.parametrize("tail_is_a_reply", [True, False])
async def test_a_paste_that_is_split_is_one_speech_measured_whole(team, stage, tail_is_a_reply):
    await stage.restart(HUSTINGS_MAX_SPEECH_LENGTH="5000")
    await team.command("/debate Cats rounds=1 pro=me", chat=FORUM)
    card, live, paste = await team.card("has the baton", chat=FORUM), stage.only_match, "Cats-are-tidy." * 295
    team.reply(card, paste[:4096])
    team.say(paste[4096:], chat=FORUM, topic=await team.topic(), to=card if tail_is_a_reply else None)
    await team.press(await team.card("Draft", "4,130 characters", FORUM), "Done")
    assert live.state.speeches[0].text == paste
