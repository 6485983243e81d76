"""The arithmetic of a debate. Exact throughout: totals round half up, and equal sums draw."""

from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Decimal

from hustings.bot.core.outcomes import Ballot, Scorecard, Winner
from hustings.bot.core.seats import Role

_TENTH = Decimal("0.1")
_ZERO = Decimal("0.0")


def _mean(scores: Sequence[float]) -> Decimal:
    if not scores:
        return _ZERO
    return (sum(Decimal(str(score)) for score in scores) / Decimal(len(scores))).quantize(_TENTH, ROUND_HALF_UP)


def dimension_score(scorecard: Scorecard, side: Role, dimension: str) -> Decimal:
    return _mean([getattr(marks, dimension) for marks in scorecard.marks_for(side)])


def round_total(scorecard: Scorecard, side: Role) -> Decimal:
    return _mean([score for marks in scorecard.marks_for(side) for score in marks.scores])


def match_total(scorecards: Sequence[Scorecard], side: Role) -> Decimal:
    return sum((round_total(scorecard, side) for scorecard in scorecards), _ZERO)


def percent_score(scorecards: Sequence[Scorecard], side: Role) -> int:
    """The mean total of the judged rounds, out of 100."""
    judged = sum(scorecard.unjudged is None for scorecard in scorecards)
    if not judged:
        return 0
    return int((match_total(scorecards, side) * 10 / judged).to_integral_value(ROUND_HALF_UP))


def any_ballot(scorecards: Sequence[Scorecard]) -> bool:
    return any(scorecard.ballots for scorecard in scorecards)


def winner_on_points(scorecards: Sequence[Scorecard]) -> Winner:
    if not any_ballot(scorecards):
        return Winner.NONE
    lead = match_total(scorecards, Role.PRO) - match_total(scorecards, Role.CON)
    return Winner.PRO if lead > 0 else Winner.CON if lead < 0 else Winner.DRAW


def alone(scorecard: Scorecard, ballot: Ballot) -> Scorecard:
    """The card as it would stand on this one reading."""
    return Scorecard(scorecard.round, (ballot,))


def winners_by_reading(scorecard: Scorecard) -> list[Winner]:
    return [winner_on_points([alone(scorecard, ballot)]) for ballot in scorecard.ballots]


def too_close_to_call(scorecard: Scorecard) -> bool:
    return {Winner.PRO, Winner.CON} <= set(winners_by_reading(scorecard))


def main_reasons(scorecard: Scorecard, side: Role) -> list[str]:
    """One reading speaks for both, unless they disagree."""
    reasons = list(dict.fromkeys(marks.reason for marks in scorecard.marks_for(side) if marks.reason))
    return reasons if too_close_to_call(scorecard) else reasons[:1]


def main_quote(scorecard: Scorecard, side: Role) -> str:
    return next((marks.quote for marks in scorecard.marks_for(side) if marks.quote), "")
