"""How turns, rounds and matches end."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

from hustings.bot.core.format import Task
from hustings.bot.core.refusals import Problem
from hustings.bot.core.seats import Member, Role

DIMENSIONS = ("logic", "evidence", "persuasion", "rebuttal")
MAX_SCORE = 10


@dataclass(frozen=True, slots=True)
class Speech:
    turn: int
    round: int
    role: Role
    text: str
    at: float


@dataclass(frozen=True, slots=True)
class Fact:
    """Something that a member added along the way."""

    turn: int  # the last one opened by then
    text: str
    by: Member | None = None  # None is the sponsor
    source: str = ""  # the message that it came in


@dataclass(frozen=True, slots=True)
class Permission:
    """An agent's request to act."""

    number: int  # from 1
    turn: int
    text: str
    allowed: bool | None = None


class Choice(StrEnum):
    YES = "yes"  # another round, approve, accept, deliver
    NO = "no"  # on to planning, change it, send it back
    CANCEL = "cancel"


@dataclass(frozen=True, slots=True)
class Decision:
    turn: int
    round: int
    task: Task
    choice: Choice
    remark: str
    assignment: int | None = None


class Cause(StrEnum):
    """Why a turn was missed, or a round left unjudged."""

    TIMEOUT = "timeout"
    REFUSED = "refused"
    UNUSABLE = "unusable"  # asked twice, a model gave no speech or no readable ballot
    AGENT = "agent"  # it wouldn't start, died, or gave an error
    LEFT = "left"  # its person was put out of the chat
    PROVIDER = "provider"
    HOST = "host"
    BUDGET = "budget"
    TOKEN_LIMIT = "token_limit"  # ours, which the model reached before it had answered

    @property
    def blameless(self) -> bool:
        return self in (Cause.PROVIDER, Cause.HOST, Cause.BUDGET, Cause.TOKEN_LIMIT)


@dataclass(frozen=True, slots=True)
class Miss:
    turn: int
    round: int
    role: Role
    cause: Cause
    assignment: int | None = None


@dataclass(frozen=True, slots=True)
class Marks:
    """One side's part of a ballot."""

    role: Role
    logic: float
    evidence: float
    persuasion: float
    rebuttal: float
    reason: str
    quote: str = ""  # the line that decided it, as found in the speech

    @property
    def scores(self) -> tuple[float, ...]:
        return (self.logic, self.evidence, self.persuasion, self.rebuttal)


@dataclass(frozen=True, slots=True)
class Omission:
    """The oldest turns of a debate, which a model was not shown."""

    turns: int
    cause: Literal["context", "budget", "moderation"]


@dataclass(frozen=True, slots=True)
class Ballot:
    """One reading of a round."""

    model: str
    marks: tuple[Marks, ...]
    prompt: str = ""  # its version
    first: Role | None = None  # the side under the first label, if there were labels
    omission: Omission | None = None


@dataclass(frozen=True, slots=True)
class Scorecard:
    """A judged side with no marks missed its turn, and scores 0."""

    round: int
    ballots: tuple[Ballot, ...] = ()
    unjudged: Cause | None = None

    def marks_for(self, side: Role) -> list[Marks]:
        return [marks for ballot in self.ballots for marks in ballot.marks if marks.role is side]


@dataclass(frozen=True, slots=True)
class Summary:
    """The judge's words on the whole debate. They decide nothing."""

    text: str
    pro_strengths: tuple[str, ...] = ()
    con_strengths: tuple[str, ...] = ()
    key_moments: tuple[str, ...] = ()


class Status(StrEnum):
    WAITING = "waiting"
    ACTIVE = "active"
    COMPLETED = "completed"
    TIMEOUT = "timeout"
    STOPPED = "stopped"


class Reason(StrEnum):
    """Why a match ended."""

    COMPLETED = "completed"
    FORFEIT = "forfeit"
    RESIGNED = "resigned"
    LOBBY_EXPIRED = "lobby_expired"
    STOPPED = "stopped"
    MODEL_FAILED = "model_failed"
    INTERRUPTED = "interrupted"  # a seat lost two turns running through no fault of its own
    CHAT_GONE = "chat_gone"

    @property
    def status(self) -> Status:
        if self in (Reason.COMPLETED, Reason.RESIGNED):
            return Status.COMPLETED
        return Status.TIMEOUT if self in (Reason.FORFEIT, Reason.LOBBY_EXPIRED) else Status.STOPPED


class Winner(StrEnum):
    PRO = "pro"
    CON = "con"
    DRAW = "draw"
    NONE = "none"

    @property
    def side(self) -> Role | None:
        return Role(self.value) if self in (Winner.PRO, Winner.CON) else None


@dataclass(frozen=True, slots=True)
class Closing:
    """Why a match goes on to its ending with rounds or tasks still to come."""

    round: int  # the last one held
    problem: Problem


@dataclass(frozen=True, slots=True)
class Verdict:
    reason: Reason
    winner: Winner = Winner.NONE
    summary: Summary | None = None
    problem: Problem | None = None
    stopped_by: str = ""  # a member's name
    declined: bool = False  # that member turned down the seat that was kept for them
