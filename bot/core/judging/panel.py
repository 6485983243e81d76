"""The decision: what a format's rule makes of all its judges' ballots."""

from collections import Counter
from collections.abc import Mapping
from decimal import Decimal

from hustings.bot.core.format import Rule
from hustings.bot.core.judging.scoring import any_ballot, by_judge, totals, winner_on_points
from hustings.bot.core.seats import DRAW, NO_WINNER, SeatId, TeamId
from hustings.bot.core.state import Match


def winner(state: Match) -> str:
    if not any_ballot(state.scorecards):
        return NO_WINNER
    first = [team for team, place in places(state).items() if place == 1]
    return first[0] if len(first) == 1 else DRAW


def places(state: Match) -> dict[TeamId, int]:
    """From 1, the best first. Teams that nothing tells apart share a place. Points settle what a rule leaves level."""
    points, merits = totals(state.scorecards), Counter[str]()
    chosen = [choice for choice in votes(state).values() if choice != DRAW]
    if state.format.rule is Rule.MAJORITY:
        merits.update(chosen)
    elif state.format.rule is Rule.RANKING:
        for judge in votes(state):
            own = totals(by_judge(state.scorecards, judge))
            merits.subtract(_places({team: (total,) for team, total in own.items()}))
    # An even split goes the way of the chair, or of the next judge if the chair named nobody.
    casting = chosen[:1] if state.format.rule is Rule.MAJORITY else []
    return _places({team: (merits[team], team in casting, total) for team, total in points.items()})


def votes(state: Match) -> dict[SeatId, str]:
    """Whom each judge's own scores name, the chair first. A judge who gave no ballot is left out."""
    named = {judge: winner_on_points(by_judge(state.scorecards, judge)) for judge in state.judges}
    return {judge: choice for judge, choice in named.items() if choice != NO_WINNER}


def _places(merits: Mapping[TeamId, tuple[int | Decimal, ...]]) -> dict[TeamId, int]:
    best_first = sorted(merits, key=merits.__getitem__, reverse=True)
    return {team: 1 + sum(other > merits[team] for other in merits.values()) for team in best_first}
