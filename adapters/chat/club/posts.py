"""Keeps an event's card, and the few messages that must notify somebody, as its record says."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable, Container
from contextlib import suppress
from dataclasses import replace
from functools import partial

from hustings.adapters.chat import rate_limit, slots
from hustings.adapters.chat.club.cards import CALL, EventCards
from hustings.adapters.chat.outbound.message_store import MessageStore
from hustings.adapters.chat.port import ChatPort, PlaceGone
from hustings.bot.engine.runtime.host import Host
from hustings.bot.engine.schedule.zones import zone_of

PROMPT_SHOWINGS = 8  # in a minute. Further ones are spaced out, so that a crowd's presses leave room for debates
PREVIEWS_APART = 2


class ClubPosts:
    def __init__(self, host: Host, port: ChatPort, on_gone: Callable[[str], Awaitable[None]]) -> None:
        self._host = host
        self._port = port
        self._stored = host.store.club_events
        self._on_gone = on_gone
        self._recent: deque[tuple[float, str]] = deque()  # when, and in which community

    async def owed(self) -> list[str]:
        return await self._stored.owed(self._port.platform)

    async def messages(self, key: str, *, resumed: bool) -> MessageStore:
        posts = await self._stored.posts(key)
        return MessageStore(self._host, self._port, key, posts, resumed=resumed, save_post=self._stored.save_post)

    async def show(self, key: str, messages: MessageStore) -> None:
        if (event := await self._stored.get(key)) is None:
            return
        host, origin = self._host, event.origin
        cards = EventCards(event, host, zone_of(host, origin.community))
        try:
            await self._show_card(messages, cards, origin.chat)
            due = cards.notices()
            for slot, make in due.items():
                with suppress(PlaceGone):  # it may only be files that are forbidden
                    await messages.put_once(slot, origin.chat, partial(asyncio.to_thread, make))
            # A call whose send was cut off is no longer due once everybody has answered it, but must still be closed.
            found = f"call {event.round + 1} {int(event.planned_at)} found"
            await messages.look_for(found, origin.chat, cards.any_call())
            if not event.phase.takes_sign_ups:
                await self._close_calls(messages, cards, origin.chat, due)
        except PlaceGone:
            await self._on_gone(key)
        await self._stored.mark_shown(event)
        if self._is_crowded(origin.community):
            await asyncio.sleep(PREVIEWS_APART * self._port.preview_seconds * rate_limit.SECOND)

    async def _show_card(self, messages: MessageStore, cards: EventCards, chat: str) -> None:
        if self._port.edits_pictures and (picture := await asyncio.to_thread(cards.picture)):
            with suppress(PlaceGone):  # likewise, and the card must still be shown
                return await messages.put(slots.OPENING, chat, replace(cards.main(), image=picture))
        return await messages.put(slots.OPENING, chat, cards.main())

    async def _close_calls(self, messages: MessageStore, cards: EventCards, chat: str, due: Container[str]) -> None:
        """Once each, or next week somebody would check in on last week's."""
        for slot in sorted(messages.slots()):
            if slot.startswith(CALL) and slot not in due and not messages.message_in(f"closed {slot}"):
                await messages.amend(slot, chat, cards.closed_call())
                await messages.claim(f"closed {slot}", chat, messages.message_in(slot) or "")

    def _is_crowded(self, community: str) -> bool:
        now = self._host.clock.now()
        self._recent.append((now, community))
        while self._recent[0][0] < now - 60:
            self._recent.popleft()
        return sum(each == community for _, each in self._recent) > PROMPT_SHOWINGS
