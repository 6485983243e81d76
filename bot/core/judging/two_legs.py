"""The result over the two legs of a rematch. Sides are named as they sit in the second."""

from decimal import Decimal

from hustings.bot.core.format import Format, Rule
from hustings.bot.core.judging.audience import SIDES_OF_A_MOTION
from hustings.bot.core.judging.scoring import match_total, within_margin
from hustings.bot.core.judging.splits import contested
from hustings.bot.core.outcomes import Reason
from hustings.bot.core.seats import NO_WINNER, SeatId, TeamId
from hustings.bot.core.state import Match
from hustings.bot.core.terms import FirstLeg


def opposite_seats(form: Format) -> dict[SeatId, SeatId]:
    """Where each debater sits once the sides are exchanged. Empty if the sides differ in size."""
    one, other = map(form.seats_on, SIDES_OF_A_MOTION)
    return dict(zip((*one, *other), (*other, *one), strict=True)) if len(one) == len(other) else {}


def adds_up_legs(form: Format) -> bool:
    return form.rule is Rule.POINTS and len(form.teams) == 2


def as_first_leg(state: Match) -> FirstLeg:
    form, opposite = state.format, opposite_seats(state.format)
    debaters = {to: state.seats[role].identity for role, to in opposite.items()}
    points = {form.team_of(to): match_total(state.scorecards, form.team_of(role)) for role, to in opposite.items()}
    return FirstLeg(state.id, debaters, points if _decided_on_points(state) else None)


def met_nobody(state: Match) -> bool:
    """A first leg in the arena that ended while its bot was still waiting."""
    return state.terms.arena and state.ended and not (state.turn_roles or state.terms.first_leg)


def was_played_out(leg: Match) -> bool:
    return leg.verdict is not None and leg.verdict.reason is Reason.COMPLETED and leg.verdict.has_result


def second_leg_due(state: Match) -> bool:
    """A first leg in the arena, whose bots lose the tie unless they join again."""
    return state.terms.arena and not state.terms.first_leg and was_played_out(state)


def walkover(state: Match) -> TeamId | None:
    """The team that has won its tie in the arena by being the only one to join the second leg."""
    terms, form = state.terms, state.format
    if not (terms.arena and terms.first_leg and state.verdict and state.verdict.reason is Reason.LOBBY_EXPIRED):
        return None
    return next((team for team in form.teams if state.seats[form.members(team)[0]].occupant), None)


def same_debaters(state: Match, first: FirstLeg) -> bool:
    """An invite may have gone to another bot."""
    return all(state.seats[role].identity == identity for role, identity in first.debaters.items())


def over_both_legs(state: Match) -> dict[TeamId, Decimal] | None:
    """Each team's points, if the same debaters finished both legs and both were judged."""
    first = state.terms.first_leg
    if not (first and first.totals and same_debaters(state, first) and _decided_on_points(state)):
        return None
    return {team: first.totals[team] + match_total(state.scorecards, team) for team in state.format.teams}


def _decided_on_points(state: Match) -> bool:
    """In every round, or a side's advantage would count more often for one debater."""
    verdict, whole = state.verdict, not (state.closing or any(card.unjudged for card in state.scorecards))
    completed = verdict is not None and verdict.reason is Reason.COMPLETED and verdict.winner != NO_WINNER
    is_clear = not (contested(state) or within_margin(state.scorecards))
    return whole and completed and adds_up_legs(state.format) and is_clear
