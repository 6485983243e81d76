"""Votes, blind rounds and rematches, the same on every platform."""

import asyncio
import re

from tests.support.clock import settle
from tests.support.provider import Say
from tests.support.rest import SPEECH
from tests.support.stage import TOPIC
from tests.support.web_room import WebRoom

WRITE = "Write in private"


async def open_vote(room, stage, heading):
    card = await room.card(heading, "Open for")
    await room.until(lambda: stage.only_match.state.vote.ticking)
    return card


def close_vote(stage):
    stage.clock.advance(stage.only_match.state.vote.deadline - stage.clock.now())


async def all_that_can_be_read(room):
    status, (report, _) = await room.command("status", room.guest), await room.report()
    return " ".join([status, report, *room.ever_shown()])


async def test_an_oxford_debate_with_voters_through_a_restart(room, stage):
    await room.start("debate", TOPIC, con="me", format="oxford")
    first = await open_vote(room, stage, "Opening vote")
    assert list(room.buttons(first)) == ["For", "Against", "Undecided"]
    assert "Debaters and bots don't vote" in await room.press(first, "Against")
    assert "Your vote: Undecided." in await room.press(first, "Undecided", room.guest)
    assert "Your vote: For." in await room.press(first, "For", room.guest)
    await stage.restart(down_for=9000)
    first = await open_vote(room, stage, "Opening vote")
    assert "Opening vote: open" in await room.command("status")
    stale = {**first}
    close_vote(stage)
    assert room.buttons(await room.card("Opening vote closed", "1 vote cast")) == {}
    assert "vote is closed" in await room.press(stale, "For", room.admin)

    for number in (1, 2, 3):
        await room.speak(await room.card(f"Round {number}/3 · Con has the baton"), SPEECH)
    second = await open_vote(room, stage, "Closing vote")
    await room.press(second, "Against", room.guest)
    await room.press(second, "For", room.admin)
    assert re.findall(r"Scorecard|Verdict|7\.5|pro reason|→", await all_that_can_be_read(room)) == []

    close_vote(stage)
    verdict = room.text(await room.card_in_chat("Verdict"))
    for told in ("wins, 22.5 to", "Con (starter) wins the room", "For: 1 → 0", "Against: 0 → 1", "not counted: 1"):
        assert told in verdict
    assert [heading.rpartition(" · ")[2] for heading in room.headings()[-5:]] == [
        *("Closing vote closed", "Scorecard", "Scorecard", "Scorecard", "Verdict")
    ]


async def test_a_vote_is_paused_and_stopped_with_its_debate(room, stage):
    assert await room.start("debate", TOPIC, vote=True) == "Your debate is on."
    await open_vote(room, stage, "Opening vote")
    await room.command("pause")
    assert "paused" in await room.press(await room.card("Opening vote", "Paused, with"), "For", room.guest)
    await room.command("stop")
    assert room.buttons(await room.card("Opening vote", "ended before this vote")) == {}


async def test_a_blind_speech_is_shown_nowhere_until_both_are_in(room, stage, provider):
    go_on = asyncio.Event()
    provider.will("pro", f"Aardvark. {SPEECH}", Say("Capybara. ", go_on, SPEECH))
    await room.start("debate", TOPIC, rounds=2, con="me", format="blind")
    card = await room.card("Round 1/2 · Con has the baton")
    await room.reply(card, "Said in the open.")
    await room.reply(await room.card("Round 1/2 · Pro", "sealed"), "Said in the open again.")
    assert list(room.buttons(await room.card("didn't count", WRITE))) == [WRITE]
    refusal = await room.hand_in(card, WRITE, "Zebra " * 400)
    assert ("Shorten it" in refusal, "Zebra" in refusal) == (True, not isinstance(room, WebRoom))  # its form stays open
    assert "isn't your turn" in await room.press(card, WRITE, room.guest)
    await stage.restart()
    assert re.findall("Aardvark|Zebra", await all_that_can_be_read(room)) == []
    assert "Your speech is in" in await room.hand_in(card, WRITE, f"Badger. {SPEECH}")

    card = await room.card("Round 2/2 · Con has the baton")
    assert "sealed" in await room.hand_in(card, WRITE, f"Dingo. {SPEECH}")
    assert room.buttons(await room.card("Round 2/2 · Con has the baton", "Con's speech is in")) == {}
    await settle()
    assert "Pro has the baton" in await room.command("status")
    assert re.findall("Capybara|Dingo", await all_that_can_be_read(room)) == []
    go_on.set()
    await room.card("Verdict")
    said = ["".join(re.findall("Aardvark|Badger|Capybara|Dingo", room.text(each))) or "-" for each in room.cards()]
    assert "Dingo" in " ".join(room.ever_shown())
    assert re.search("Aardvark Badger .*Capybara Dingo", " ".join(said))


async def test_a_rematch_exchanges_the_sides_and_adds_up_both_legs(room, provider):
    provider.scores_by(lambda text: 9 if "Mine" in text else 5)
    assert "no match here" in await room.command("rematch")
    await room.start("debate", TOPIC, rounds=1, pro="me", con="haiku")
    card = await room.card("Pro has the baton")
    assert "isn't over" in await room.command("rematch")
    await room.speak(card, "Mine is the better case.")
    await room.card_in_chat("Verdict")

    assert "when every seat is taken" in await room.command("rematch", room.guest, match=0)
    opening = await room.until(lambda: [each for each in room.cards_in_chat() if "Accept: Con" in room.buttons(each)])
    assert "kept for starter" in await room.press(opening[0], "Accept: Con", room.guest)
    await room.press(opening[0], "Accept: Con")
    await room.speak(await room.card("Con has the baton", match=1), "Mine is, again.")
    assert "Over both legs, starter wins, 18.0 to 10.0" in room.text(await room.card("Verdict", match=1))
    assert re.search(r"starter.*claude-haiku", await room.command("standings", room.guest), re.DOTALL)
