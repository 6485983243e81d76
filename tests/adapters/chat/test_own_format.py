"""An operator's format in a chat."""

from tests.support.provider import split_panel
from tests.support.rest import SPEECH
from tests.support.stage import TOPIC
from tests.support.table import FORMAT_FILES


async def test_members_and_models_two_a_side_before_three_judges(room, stage, provider):
    provider.judge = split_panel
    await stage.restart(HUSTINGS_FORMATS=str(FORMAT_FILES))
    assert "Two a side, before three judges." in await room.command("formats")
    await room.start("debate", TOPIC, format="pairs", pro=f"me,{room.mention(room.guest)}", judge="sonnet,opus,haiku")
    lobby, label = await room.offering("Accept: Second Pro")
    assert "You are Second Pro." in await room.press(lobby, label, room.guest)
    await room.speak(await room.card("First Pro has the baton", "Open your case"), SPEECH)
    card = await room.card("Second Pro has the baton", "Say why your team's case matters more.")
    await room.speak(card, f"It matters more. {SPEECH}", room.guest)
    verdict = room.text(await room.card_in_chat("Verdict"))
    for told in ("Pro (starter, guest) wins, by 2 to 1 on the panel", "Judge 2 (claude-opus"):
        assert told.casefold() in verdict.casefold()
    assert sum("Scorecard" in heading for heading in room.headings()) == 1
    assert (await room.report())[1], "it has a chart"

    await room.command("rematch")
    seats = stage.only_match.state.seats
    assert [seats[role].kind for role in seats] == ["model", "model", "person", "person", "model", "model", "model"]
    assert (seats["con1"].name, seats["con2"].reserved_for.name.casefold()) == ("starter", "guest")
