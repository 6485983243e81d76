"""Hand-ins in a private chat, and a crowd of voters."""

import asyncio

from tests.support.telegram_people import ADMIN, ANONYMOUS, FORUM, GROUP, GUEST, STARTER, text, user

WRITE = "Write in private"
PRIVATE = STARTER["id"]


async def blind_card(team, topic, chat=GROUP, by=STARTER):
    await team.command(f"/debate {topic} pro=me --format blind rounds=2", by, chat)
    return await team.card("Round 1/2 · Pro has the baton", chat=chat)


async def test_a_member_with_two_hand_ins_open_says_which_is_meant_even_after_a_restart(team, stage):
    cats, dogs = await blind_card(team, "Cats are best"), await blind_card(team, "Dogs are best", FORUM)
    assert WRITE in await team.in_private("Too soon.")
    assert "Cats are best" in await team.press(cats, WRITE)
    assert "Dogs are best" in await team.press(dogs, WRITE)
    for_cats = team.ours(PRIVATE)[-2]
    await stage.restart()
    assert "wasn't handed in" in await team.in_private("For one of them.")
    assert "Shorten it" in await team.in_private("Purr. " * 400, to=for_cats)
    refusal = next(each for each in team.ours(PRIVATE) if "Shorten it" in text(each))
    assert "Your speech is in" in await team.in_private("They purr all day.", to=refusal)
    assert "turn is over" in await team.in_private("And again.", to=for_cats)
    assert "Your speech is in" in await team.in_private("They fetch all day.")
    await team.card("Pro · starter", "They purr all day.")
    await team.card("Pro · starter", "They fetch all day.", FORUM)


async def test_a_late_hand_in_is_given_back_and_does_not_land_in_the_next_round(team, stage, clock):
    await team.press(await blind_card(team, "Cats are best"), WRITE)
    await team.until(lambda: stage.only_match.state.handed_in and stage.only_match.state.baton[0].ticking)
    clock.advance(300)
    await team.card("Round 2/2 · Pro has the baton")
    answer = await team.in_private("Too late.")
    assert ("turn is over" in answer, "Too late." in answer) == (True, True)


async def test_an_anonymous_admin_hands_in_and_does_not_vote(team, stage, clock):
    await team.command("/debate Cats are best pro=me format=blind —vote", ANONYMOUS)
    assert "don't vote" in await team.press(await team.card("Opening vote"), "For", ADMIN)
    await team.until(lambda: stage.only_match.state.vote.ticking)
    clock.advance(120)
    card = await team.card("Pro has the baton")
    assert "isn't your turn" in await team.press(card, WRITE, GUEST)
    await team.press(card, WRITE, ADMIN)
    assert "Your speech is in" in await team.in_private("They purr all day.", ADMIN)


async def test_a_hundred_votes_cost_the_group_nothing(team, stage):
    await team.command("/debate Cats are best vote=on")
    card = await team.card("Opening vote")
    await team.until(lambda: stage.only_match.state.vote.ticking)
    before = len(team.calls)
    voters = (user(1000 + number, f"voter{number}") for number in range(100))
    toasts = await asyncio.gather(*(team.press(card, "Against", voter) for voter in voters))
    assert ({toast[:19] for toast in toasts}, stage.only_match.state.turnout(1)) == ({"Your vote: Against."}, 100)
    assert {call.name for call in team.calls[before:]} <= {"getUpdates", "answerCallbackQuery"}
