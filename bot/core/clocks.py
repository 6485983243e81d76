"""The rules of time. Nobody pays for the host's delay."""

from hustings.bot.core.events import ClockSet, Event, LobbyExtended, MatchResumed
from hustings.bot.core.outcomes import Cause, Status
from hustings.bot.core.seats import Seat, SeatKind
from hustings.bot.core.state import Match, Turn

# How long a turn waits for its baton card to be delivered, so that a dead chat cannot hold a match for ever.
CARD_WAIT_SECONDS = 120


def fresh_clock(seat: Seat, at: float) -> tuple[float | None, bool]:
    """The deadline of a new turn, and whether its clock is already ticking."""
    match seat.kind:
        case SeatKind.BOT:
            return at + seat.turn_seconds, True
        case SeatKind.PERSON:
            return at + CARD_WAIT_SECONDS + seat.turn_seconds, False
        case SeatKind.MODEL:
            return None, False


def started(state: Match, turn: Turn, at: float) -> list[Event]:
    if turn.ticking:
        return []
    return [ClockSet(at, turn.id, at + state.seats[turn.role].turn_seconds, ticking=True)]


def resumed(state: Match, at: float, paused_at: float) -> list[Event]:
    pause = max(0.0, at - paused_at)
    happened: list[Event] = [MatchResumed(at)]
    if state.status is Status.WAITING:
        happened.append(LobbyExtended(at, state.lobby_deadline + pause))
    happened += [
        ClockSet(at, turn.id, turn.deadline + pause, turn.ticking) for turn in state.baton if turn.deadline is not None
    ]
    return happened


def recovered(state: Match, at: float, last_alive: float) -> list[Event]:
    if state.status is Status.WAITING and not state.paused:
        downtime = max(0.0, at - max(last_alive, state.updated_at))
        return [LobbyExtended(at, state.lobby_deadline + downtime)]
    # A pause has kept the time left, but a model's call died with the host and begins again.
    return [
        ClockSet(at, turn.id, *fresh_clock(state.seats[turn.role], at))
        for turn in state.baton
        if not state.paused or state.seats[turn.role].kind is SeatKind.MODEL
    ]


def cause_of_expiry(state: Match, turn: Turn) -> Cause:
    if not turn.ticking:
        return Cause.HOST
    return Cause.PROVIDER if state.seats[turn.role].kind is SeatKind.MODEL else Cause.TIMEOUT
