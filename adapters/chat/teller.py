"""Tells one chat about one match: a cursor over its log, with its own pace, that holds nobody else up."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from hustings.adapters.chat import batons, slots, votes
from hustings.adapters.chat.board import Board
from hustings.adapters.chat.cards import Cards
from hustings.adapters.chat.floor import Floor, Misplaced, Notice
from hustings.adapters.chat.port import Card, ChatPort, PlaceGone
from hustings.bot.core import events
from hustings.bot.core.audience import Vote
from hustings.bot.core.commands import Command, StartClock, StartVote, Stop
from hustings.bot.core.fold import replay
from hustings.bot.core.outcomes import Cause, Reason
from hustings.bot.core.plan import StepKind, Task
from hustings.bot.core.refusals import Code, Refusal
from hustings.bot.core.seats import SeatKind
from hustings.bot.core.state import Turn
from hustings.bot.engine.chats import Backlog
from hustings.bot.engine.host import Host
from hustings.bot.engine.live import LiveMatch
from hustings.bot.engine.watching import link_for_the_chat
from hustings.bot.report.formats import FormatNarrator
from hustings.bot.report.markdown import literal
from hustings.bot.report.passages import Passage, paragraphs
from hustings.storage.tables import CursorRow

WRITING_MARK = " ▍"


class Teller:
    def __init__(
        self,
        host: Host,
        port: ChatPort,
        live: LiveMatch,
        cursor: CursorRow,
        board: Board,
        floor: Floor,
        listening: Callable[[], bool],
    ) -> None:
        self.floor = floor
        self._host = host
        self._port = port
        self._live = live
        self._chat = live.state.terms.origin.chat if live.state.terms.origin else ""
        self._cursor = cursor
        self._board = board
        self._listening = listening
        self._gone: set[str] = set()
        self._replies_missed = True
        self._next_preview = 0.0
        self._last_previewed = ""  # its slot

    @property
    def place(self) -> str:
        return self._cursor.place or self._chat

    @property
    def cards(self) -> Cards:
        page = link_for_the_chat(self._host, self._live.state.terms)
        return Cards(self._live.state, self._port, in_own_thread=self.place != self._chat, page=page)

    @property
    def backlog(self) -> Backlog:
        return Backlog(len(self._live.events) - self._cursor.seq, self._board.stalled)

    async def run(self) -> None:
        await self._open()
        while True:
            changed = self._live.changed.next()
            await self._hear_missed_replies()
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

    @property
    def _caught_up(self) -> bool:
        return self._cursor.seq == len(self._live.events)

    async def _open(self) -> None:
        if self._cursor.place is not None:
            return
        await self._put(slots.OPENING, self.cards.opening())
        thread, anchor = None, self._board.message_in(slots.OPENING)
        if anchor:
            title = self._live.state.terms.topic
            thread = await self._board.patiently(lambda: self._port.open_thread(self._chat, anchor, title))
        self._cursor.place, self._replies_missed = thread or self._chat, False
        await self._host.store.cursors.save(self._cursor)

    async def _hear_missed_replies(self) -> None:
        missed, self._replies_missed = self._replies_missed, False
        cards = (self._board.message_in(slots.baton(turn.id)) for turn in self._live.state.baton)
        if missed and (since := next(filter(None, cards), None) or self._board.newest_in(self.place)):
            for reply in await self._board.patiently(lambda: self._port.replies(self.place, since)):
                await self.floor.hear(reply)

    async def _tell_new_events(self) -> None:
        while not self._caught_up:
            told = await self._tell(self._live.events[self._cursor.seq])
            self._cursor.seq += 1
            if told:
                await self._host.store.cursors.save(self._cursor)

    async def _tell(self, event: events.Event) -> bool:  # noqa: C901 (a flat table)
        """Whether there was anything to tell. Telling an event twice does no harm."""
        cards, state = self.cards, self._live.state
        passage = cards.narrator.tell(event)
        if turn_id := events.turn_ended_by(event):
            if passage:
                await self._put(slots.record(state, turn_id), cards.of_event(event, self._with_hint(event, passage)))
            await self._close_baton(turn_id)
            return True
        match event:
            case events.MatchEnded() if passage:
                await self._tell_ending(cards.of_event(event, passage))
            case events.RoundScored() if passage:
                await self._put(slots.scorecard(event.scorecard.round), cards.of(passage))
            case events.SpeechSealed():
                await self._tell_handed_in(event.speech.turn)
            case events.VoteOpened():
                return False  # its card goes up when all before it has been told
            case events.VoteClosed() if passage:
                await self._put(slots.vote(event.number), cards.of(passage))
            case events.PermissionAsked() if passage:
                await self._put(slots.permission(event.permission.number), cards.of_event(event, passage))
            case events.PermissionAnswered() if passage:
                await self._amend(slots.permission(event.number), cards.of(passage))
            case events.MatchPaused() | events.MatchResumed():
                name = "paused" if isinstance(event, events.MatchPaused) else "resumed"
                await self._put(f"{name} {self._cursor.seq}", cards.notice(name))
            case events.SeatTaken() | events.SeatFreed():
                await self._amend(slots.OPENING, cards.opening(), self._chat)
            case events.Reminded() if turn := state.open_turn(event.turn):
                await self._put(
                    slots.reminder(turn.id), replace(cards.notice("reminder"), ping=batons.holder(state, turn.role))
                )
            case events.TurnOpened() if state.seats[event.role].kind.gets_a_card:
                return False  # their own card says all that the round's would
            case _ if passage:
                if isinstance(event, events.Overruled):
                    await self._close_withdrawn()
                await self._put(f"event {self._cursor.seq}", cards.of(passage))
            case _:
                return False
        return True

    async def _tell_handed_in(self, turn_id: int) -> None:
        state, cards = self._live.state, self.cards
        if not any(turn.step == state.step_of(turn_id) for turn in state.baton):
            return  # the speech itself comes next
        if self._board.message_in(slots.baton(turn_id)):
            await self._amend(slots.baton(turn_id), batons.handed_in(cards, turn_id))
        else:
            await self._put(slots.sealed(turn_id), cards.of(FormatNarrator(state).sealed(turn_id)))

    def _with_hint(self, event: events.Event, passage: Passage) -> Passage:
        if not isinstance(event, events.TurnMissed) or event.miss.cause is not Cause.TIMEOUT:
            return passage
        role, state = event.miss.role, self._live.state
        if state.seats[role].kind is not SeatKind.CHAT_BOT or role in self.floor.heard_from or state.last_speech(role):
            return passage
        return replace(passage, body=paragraphs(passage.body, self.cards.words(f"relay.hidden_{self._port.platform}")))

    async def _tell_ending(self, ending: Card) -> None:
        cards = self.cards
        await self._close_withdrawn()
        if not self._live.state.turn_roles:
            await self._amend(slots.OPENING, cards.opening(), self._chat)
        if board := cards.task_board():
            await self._amend(slots.TASK_BOARD, board)
        await self._put(slots.ENDING, ending)
        if self.place != self._chat:
            thread = None if self.place in self._gone else self.place
            await self._put(f"{slots.ENDING} in chat", cards.for_the_chat(ending, thread), self._chat)
        if minutes := await asyncio.to_thread(cards.minutes, self._live.events):
            await self._put("minutes", minutes)

    async def _close_withdrawn(self) -> None:
        """Tidy up after a turn or a vote that the event being told has cut short."""
        log, seq, cards = self._live.events, self._cursor.seq, self.cards
        before, after = replay(log[:seq]), replay(log[: seq + 1])
        if before.vote and not after.vote:
            await self._amend(slots.vote(before.vote.number), votes.cut_short(cards, before.vote))
        for turn in before.baton:
            if after.open_turn(turn.id) is None:
                await self._close_baton(turn.id)
                unfinished = cards.narrator.of_turn(turn.id, cards.words("speech.unfinished"))
                await self._amend(slots.record(after, turn.id), cards.of(unfinished))

    async def _close_baton(self, turn_id: int) -> None:
        state = self._live.state
        if state.seats[state.turn_roles[turn_id - 1]].kind is SeatKind.PERSON:  # a bot might answer the edit
            await self._amend(slots.baton(turn_id), batons.over(self.cards, turn_id))

    async def _tend_open_turns(self) -> float | None:
        """Returns how soon a preview is due, if one is waiting."""
        while self.floor.notices:
            notice = self.floor.notices.popleft()
            await self._put(notice.slot, self._card_for(notice))
        if board := self.cards.task_board():
            await (self._amend if self._board.message_in(slots.TASK_BOARD) else self._put)(slots.TASK_BOARD, board)
        if self._live.state.vote and self._caught_up:
            await self._hold_vote(self._live.state.vote)
        wait = None
        for turn in self._live.state.baton:
            if not self._caught_up:  # what is final goes first
                break
            if self._live.state.seats[turn.role].kind.gets_a_card:
                await self._hand_baton(turn)
            elif not turn.step.blind:
                wait = await self._preview(turn)
        return wait

    def _card_for(self, notice: Notice | Misplaced) -> Card:
        cards = self.cards
        if isinstance(notice, Misplaced):
            return batons.not_here(cards, notice.turn)
        card = cards.notice("refused", cards.words.problem(notice.problem, literal))
        return replace(card, ping=batons.holder(cards.state, notice.to_bot) if notice.to_bot else None)

    async def _hold_vote(self, vote: Vote) -> None:
        await self._put(slots.vote(vote.number), votes.card(self.cards, vote, self._host.clock.now()))
        if not vote.ticking:
            await self._start_clock(StartVote(self._host.clock.now(), vote.number))

    async def _start_clock(self, command: Command) -> None:
        try:
            if self._listening():
                await self._live.submit(command)
        except Refusal as refusal:
            if refusal.code is Code.STORAGE_DOWN:
                raise

    async def _hand_baton(self, turn: Turn) -> None:
        slot, clock = slots.baton(turn.id), self._host.clock
        is_new = not self._board.message_in(slot)
        if self._live.state.seats[turn.role].kind is SeatKind.PERSON:
            await self._put(slot, batons.for_person(self.cards, turn, clock.now()))
        elif is_new:
            await self._put(slot, batons.for_bot(self.cards, turn, self._host.policy.relay_wording))
        if not turn.ticking:
            await self._start_clock(StartClock(clock.now(), turn.id))
        if is_new:
            await self.floor.hear_unplaced()

    async def _preview(self, turn: Turn) -> float | None:
        state, cards, now = self._live.state, self.cards, asyncio.get_running_loop().time()
        draft = self._live.drafts.get(turn.id)
        in_the_ending = turn.step.kind is StepKind.SUM_UP or turn.step.task in (Task.WRAP_UP, Task.DELIVER)
        if draft is None or in_the_ending or state.paused or self.place in self._gone:
            return None
        slot = slots.record(state, turn.id)
        if slot == self._last_previewed and now < self._next_preview:  # the first words wait only if refused
            return self._next_preview - now
        if (text := draft.text) or draft.loading:
            body = text + WRITING_MARK if text else cards.words("speech.loading")
            try:
                await self._board.preview(slot, self.place, cards.of(cards.narrator.of_turn(turn.id, body)))
            except PlaceGone:
                await self._park(self.place)
            self._last_previewed = slot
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
