"""Short answers to what members say in a match's place, waiting for their turn to be posted."""

from collections import deque
from dataclasses import dataclass

from hustings.adapters.chat import slots
from hustings.adapters.chat.outbound.message_store import MessageStore
from hustings.adapters.chat.port import Reply
from hustings.bot.core.refusals import Problem
from hustings.bot.core.seats import SeatId
from hustings.bot.core.state import Turn
from hustings.bot.engine.runtime.live_match import LiveMatch

WAITING_NOTICES = 20


@dataclass(frozen=True, slots=True)
class Notice:
    slot: str
    says: Problem | str  # or the key of our words
    to: Reply | None = None
    to_bot: SeatId | None = None
    heading: str = "refused"


@dataclass(frozen=True, slots=True)
class Misplaced:
    """A reply in the open, for a turn that is handed in privately."""

    slot: str
    turn: Turn


class Notices:
    def __init__(self, live: LiveMatch, messages: MessageStore) -> None:
        self.waiting: deque[Notice | Misplaced] = deque(maxlen=WAITING_NOTICES)
        self._live = live
        self._messages = messages

    def add(self, notice: Notice | Misplaced) -> None:
        if not self.has(notice.slot):
            self.waiting.append(notice)
            self._live.changed.fire()

    def answer(self, reply: Reply, says: Problem | str, turn_id: int = 0, heading: str = "refused") -> None:
        self.add(Notice(slots.notice(turn_id, reply.id), says, reply, heading=heading))

    def has(self, slot: str) -> bool:
        return bool(self._messages.message_in(slot)) or any(each.slot == slot for each in self.waiting)

    def answered(self, reply: Reply) -> bool:
        return any(self.has(slots.notice(turn, reply.id)) for turn in range(len(self._live.inside_view.turn_roles) + 1))
