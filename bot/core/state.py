"""The state of a match: a fold of its events."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce

from hustings.bot.core import events
from hustings.bot.core.outcomes import Miss, Scorecard, Speech, Status, Verdict
from hustings.bot.core.plan import Step
from hustings.bot.core.seats import Occupant, Role, Seat, opponent
from hustings.bot.core.terms import Terms


@dataclass(frozen=True, slots=True)
class Turn:
    id: int  # from 1, in the order opened
    role: Role
    step: Step
    deadline: float | None
    ticking: bool  # until then, any deadline is only the cap on our own delay


@dataclass(frozen=True, slots=True)
class Match:
    terms: Terms
    seats: dict[Role, Seat]
    created_at: float
    updated_at: float
    lobby_deadline: float
    status: Status = Status.WAITING
    paused_at: float | None = None
    step: int = -1
    baton: tuple[Turn, ...] = ()  # the open turns: one for each role of the step that has yet to finish
    turn_roles: tuple[Role, ...] = ()  # who held each turn so far
    speeches: tuple[Speech, ...] = ()
    misses: tuple[Miss, ...] = ()
    scorecards: tuple[Scorecard, ...] = ()
    verdict: Verdict | None = None

    @property
    def id(self) -> str:
        return self.terms.id

    @property
    def round(self) -> int:
        return self.terms.plan[max(self.step, 0)].round

    @property
    def paused(self) -> bool:
        return self.paused_at is not None

    @property
    def ended(self) -> bool:
        return self.verdict is not None

    def open_turn(self, turn_id: int) -> Turn | None:
        return next((turn for turn in self.baton if turn.id == turn_id), None)

    def turn_of(self, role: Role) -> Turn | None:
        return next((turn for turn in self.baton if turn.role is role), None)

    def last_speech(self, role: Role) -> Speech | None:
        return next((speech for speech in reversed(self.speeches) if speech.role is role), None)

    def speeches_in(self, round_number: int) -> list[Speech]:
        return [speech for speech in self.speeches if speech.round == round_number]

    def misses_in_a_row(self, role: Role) -> list[Miss]:
        """The turns that this seat has missed since it last spoke."""
        last = self.last_speech(role)
        return [miss for miss in self.misses if miss.role is role and miss.turn > (last.turn if last else 0)]

    def speech_to_answer(self, side: Role) -> Speech | None:
        """The opponent's latest turn, unless there is none or they missed it."""
        return None if self.misses_in_a_row(opponent(side)) else self.last_speech(opponent(side))

    def seconds_left(self, turn: Turn, now: float) -> float:
        if turn.deadline is None or not turn.ticking:
            return self.seats[turn.role].turn_seconds
        return max(0.0, turn.deadline - (now if self.paused_at is None else self.paused_at))


def replay(log: Sequence[events.Event]) -> Match:
    first = log[0]
    if not isinstance(first, events.MatchCreated):
        raise ValueError("A log begins with MatchCreated.")
    seats = {seat.role: seat for seat in first.terms.seats}
    lobby_deadline = first.at + first.terms.lobby_seconds
    return reduce(apply, log[1:], Match(first.terms, seats, first.at, first.at, lobby_deadline))


def apply(state: Match, event: events.Event) -> Match:
    at = event.at
    match event:
        case events.MatchCreated():
            raise ValueError("A match is created once.")
        case events.SeatTaken():
            return replace(state, updated_at=at, seats=_seated(state, event.role, event.occupant, at))
        case events.SeatFreed():
            return replace(state, updated_at=at, seats=_seated(state, event.role, None, None))
        case events.LobbyExtended():
            return replace(state, updated_at=at, lobby_deadline=event.deadline)
        case events.MatchStarted():
            return replace(state, updated_at=at, status=Status.ACTIVE)
        case events.TurnOpened():
            turn = Turn(event.turn, event.role, state.terms.plan[event.step], event.deadline, event.ticking)
            roles = (*state.turn_roles, event.role)
            return replace(state, updated_at=at, step=event.step, baton=(*state.baton, turn), turn_roles=roles)
        case events.ClockSet():
            baton = tuple(
                replace(turn, deadline=event.deadline, ticking=event.ticking) if turn.id == event.turn else turn
                for turn in state.baton
            )
            return replace(state, updated_at=at, baton=baton)
        case events.SpeechGiven(speech=speech):
            baton = _without(state, speech.turn)
            return replace(state, updated_at=at, baton=baton, speeches=(*state.speeches, speech))
        case events.TurnMissed(miss=miss):
            return replace(state, updated_at=at, baton=_without(state, miss.turn), misses=(*state.misses, miss))
        case events.RoundScored():
            scorecards = (*state.scorecards, event.scorecard)
            return replace(state, updated_at=at, step=event.step, baton=(), scorecards=scorecards)
        case events.MatchPaused():
            return replace(state, updated_at=at, paused_at=at)
        case events.MatchResumed():
            return replace(state, updated_at=at, paused_at=None)
        case events.MatchEnded(verdict=verdict):
            status = verdict.reason.status
            return replace(state, updated_at=at, status=status, verdict=verdict, baton=(), paused_at=None)


def _seated(state: Match, role: Role, occupant: Occupant | None, at: float | None) -> dict[Role, Seat]:
    return {**state.seats, role: replace(state.seats[role], occupant=occupant, seated_at=at)}


def _without(state: Match, turn_id: int) -> tuple[Turn, ...]:
    return tuple(turn for turn in state.baton if turn.id != turn_id)
