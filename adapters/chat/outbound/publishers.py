"""Keeps a teller going for every match that a platform's chats have yet to hear the end of."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing, suppress
from dataclasses import replace

from hustings.adapters.chat import slots
from hustings.adapters.chat.actions import Action
from hustings.adapters.chat.outbound.destination import Outlet
from hustings.adapters.chat.outbound.match_publisher import Teller
from hustings.adapters.chat.outbound.message_store import Board
from hustings.adapters.chat.outbound.takedowns import Takedowns
from hustings.adapters.chat.outbound.typing_indicator import showing_work
from hustings.adapters.chat.port import ChatPort, ChatUnavailable, MessageRefused, PlaceGone, Reply
from hustings.adapters.chat.render.cards import Cards, reference
from hustings.adapters.chat.speaking.drafting import Drafting
from hustings.adapters.chat.speaking.replies import Floor
from hustings.bot.core.commands import HoldClocks
from hustings.bot.core.refusals import Refusal
from hustings.bot.engine.runtime.chat_backlogs import Backlog
from hustings.bot.engine.runtime.host import Host
from hustings.bot.engine.runtime.live_match import LiveMatch
from hustings.bot.engine.runtime.outages import despite_outage
from hustings.bot.engine.runtime.signals import Signal
from hustings.bot.engine.runtime.tasks import Tasks

log = logging.getLogger(__name__)

RESTART_SECONDS = 5
NOTE_SECONDS = 1  # the press must be answered, even in a chat that is waiting out its flood limit
THREAD_SECONDS = 5  # how long a notice waits for the thread that it would link to


class Courier:
    def __init__(self, host: Host, port: ChatPort) -> None:
        self._host = host
        self._port = port
        self._tasks = Tasks()
        self._listening = True
        self._following: dict[str, asyncio.Task[None]] = {}
        self._noting: set[tuple[str, str]] = set()
        self._loading: set[str] = set()
        self._loaded = Signal()
        self._tellers: dict[str, Teller] = {}
        self._takedowns = Takedowns(host, port, self._tasks)
        host.chats[port.platform] = self

    def backlogs(self) -> list[Backlog]:
        return [teller.backlog for teller in self._tellers.values()]

    async def aclose(self) -> None:
        await self.lost_touch()
        await self._tasks.cancel()

    async def catch_up(self, *, listening: bool = True) -> None:
        """Whenever the platform connects, since whatever was said meanwhile may not have been passed on.

        Clocks go on waiting if only some of its connections are back.
        """
        self._listening = listening
        for teller in self._tellers.values():
            teller.look_for_missed_replies()
        for match_id in await self._host.store.cursors.owed(self._port.platform):
            self.follow(match_id, resumed=True)
        await self._takedowns.resume()

    async def lost_touch(self) -> None:
        """Nobody in the chat can be heard until `catch_up`, so their clocks wait."""
        was_listening, self._listening = self._listening, False
        for match_id in list(self._tellers) if was_listening and not self._host.closing else ():
            if live := self._host.live.get(match_id):
                with suppress(Refusal):
                    await live.submit(HoldClocks(self._host.clock.now()))

    def follow(self, match_id: str, *, resumed: bool = False) -> None:
        if match_id not in self._following:
            self._loading.add(match_id)
            self._following[match_id] = self._tasks.spawn(self._follow(match_id, resumed))

    async def forget(self, live: LiveMatch, update: str | None) -> None:
        """Erase the match, and then take down what its chat was told."""
        async with self._not_telling(live):
            if self._port.erases_messages:
                await self._host.forget(live, update)
                return
            await self._takedowns.plan(live.state)
            await self._host.forget(live, update)
            self._takedowns.begin(live.id)

    @asynccontextmanager
    async def erasing(self, live: LiveMatch) -> AsyncIterator[None]:
        """For a match that is too old to keep, and was never told to its end. Its messages stay."""
        teller = self._tellers.get(live.id)
        async with self._not_telling(live):
            yield
        if teller and not self._port.erases_messages:
            self._tasks.spawn(self._say_erased(teller.outlet, live.id))

    async def show_opening_again(self, live: LiveMatch) -> None:
        """Since its watch link has changed. This waits for no chat."""
        if teller := self._tellers.get(live.id):
            outlet = teller.outlet
        else:
            cursor, posts = await self._host.store.cursors.load(live.id)
            outlet = Outlet(
                self._host, self._port, live, cursor, Board(self._host, self._port, live.id, posts, resumed=False)
            )
        self._tasks.spawn(outlet.amend(slots.OPENING, outlet.cards.opening(), outlet.chat))

    @asynccontextmanager
    async def _not_telling(self, live: LiveMatch) -> AsyncIterator[None]:
        """Nothing more of a match is posted once it is to be erased. If that fails, its teller goes on."""
        if sending := self._tellers.get(live.id):
            await sending.outlet.board.send_ended()
        telling = self._following.get(live.id)
        if telling is None or telling.cancelling():
            yield
            return
        telling.cancel()
        try:
            await asyncio.wait([telling])
            yield
        except Exception:
            del self._following[live.id]
            self.follow(live.id, resumed=True)
            raise
        del self._following[live.id]
        self._loading.discard(live.id)
        self._loaded.fire()

    async def hear(self, reply: Reply) -> bool:
        """Returns whether it was for a match that is running."""
        tellers = await self._tellers_in(reply.place)
        boards = [teller.outlet.board for teller in tellers]
        if reply.to_us and reply.to and not any(board.slot_of(reply.to) for board in boards):
            await asyncio.gather(*(board.send_ended() for board in boards))  # a reply can overtake its card's id
        for teller in tellers:
            if await teller.floor.hear(reply) and not reply.member.is_bot:
                return True
        return False

    async def hear_deletion(self, place: str, message_id: str) -> None:
        for teller in await self._tellers_in(place):
            await teller.floor.hear_deletion(message_id)

    async def drafting_in(self, match_id: str) -> Drafting | None:
        await self._all_loaded()
        return teller.floor.drafting if (teller := self._tellers.get(match_id)) else None

    async def _tellers_in(self, place: str) -> list[Teller]:
        await self._all_loaded()
        running = (teller for match_id, teller in self._tellers.items() if match_id in self._host.live)
        return [teller for teller in running if place in (teller.outlet.place, teller.outlet.chat)]

    async def _all_loaded(self) -> None:
        while self._loading:  # just after a start, the match that is meant may not be taken up yet
            await self._loaded.next().wait()

    async def has_noted(self, live: LiveMatch, name: str) -> bool:
        is_on_its_way = (live.id, name) in self._noting
        board, _ = await self._board_of(live)
        return is_on_its_way or board.message_in(name) is not None

    async def note(self, live: LiveMatch, name: str, leading_to: str | None = None) -> None:
        """Post a notice about a match that has ended, and so has no teller. It may link to a new match's thread."""
        self._noting.add((live.id, name))
        noting = self._tasks.spawn(self._note(live, name, leading_to))
        noting.add_done_callback(lambda _: self._noting.discard((live.id, name)))
        await asyncio.wait([noting], timeout=NOTE_SECONDS)

    async def _note(self, live: LiveMatch, name: str, leading_to: str | None) -> None:
        board, place = await self._board_of(live)
        in_thread = live.state.terms.origin is not None and place != live.state.terms.origin.chat
        cards = Cards(live.state, self._port, in_own_thread=in_thread)
        thread = await self._new_thread_of(leading_to) if leading_to and in_thread else None
        link = cards.words("notice.goes_on_in", place=self._port.link_to(thread)) if thread else ""
        with suppress(PlaceGone):
            await board.put(name, place, replace(cards.notice(name), note=link))
        await _remove_used_buttons(live, board, cards, place)

    async def _new_thread_of(self, match_id: str) -> str | None:
        with suppress(TimeoutError):
            async with asyncio.timeout(THREAD_SECONDS):
                while match_id in self._loading:
                    await self._loaded.next().wait()
                if teller := self._tellers.get(match_id):
                    await teller.opened.wait()
                    return teller.outlet.place if teller.outlet.place != teller.outlet.chat else None
        return None

    async def _say_erased(self, outlet: Outlet, match_id: str) -> None:
        """To those who were following it. One try, since nothing is left to record a message against."""
        notice = replace(outlet.cards.notice("erased"), footer=reference(outlet.cards.state))
        with suppress(ChatUnavailable, MessageRefused, PlaceGone):
            await self._port.send(outlet.place, self._port.layout(notice)[0], f"{match_id} erased", None)

    async def _board_of(self, live: LiveMatch) -> tuple[Board, str]:
        cursor, posts = await self._host.store.cursors.load(live.id)
        return Board(self._host, self._port, live.id, posts, resumed=False), cursor.place or ""

    async def _follow(self, match_id: str, resumed: bool) -> None:
        while True:
            try:
                await self._tell(match_id, resumed)
            except Exception:
                log.exception("Posting %s failed, and is tried again in %d s.", match_id, RESTART_SECONDS)
                await self._host.clock.sleep(RESTART_SECONDS)
                resumed = True
            else:
                del self._following[match_id]
                return

    async def _tell(self, match_id: str, resumed: bool) -> None:
        try:
            live = await despite_outage(self._host.clock, lambda: self._host.find(match_id))
            if live is None:
                return
            cursor, posts = await despite_outage(self._host.clock, lambda: self._host.store.cursors.load(match_id))
        finally:
            self._loading.discard(match_id)
            self._loaded.fire()
        board = Board(self._host, self._port, match_id, posts, resumed=resumed)
        with closing(Floor(self._host, live, board, self._tasks, cursor)) as floor:
            outlet = Outlet(self._host, self._port, live, cursor, board)
            self._tellers[match_id] = Teller(self._host, live, outlet, floor, lambda: self._listening)
            try:
                with showing_work(live, outlet, self._tasks):
                    await self._tellers[match_id].run()
            finally:
                del self._tellers[match_id]


async def _remove_used_buttons(live: LiveMatch, board: Board, cards: Cards, place: str) -> None:
    if (passage := cards.narrator.tell(live.events[-1])) and (origin := live.state.terms.origin):
        ending = cards.of_event(live.events[-1], passage)
        for slot, where, card in (
            (slots.ENDING, place, ending),
            (slots.ENDING_IN_CHAT, origin.chat, cards.for_the_chat(ending, place)),
        ):
            unused = (each for each in card.buttons if not board.message_in(Action.read(each.action).target))
            with suppress(PlaceGone):
                await board.amend(slot, where, replace(card, buttons=tuple(unused)))
