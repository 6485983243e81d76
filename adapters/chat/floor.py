"""Hears what is said in a match's place, and takes what was meant for it."""

import math
from collections import deque
from contextlib import suppress
from dataclasses import dataclass

from hustings.adapters.chat import batons, slots
from hustings.adapters.chat.board import Board, is_later
from hustings.adapters.chat.cards import reference
from hustings.adapters.chat.port import Reply
from hustings.adapters.chat.relay import Relay
from hustings.bot.core.brevity import is_acknowledgement
from hustings.bot.core.commands import AddFact, Speak
from hustings.bot.core.plan import Task
from hustings.bot.core.refusals import Problem, Refusal
from hustings.bot.core.rules import as_recorded
from hustings.bot.core.seats import Role
from hustings.bot.core.state import Turn
from hustings.bot.core.text import clean, one_line
from hustings.bot.engine.host import Host
from hustings.bot.engine.live import LiveMatch
from hustings.bot.engine.tasks import Tasks
from hustings.bot.engine.typed import command_for

WAITING_NOTICES = 5
UNPLACED_REPLIES = 30


@dataclass(frozen=True, slots=True)
class Notice:
    slot: str
    problem: Problem
    to_bot: Role | None = None


@dataclass(frozen=True, slots=True)
class Misplaced:
    """A reply in the open, for a turn that is handed in privately."""

    slot: str
    turn: Turn


class Floor:
    def __init__(self, host: Host, live: LiveMatch, board: Board, tasks: Tasks, saved_relay: str | None) -> None:
        self.notices: deque[Notice | Misplaced] = deque(maxlen=WAITING_NOTICES)
        self.heard_from: set[Role] = set()  # the bots whose words do reach us
        self._live = live
        self._board = board
        self._clock = host.clock
        self._cursors = host.store.cursors
        self._tasks = tasks
        self._relay = Relay.restored(saved_relay)
        self._unplaced: deque[Reply] = deque(maxlen=UNPLACED_REPLIES)
        self._wait_for_the_rest()

    def close(self) -> None:
        self._clock.disarm(f"{self._live.id}/relay")

    async def hear(self, reply: Reply) -> None:
        theirs = {role for role, seat in self._live.state.seats.items() if seat.identity == reply.member.id}
        if not theirs:
            return
        await self._claim_copy(reply, theirs)
        slot = self._board.slot_of(reply.to or "")
        if reply.member.is_bot:
            await self._hear_bot(reply, slot, theirs)
        elif slot is None:
            self._unplaced.append(reply)
        elif turn_id := self._turn_meant(slot, theirs):
            await self._take(reply, turn_id)
        elif Role.SPONSOR in theirs and not is_acknowledgement(reply.text):
            await self._take(reply, None)

    async def hear_unplaced(self) -> None:
        """A quick reply can reach us before the platform has told us the id of the card that it answers."""
        waiting = list(self._unplaced)
        self._unplaced.clear()
        for reply in waiting:
            await self.hear(reply)
        self._unplaced.clear()

    async def _claim_copy(self, reply: Reply, theirs: set[Role]) -> None:
        """A baton card whose send had an unknown outcome is not on record, but a reply shows what it says."""
        state, board = self._live.state, self._board
        if not reply.to or not reply.to_text or reply.member.is_bot or board.slot_of(reply.to):
            return
        origin = state.terms.origin
        if origin and reply.place == origin.chat and not reply.to_text.endswith(reference(state)):
            return  # it is another match's
        for turn in (turn for turn in state.baton if turn.role in theirs):
            earlier = (board.message_in(slots.record(state, each)) for each in range(1, turn.id))
            is_stale = any(is_later(each, reply.to) for each in earlier if each)
            if reply.to_text.startswith(batons.heading(state, turn.id)) and not is_stale:
                await board.claim(slots.baton_copy(turn.id), reply.place, reply.to)

    def _turn_meant(self, slot: str, theirs: set[Role]) -> int | None:
        """A reply is for a turn if it answers a message to its holder, or what was said just before it.

        A task may be open for days, so only the first will do for that.
        """
        state = self._live.state
        if (addressed := slots.turn_addressed_by(slot)) and state.turn_roles[addressed - 1] in theirs:
            return addressed
        for turn in state.baton:
            before = {turn.id - 1, *(speech.turn for speech in state.speeches[-1:])} - {0}
            carded = turn.role in theirs and self._board.message_in(slots.baton(turn.id))
            if carded and turn.step.blind:  # it won't be taken, but its writer must be told where to write
                return turn.id
            if (
                carded
                and turn.step.task is not Task.WORK
                and any(slot == slots.record(state, earlier) for earlier in before)
            ):
                return turn.id
        return None

    async def _take(self, reply: Reply, turn_id: int | None) -> None:
        slot, text, now = slots.notice(turn_id or 0, reply.id), clean(reply.text), self._clock.now()
        if self._board.message_in(slot):  # it was refused once, and is not to count later
            return
        if (turn := self._live.state.open_turn(turn_id or 0)) and turn.step.blind:
            self._tell(Misplaced(slot, turn))
            return
        try:
            if not text:
                raise Refusal(reply.why_empty)
            await self._live.submit(
                command_for(self._live.state, turn_id, text, now) if turn_id else AddFact(now, text)
            )
        except Refusal as refusal:
            if not self._heard_before(turn_id, text):
                self._tell(Notice(slot, refusal.problem))

    def _heard_before(self, turn_id: int | None, text: str) -> bool:
        state = self._live.state
        return any(
            speech.turn == turn_id and speech.text == as_recorded(state, speech.role, text) for speech in state.speeches
        ) or any((decision.turn, decision.remark) == (turn_id, one_line(text)) for decision in state.decisions)

    def _tell(self, notice: Notice | Misplaced) -> None:
        self.notices.append(notice)
        self._live.changed.fire()

    async def _hear_bot(self, reply: Reply, slot: str | None, theirs: set[Role]) -> None:
        """Nothing that a bot says out of turn has any effect, so no loop can start."""
        turn = next((turn for turn in self._live.state.baton if turn.role in theirs), None)
        if turn is None or not reply.text.strip():
            return
        self.heard_from.add(turn.role)
        card = self._board.message_in(slots.baton(turn.id))
        if card is None:
            self._unplaced.append(reply)
            return
        if self._relay.turn != turn.id:
            self._relay = Relay(turn.id)
        in_answer = reply.to is None or slots.turn_addressed_by(slot) == turn.id or self._relay.has(reply.to)
        if in_answer and is_later(reply.id, card):
            self._relay.take(reply.id, reply.text)
            self._wait_for_the_rest()
            with suppress(Refusal):  # the copy is needed only after a restart
                await self._cursors.save_relay(self._live.id, self._relay.saved())

    def _wait_for_the_rest(self) -> None:
        relay, now = self._relay, self._clock.now()
        turn, wait = self._live.state.open_turn(relay.turn), relay.quiet_seconds
        self.close()
        if turn is None or wait is None:
            return

        def ring() -> None:
            self._tasks.spawn(self._hand_in(relay, turn.role))

        at = min(now + wait, (turn.deadline or math.inf) - 1)  # what it has by then is its speech
        if at <= now:
            ring()
        else:
            self._clock.arm(f"{self._live.id}/relay", at, ring)

    async def _hand_in(self, relay: Relay, role: Role) -> None:
        text = relay.speech
        try:
            await self._live.insist(lambda now: Speak(now, relay.turn, role, text))
        except Refusal as refusal:
            if self._live.state.open_turn(relay.turn) and relay.start_again():
                self._tell(Notice(slots.notice(relay.turn, f"correction-{relay.corrections}"), refusal.problem, role))
