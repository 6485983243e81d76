"""A person's task through a pause, a change of owner and a stop, on every platform."""

from tests.adapters.chat.test_delivery import HOUR, will_plan
from tests.support.meeting import task
from tests.support.stage import QUESTION


async def test_the_sponsor_reassigns_pauses_skips_and_stops(room, stage, provider, clock):
    will_plan(provider, *(task("sponsor", name, hours=4) for name in ("Write it", "Book it", "Pay for it")))
    await room.start("brainstorm", QUESTION, rounds=1, deliver=True)
    await room.press(await room.card("Sponsor has the baton"), "Approve")
    card = await room.card("Sponsor has the baton", "Task 1: Write it")
    assert "Only the sponsor" in await room.press(card, "Give it to the Executor", by=room.guest)
    await room.press(card, "Give it to the Executor")
    await room.card("Sponsor ·", "Task 1 goes to the Executor")

    await room.card("Sponsor has the baton", "Task 2: Book it")
    live = stage.only_match
    await room.command("pause")
    left = live.state.seconds_left(live.state.baton[0], clock.now())
    await room.card("Sponsor has the baton", "Paused, with")
    clock.advance(5 * HOUR)
    await room.command("resume")
    assert left - 120 <= live.state.seconds_left(live.state.baton[0], clock.now()) <= left
    await room.press(await room.card("Sponsor has the baton", "Deadline"), "Skip this task")

    await room.card("Sponsor has the baton", "Task 3: Pay for it")
    await room.command("stop")
    ending = room.text(await room.card_in_chat("Brainstorm ended"))
    lines = [
        "Write it · Executor · accepted",
        "Left over",
        "Book it · Sponsor · skipped",
        "Pay for it · Sponsor · not done",
    ]
    assert sorted(lines, key=ending.index) == lines
    assert not any("Skip this task" in room.buttons(each) for each in room.cards())
