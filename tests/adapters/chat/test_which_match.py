"""A command acts on the match that it names or replies to, and asks where several could be meant."""

import pytest

from hustings.bot.core.terms import short_id
from tests.support.rooms import DiscordRoom, as_read


async def two_lobbies(room, stage):
    await room.start("debate", "Cats beat dogs", pro="open")
    await room.start("debate", "Tea beats coffee", pro="open")
    await room.until(lambda: len(room.cards_in_chat()) == 2)
    return list(stage.host.live.values())


def label(live):
    return f"{live.state.terms.topic} · #{short_id(live.id)}"


async def test_stop_asks_which_of_two_and_the_ending_says_who_stopped_it(room, stage):
    cats, tea = await two_lobbies(room, stage)
    question = await room.ask("stop")
    assert list(room.buttons(question)) == [label(tea), label(cats)]
    assert "starter or an admin" in await room.press(question, label(cats), room.guest)
    assert (cats.state.ended, tea.state.ended) == (False, False)
    answer = as_read(await room.press(question, label(cats)))
    assert ("Cats beat dogs" in answer, short_id(cats.id) in answer) == (True, True)
    assert (cats.state.ended, tea.state.ended) == (True, False)
    await room.card("Debate ended", "starter stopped it.")
    assert "Tea beats coffee" in await room.command("pause")
    assert tea.state.paused


async def test_an_id_picks_its_match_and_any_other_words_pick_none(room, stage):
    cats, tea = await two_lobbies(room, stage)
    short = short_id(cats.id)
    for typed in (f"#{short}", short.upper(), f"＃{short} please", cats.id):
        answer = as_read(room.text(await room.ask_about("status", typed)))
        assert ("Cats beat dogs" in answer, f"#{short}" in answer, "Tea" in answer) == (True, True, False)
    assert "Cats beat dogs" in room.text(await room.ask_about("pause", short))
    assert "Cats beat dogs" in await room.command("resume"), "only one is paused"
    await room.ask_about("stop", short)
    for typed in ("#00000000", f"#{short[:5]}"):
        assert "No match here has the id" in room.text(await room.ask_about("stop", typed))
    assert label(tea) in room.buttons(await room.ask_about("stop", "the cats one"))
    assert (cats.state.ended, tea.state.ended) == (True, False)


async def test_a_reply_to_an_old_card_means_its_match(room, stage):
    if isinstance(room, DiscordRoom):
        pytest.skip("A slash command can't be a reply.")
    cats, tea = await two_lobbies(room, stage)
    await room.ask_in_reply("stop", room.cards_in_chat()[0])
    question = await room.ask_in_reply("forget", await room.card_in_chat("Debate ended"))
    assert "Cats beat dogs" in room.text(question)
    await room.press(question, "Erase it")
    assert (cats.state.ended, list(stage.host.live)) == (True, [tea.id])


@pytest.mark.not_in_the_web_room("is one community")
async def test_an_id_from_another_community_is_unknown(room, stage):
    cats, _ = await two_lobbies(room, stage)
    if isinstance(room, DiscordRoom):
        await room.ask("help", elsewhere=True)
        answer = (await room.chat.command("status", channel="900", match=cats.id)).message
    else:
        answer = await room.ask("status", elsewhere=True, topic=cats.id)
    assert "No match here has the id" in room.text(answer)


async def test_a_rematch_asks_which_of_two_ended_debates(room, stage):
    for number, topic in enumerate(("Cats beat dogs", "Tea beats coffee")):
        await room.start("debate", topic, rounds=1, judge="none")
        await room.card("Debate ended", match=number)
    question = await room.ask("rematch")
    assert ([each.split(" · ")[0] for each in room.buttons(question)], stage.host.live) == (
        ["Tea beats coffee", "Cats beat dogs"],
        {},
    )
