"""The rules for taking, leaving and declining a seat before the start."""

from hustings.bot.core import commands, events
from hustings.bot.core.format import Job
from hustings.bot.core.outcomes import Reason, Status, Verdict
from hustings.bot.core.refusals import Code, Refusal
from hustings.bot.core.seats import Seat, SeatKind
from hustings.bot.core.state import Match
from hustings.bot.core.terms import Kind


def taken(state: Match, command: commands.TakeSeat) -> events.Event:
    seat, identity = state.seats[command.role], command.occupant.identity
    ids = (identity, *command.aliases)
    if seat.occupant:
        raise Refusal(Code.SEAT_TAKEN)
    if seat.reserved_for and not is_kept_for(seat, ids):
        raise Refusal(Code.SEAT_RESERVED, name=seat.reserved_for.name)
    if state.terms.kind is Kind.DEBATE and seat.kind is SeatKind.PERSON:
        teammates = state.format.members(state.format.team_of(seat.role))  # one person may speak for a whole team
        others = [other for other in state.seats.values() if other.role not in teammates]
        if any(other.identity == identity or (is_kept_for(other, ids) and not seat.reserved_for) for other in others):
            raise Refusal(Code.ALREADY_SEATED)
    return events.SeatTaken(command.at, command.role, command.occupant)


def left(state: Match, command: commands.LeaveSeat) -> events.Event:
    """Of several, the one taken last."""
    _require_waiting(state)
    theirs = [seat for seat in state.seats.values() if can_be_left(state, seat) and seat.identity in command.ids]
    if not theirs:
        raise Refusal(Code.NOT_SEATED)
    return events.SeatFreed(command.at, max(theirs, key=lambda seat: seat.seated_at or 0).role)


def declined(state: Match, command: commands.DeclineSeat) -> events.Event:
    """Nobody else may take the seat, so the match can't begin."""
    _require_waiting(state)
    if not any(is_kept_for(seat, command.ids) for seat in state.seats.values()):
        raise Refusal(Code.NOT_INVITED)
    return events.MatchEnded(command.at, Verdict(Reason.STOPPED, stopped_by=command.name, declined=True))


def can_be_left(state: Match, seat: Seat) -> bool:
    return seat.kind is SeatKind.PERSON and bool(seat.occupant) and state.format.job_of(seat.role) is not Job.SPONSOR


def is_kept_for(seat: Seat, ids: tuple[str, ...]) -> bool:
    return seat.reserved_for is not None and seat.reserved_for.id in ids


def _require_waiting(state: Match) -> None:
    if state.status is not Status.WAITING:
        raise Refusal(Code.ALREADY_BEGUN)
