"""Keeps a chat's typing indicator on while a model or an agent is at work."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from hustings.adapters.chat.outbound.destination import Destination
from hustings.adapters.chat.port import ChatUnavailable, MessageGone, MessageRefused, PlaceGone
from hustings.bot.engine.runtime.live_match import LiveMatch
from hustings.bot.engine.runtime.tasks import Tasks
from hustings.bot.report.narration.activity import at_work

DELAY_SECONDS = 1.0  # a quick answer needs no sign, and the card before it would put one out


@contextmanager
def showing_work(live: LiveMatch, destination: Destination, tasks: Tasks) -> Iterator[None]:
    """In a task of its own, so that a slow call holds up no card."""
    seconds = destination.port.typing_seconds
    showing = tasks.spawn(_show(live, destination, seconds)) if seconds else None
    try:
        yield
    finally:
        if showing:
            showing.cancel()


async def _show(live: LiveMatch, destination: Destination, seconds: float) -> None:
    while True:
        turns = _working(live)
        wait = DELAY_SECONDS if turns else None
        while await _goes_on(live, turns, wait):
            wait = seconds
            try:
                if destination.cursor.place:
                    await destination.port.show_typing(destination.place)
            except ChatUnavailable as unavailable:
                await asyncio.sleep(unavailable.retry_after or seconds)
            except (MessageGone, MessageRefused, PlaceGone):  # Discord bans a host that is refused too often
                wait = None


def _working(live: LiveMatch) -> list[int]:
    return [turn.id for turn in at_work(live.inside_view)]


async def _goes_on(live: LiveMatch, turns: list[int], seconds: float | None) -> bool:
    """Whether the same turns are still being worked on after so long. Returns as soon as they are not."""
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            while _working(live) == turns:
                await live.committed.next().wait()
    return _working(live) == turns
