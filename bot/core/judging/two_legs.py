"""The result over the two legs of a rematch. Sides are named as they sit in the second."""

from decimal import Decimal

from hustings.bot.core.judging.scoring import match_total
from hustings.bot.core.outcomes import Reason, Winner
from hustings.bot.core.seats import SIDES, Role, opponent
from hustings.bot.core.state import Match
from hustings.bot.core.terms import FirstLeg


def as_first_leg(state: Match) -> FirstLeg:
    debaters = {opponent(side): state.seats[side].identity for side in SIDES}
    totals = {opponent(side): match_total(state.scorecards, side) for side in SIDES}
    return FirstLeg(state.id, debaters, totals if _decided_on_points(state) else None)


def same_debaters(state: Match, first: FirstLeg) -> bool:
    """An invite may have gone to another bot."""
    return all(state.seats[side].identity == first.debaters[side] for side in SIDES)


def over_both_legs(state: Match) -> dict[Role, Decimal] | None:
    """Each debater's points, if the same two finished both legs and both were judged."""
    first = state.terms.first_leg
    if not (first and first.totals and same_debaters(state, first) and _decided_on_points(state)):
        return None
    return {side: first.totals[side] + match_total(state.scorecards, side) for side in SIDES}


def _decided_on_points(state: Match) -> bool:
    """In every round, or a side's advantage would count more often for one debater."""
    verdict, whole = state.verdict, not (state.closing or any(card.unjudged for card in state.scorecards))
    return whole and verdict is not None and verdict.reason is Reason.COMPLETED and verdict.winner is not Winner.NONE
