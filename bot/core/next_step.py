"""The course of a match: what follows once the baton is free."""

from hustings.bot.core.clocks import opened
from hustings.bot.core.events import Event, MatchEnded, MatchStarted, RoundScored
from hustings.bot.core.format import StepKind
from hustings.bot.core.judging import voting
from hustings.bot.core.judging.scoring import any_ballot, winner_on_points
from hustings.bot.core.meeting.meeting_order import next_turn
from hustings.bot.core.outcomes import Reason, Scorecard, Status, Summary, Verdict, Winner
from hustings.bot.core.seats import SIDES, opponent
from hustings.bot.core.state import Match
from hustings.bot.core.terms import Kind

MISSES_TO_END = 2


def what_follows(state: Match, at: float) -> list[Event]:
    """The next events that need no command, or none if the match is waiting for somebody."""
    if state.ended or state.paused or state.baton or state.vote:
        return []
    if state.status is Status.WAITING:
        return [MatchStarted(at)] if all(seat.occupant for seat in state.seats.values()) else []
    if state.terms.kind is Kind.BRAINSTORM:
        if turn := next_turn(state):
            return [opened(state, at, len(state.turn_roles) + 1, turn.step, turn.role, turn.assignment)]
        return [completion(state, at, None)]
    if verdict := _ended_by_misses(state):
        return [MatchEnded(at, verdict)]
    return _next_step(state, at) or [completion(state, at, None)]


def completion(state: Match, at: float, summary: Summary | None) -> MatchEnded:
    problem = state.closing.problem if state.closing else None
    return MatchEnded(at, Verdict(Reason.COMPLETED, winner_on_points(state.scorecards), summary, problem))


def _ended_by_misses(state: Match) -> Verdict | None:
    """In a blind round both sides can come to this at once, and then neither wins by it."""
    if not state.misses:
        return None
    blameless = {side: [miss.cause.blameless for miss in state.misses_in_a_row(side)] for side in SIDES}
    if any(each.count(True) >= MISSES_TO_END for each in blameless.values()):
        return Verdict(Reason.INTERRUPTED)
    if absent := [side for side in SIDES if blameless[side].count(False) >= MISSES_TO_END]:
        return Verdict(Reason.FORFEIT, Winner(opponent(absent[0])) if len(absent) == 1 else Winner.NONE)
    return None


def _next_step(state: Match, at: float) -> list[Event]:
    for index in range(state.step + 1, len(state.terms.plan)):
        step = state.terms.plan[index]
        if state.closing and step.round > state.round and not step.concludes:
            continue
        if step.kind is StepKind.VOTE:
            return [voting.opened(state, at, index)]
        if step.kind is StepKind.JUDGE and (scorecard := _scorecard_without_judge(state, step.round)):
            return [RoundScored(at, index, scorecard)]
        if step.kind is StepKind.SUM_UP and not any_ballot(state.scorecards):
            continue
        return [opened(state, at, turn, index, role) for turn, role in enumerate(step.roles, len(state.turn_roles) + 1)]
    return []


def _scorecard_without_judge(state: Match, round_number: int) -> Scorecard | None:
    for miss in state.misses:
        if miss.round == round_number and miss.cause.blameless:
            return Scorecard(round_number, unjudged=miss.cause)
    return None if state.speeches_in(round_number) else Scorecard(round_number)
