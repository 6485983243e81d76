"""What a chat is told when a model's provider fails."""

import pytest

from tests.support.provider import Fail
from tests.support.rooms import as_read
from tests.support.stage import TOPIC

pytestmark = pytest.mark.on_one_platform


@pytest.mark.on_every_platform
async def test_a_wait_is_told_once_then_the_match_pauses_and_resume_takes_it_on(room, stage, provider, clock):
    provider.refuses = lambda _body: Fail(529, "Overloaded")
    await room.start("debate", TOPIC, rounds=1)
    live = stage.only_match
    await clock.run_until(lambda: live.state.awaited, step=1)
    assert "the clock is held" in room.text(await room.card("Waiting for a model"))
    assert "the clock is held" in await room.command("status")
    await clock.run_until(lambda: live.state.paused, step=20)
    paused = as_read(room.text(await room.card("Paused")))
    assert ("no answer for 15 minutes" in paused, "/resume" in paused) == (True, True)
    provider.refuses = lambda _body: None
    await room.command("resume")
    await clock.run_until(lambda: live.state.ended, step=1)
    assert "wins" in room.text(await room.card("Verdict"))
    assert sum("Waiting for a model" in heading for heading in room.headings()) == 1


@pytest.mark.parametrize("kind", ["debate", "brainstorm"])
async def test_a_lasting_fault_has_its_cure_where_the_command_was_given(room, provider, kind):
    provider.refuses = lambda _body: Fail(401, "invalid x-api-key", "authentication_error")
    await room.start(kind, TOPIC)
    await room.until(lambda: any("ANTHROPIC_API_KEY" in as_read(room.text(card)) for card in room.cards_in_chat()))
    assert len(provider.requests) == 1
