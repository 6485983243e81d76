"""Tells one chat about one match: a cursor over its log, with its own pace, that holds nobody else up."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from hustings.adapters.chat import slots
from hustings.adapters.chat.outbound.destination import Outlet
from hustings.adapters.chat.outbound.event_posts import Telling
from hustings.adapters.chat.outbound.live_cards import OpenTurns
from hustings.adapters.chat.speaking.replies import Floor
from hustings.bot.engine.runtime.chat_backlogs import Backlog
from hustings.bot.engine.runtime.host import Host
from hustings.bot.engine.runtime.live_match import LiveMatch


class Teller:
    def __init__(
        self, host: Host, live: LiveMatch, outlet: Outlet, floor: Floor, listening: Callable[[], bool]
    ) -> None:
        self.outlet = outlet
        self.opened = asyncio.Event()  # set when a new match has got its thread, or is known to get none
        self.floor = floor
        self._live = live
        self._telling = Telling(live, outlet, floor)
        self._open_turns = OpenTurns(host, live, outlet, floor, listening)
        self._replies_missed = True

    @property
    def backlog(self) -> Backlog:
        return Backlog(len(self._live.events) - self.outlet.cursor.seq, self.outlet.board.stalled)

    async def run(self) -> None:
        await self._open()
        while True:
            changed = self._live.changed.next()
            await self._hear_missed_replies()
            await self._tell_new_events()
            if self._live.state.ended and self.outlet.caught_up:
                break
            wait = await self._open_turns.tend()
            with suppress(TimeoutError):
                async with asyncio.timeout(wait):
                    await changed.wait()
        await self._open_turns.post_notices()
        self.outlet.cursor.done = True
        await self.outlet.save_cursor()

    def look_for_missed_replies(self) -> None:
        self._replies_missed = True
        self._live.changed.fire()

    async def _open(self) -> None:
        outlet = self.outlet
        if outlet.cursor.place is not None:
            return
        await outlet.put(slots.OPENING, outlet.cards.opening())
        for role, card in outlet.cards.further_invitations().items():
            await outlet.put(f"invited {role}", card)
        thread, anchor = None, outlet.board.message_in(slots.OPENING)
        if anchor:
            title = self._live.state.terms.title
            thread = await outlet.board.patiently(lambda: outlet.port.open_thread(outlet.chat, anchor, title))
        outlet.cursor.place, self._replies_missed = thread or outlet.chat, False
        await outlet.save_cursor()
        self.opened.set()

    async def _hear_missed_replies(self) -> None:
        missed, self._replies_missed = self._replies_missed, False
        if not missed:
            return
        board, place = self.outlet.board, self.outlet.place
        cards = (board.message_in(slots.baton(turn.id)) for turn in self._live.state.baton)
        # A thread's first card may be up, and answered, with nothing in the thread on record.
        if since := next(filter(None, cards), None) or board.newest_in(place) or board.message_in(slots.OPENING):
            replies = await board.patiently(lambda: self.outlet.port.replies(place, since))
            if replies is not None:
                await self.floor.hear_missed(replies, since)

    async def _tell_new_events(self) -> None:
        while not self.outlet.caught_up:
            told = await self._telling.tell(self._live.events[self.outlet.cursor.seq])
            self.outlet.cursor.seq += 1
            if told:
                await self.outlet.save_cursor()
