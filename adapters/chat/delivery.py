"""Tells one chat about one match: a cursor over its log, with its own pace, that holds nobody else up."""

import asyncio
from collections import deque
from contextlib import suppress

from hustings.adapters.chat.board import Board
from hustings.adapters.chat.cards import Cards
from hustings.adapters.chat.port import Card, ChatPort, PlaceGone, Reply
from hustings.bot.core import events
from hustings.bot.core.commands import Speak, StartClock, Stop
from hustings.bot.core.outcomes import Reason
from hustings.bot.core.refusals import Code, Problem, Refusal
from hustings.bot.core.seats import Role, SeatKind
from hustings.bot.core.state import Turn, replay
from hustings.bot.core.text import clean
from hustings.bot.engine.host import Host
from hustings.bot.engine.live import LiveMatch
from hustings.bot.report.markdown import literal
from hustings.storage.tables import CursorRow

OPENING = "opening"
WAITING_NOTICES = 5
WRITING_MARK = " ▍"


def _record_slot(role: Role, round_number: int) -> str:
    """A draft, and the speech, miss or scorecard that replaces it."""
    return f"{role} {round_number}"


def _baton_slot(turn_id: int) -> str:
    return f"baton {turn_id}"


class Delivery:
    def __init__(self, host: Host, port: ChatPort, live: LiveMatch, chat: str, cursor: CursorRow, board: Board) -> None:
        self._host = host
        self._port = port
        self._live = live
        self._chat = chat
        self._cursor = cursor
        self._board = board
        self._gone: set[str] = set()
        self._notices: deque[tuple[str, Problem]] = deque(maxlen=WAITING_NOTICES)
        self._replies_missed = True
        self._next_preview = 0.0

    @property
    def place(self) -> str:
        return self._cursor.place or self._chat

    async def run(self) -> None:
        await self._open()
        while True:
            changed = self._live.changed.next()
            await self._tell_new_events()
            if self._live.state.ended and self._caught_up:
                break
            wait = await self._tend_open_turns()
            with suppress(TimeoutError):
                async with asyncio.timeout(wait):
                    await changed.wait()
        self._cursor.done = True
        await self._host.store.cursors.save(self._cursor)

    def look_for_missed_replies(self) -> None:
        self._replies_missed = True
        self._live.changed.fire()

    async def hear(self, reply: Reply) -> None:
        """Take a reply as a speech if it answers its author's baton card, or the speech just before it."""
        meant = self._turn_meant_by(reply)
        if meant is None or self._board.message_in(f"notice {reply.id}"):
            return
        turn_id, text = meant, clean(reply.text)
        try:
            if not text:
                raise Refusal(Code.REPLY_UNREADABLE)
            role = self._live.state.turn_roles[turn_id - 1]
            await self._live.submit(Speak(self._host.clock.now(), turn_id, role, text))
        except Refusal as refusal:
            heard_before = any((speech.turn, speech.text) == (turn_id, text) for speech in self._live.state.speeches)
            if not heard_before:
                self._notices.append((reply.id, refusal.problem))
                self._live.changed.fire()

    def _turn_meant_by(self, reply: Reply) -> int | None:
        state, slot = self._live.state, self._board.slot_of(reply.to or "")
        theirs = {role for role, seat in state.seats.items() if seat.identity == reply.member.id}
        for turn_id, role in enumerate(state.turn_roles, 1):
            if role in theirs and slot == _baton_slot(turn_id):
                return turn_id
        if any(slot == _record_slot(last.role, last.round) for last in state.speeches[-1:]):
            carded = (turn for turn in state.baton if self._board.message_in(_baton_slot(turn.id)))
            return next((turn.id for turn in carded if turn.role in theirs), None)
        return None

    @property
    def _caught_up(self) -> bool:
        return self._cursor.seq == len(self._live.events)

    @property
    def _cards(self) -> Cards:
        return Cards(self._live.state, self._port, in_own_thread=self.place != self._chat)

    async def _open(self) -> None:
        if self._cursor.place is not None:
            return
        await self._put(OPENING, self._cards.opening())
        thread, anchor = None, self._board.message_in(OPENING)
        if anchor:
            title = self._live.state.terms.topic
            thread = await self._board.patiently(lambda: self._port.open_thread(self._chat, anchor, title))
        self._cursor.place = thread or self._chat
        await self._host.store.cursors.save(self._cursor)

    async def _tell_new_events(self) -> None:
        while not self._caught_up:
            told = await self._tell(self._live.events[self._cursor.seq])
            self._cursor.seq += 1
            if told:
                await self._host.store.cursors.save(self._cursor)

    async def _tell(self, event: events.Event) -> bool:
        """Whether there was anything to tell. Telling an event twice does no harm."""
        cards = self._cards
        passage = cards.narrator.tell(event)
        match event:
            case events.SpeechGiven(speech=entry) | events.TurnMissed(miss=entry) if passage:
                await self._put(_record_slot(entry.role, entry.round), cards.of(passage))
                await self._amend(_baton_slot(entry.turn), cards.baton_over(entry.role, entry.round))
            case events.RoundScored() if passage:
                await self._put(_record_slot(Role.JUDGE, event.scorecard.round), cards.of(passage))
            case events.MatchPaused() | events.MatchResumed():
                name = "paused" if isinstance(event, events.MatchPaused) else "resumed"
                await self._put(f"{name} {self._cursor.seq}", cards.notice(name))
            case events.SeatTaken() | events.SeatFreed():
                await self._amend(OPENING, cards.opening(), self._chat)
            case events.MatchEnded() if passage:
                await self._close_unfinished()
                await self._put("verdict", cards.of(passage))
                if self.place != self._chat:
                    thread = None if self.place in self._gone else self.place
                    await self._put("verdict in chat", cards.for_the_chat(passage, thread), self._chat)
            case _:
                return False
        return True

    async def _close_unfinished(self) -> None:
        before, cards = replay(self._live.events[:-1]), self._cards
        if not before.turn_roles:
            await self._amend(OPENING, cards.opening(), self._chat)
        scored = {scorecard.round for scorecard in before.scorecards}
        for turn in before.baton:
            role, round_number = turn.role, turn.step.round
            await self._amend(_baton_slot(turn.id), cards.baton_over(role, round_number))
            if round_number not in scored:
                unfinished = cards.narrator.speech(role, round_number, cards.narrator.words("speech.unfinished"))
                await self._amend(_record_slot(role, round_number), cards.of(unfinished))

    async def _tend_open_turns(self) -> float | None:
        """Returns how soon a preview is due, if one is waiting."""
        if self._replies_missed:
            self._replies_missed = False
            await self._hear_missed_replies()
        while self._notices:
            (reply_id, problem), cards = self._notices.popleft(), self._cards
            await self._put(
                f"notice {reply_id}", cards.notice("refused", cards.narrator.words.problem(problem, literal))
            )
        wait = None
        for turn in self._live.state.baton:
            if not self._caught_up:  # what is final goes first
                break
            if self._live.state.seats[turn.role].kind is SeatKind.PERSON:
                await self._hand_baton(turn)
            else:
                wait = await self._preview(turn)
        return wait

    async def _hear_missed_replies(self) -> None:
        cards = (self._board.message_in(_baton_slot(turn.id)) for turn in self._live.state.baton)
        if card := next(filter(None, cards), None):
            for reply in await self._board.patiently(lambda: self._port.replies(self.place, card)):
                await self.hear(reply)

    async def _hand_baton(self, turn: Turn) -> None:
        await self._put(_baton_slot(turn.id), self._cards.baton(turn, self._host.clock.now()))
        if not turn.ticking:
            try:
                await self._live.submit(StartClock(self._host.clock.now(), turn.id))
            except Refusal as refusal:
                if refusal.code is Code.STORAGE_DOWN:
                    raise

    async def _preview(self, turn: Turn) -> float | None:
        draft, now = self._live.drafts.get(turn.id), asyncio.get_running_loop().time()
        scored = any(scorecard.round == turn.step.round for scorecard in self._live.state.scorecards)
        if draft is None or scored or self._live.state.paused or self.place in self._gone:
            return None
        slot, cards = _record_slot(turn.role, turn.step.round), self._cards
        if self._board.message_in(slot) and now < self._next_preview:  # the first words never wait
            return self._next_preview - now
        text = draft.text
        if text or draft.loading:
            body = text + WRITING_MARK if text else cards.narrator.words("speech.loading")
            try:
                await self._board.preview(
                    slot, self.place, cards.of(cards.narrator.speech(turn.role, turn.step.round, body))
                )
            except PlaceGone:
                await self._park(self.place)
            self._next_preview = asyncio.get_running_loop().time() + self._port.preview_seconds
        return None

    async def _put(self, slot: str, card: Card, place: str | None = None) -> None:
        place = place or self.place
        try:
            if place not in self._gone:
                await self._board.put(slot, place, card)
        except PlaceGone:
            await self._park(place)

    async def _amend(self, slot: str, card: Card, place: str | None = None) -> None:
        with suppress(PlaceGone):  # the next card that matters will find that out
            if (place or self.place) not in self._gone:
                await self._board.amend(slot, card)

    async def _park(self, place: str) -> None:
        """Nobody can read the match any more, so nothing more is spent on it. Its record stays."""
        self._gone.add(place)
        if not self._live.state.ended:
            with suppress(Refusal):
                await self._live.submit(Stop(self._host.clock.now(), Reason.CHAT_GONE))
