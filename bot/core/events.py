"""What has happened in a match. Events are stored, so a field is only ever added, with a default."""

from dataclasses import dataclass

from hustings.bot.core.outcomes import Miss, Scorecard, Speech, Verdict
from hustings.bot.core.seats import Occupant, Role
from hustings.bot.core.terms import Terms


@dataclass(frozen=True, slots=True)
class MatchCreated:
    at: float
    terms: Terms


@dataclass(frozen=True, slots=True)
class SeatTaken:
    at: float
    role: Role
    occupant: Occupant


@dataclass(frozen=True, slots=True)
class SeatFreed:
    at: float
    role: Role


@dataclass(frozen=True, slots=True)
class LobbyExtended:
    at: float
    deadline: float


@dataclass(frozen=True, slots=True)
class MatchStarted:
    at: float


@dataclass(frozen=True, slots=True)
class TurnOpened:
    at: float
    turn: int
    step: int
    role: Role
    deadline: float | None
    ticking: bool


@dataclass(frozen=True, slots=True)
class ClockSet:
    at: float
    turn: int
    deadline: float | None
    ticking: bool


@dataclass(frozen=True, slots=True)
class SpeechGiven:
    at: float
    speech: Speech


@dataclass(frozen=True, slots=True)
class TurnMissed:
    at: float
    miss: Miss


@dataclass(frozen=True, slots=True)
class RoundScored:
    at: float
    step: int
    scorecard: Scorecard


@dataclass(frozen=True, slots=True)
class MatchPaused:
    at: float


@dataclass(frozen=True, slots=True)
class MatchResumed:
    at: float


@dataclass(frozen=True, slots=True)
class MatchEnded:
    at: float
    verdict: Verdict


Event = (
    MatchCreated
    | SeatTaken
    | SeatFreed
    | LobbyExtended
    | MatchStarted
    | TurnOpened
    | ClockSet
    | SpeechGiven
    | TurnMissed
    | RoundScored
    | MatchPaused
    | MatchResumed
    | MatchEnded
)
