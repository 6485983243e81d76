"""What a tie's ended legs come to: who won it, and who failed to play."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from hustings.bot.core.judging.rating import why_result_is_unrated, why_unrated
from hustings.bot.core.judging.two_legs import over_both_legs, walkover, was_played_out
from hustings.bot.core.outcomes import Reason
from hustings.bot.core.seats import SeatKind, TeamId
from hustings.bot.core.state import Match


def places_in(legs: Sequence[Match]) -> dict[TeamId, int] | None:
    """By the teams of the first leg, or None if the tie can't be rated. Whoever gives up either leg loses both."""
    first, last = (leg._replace(terms=replace(leg.terms, unrated=None)) for leg in (legs[0], legs[-1]))
    if why_unrated(first.terms, first.seats):
        return None
    if last.verdict and last.verdict.reason is Reason.LOBBY_EXPIRED:
        return _places(first, {_debater(last, team): 1}) if (team := walkover(last)) else None
    if last.verdict and last.verdict.reason is Reason.RESIGNED and not last.verdict.voided:
        return _places(first, _legs_won([last]))  # even if the winner has yet to speak, or haste would undo a loss
    if why_result_is_unrated(last):
        return None
    if not was_played_out(last):
        return _places(first, _legs_won([last]))
    if why_result_is_unrated(first):
        return None
    points = {_debater(last, team): float(total) for team, total in (over_both_legs(last) or {}).items()}
    return _places(first, points or _legs_won([first, last]))  # a split decision has no points to go by


def absentees(legs: Sequence[Match]) -> set[str]:
    """The bots that missed a turn, or didn't come back for the second leg."""
    missed = {leg.seats[miss.role].identity for leg in legs for miss in leg.misses if not miss.cause.blameless}
    bots = {seat.identity for seat in legs[0].seats.values() if seat.kind is SeatKind.BOT}
    if legs[-1].verdict and legs[-1].verdict.reason is Reason.LOBBY_EXPIRED:
        missed |= bots - {seat.identity for seat in legs[-1].seats.values()}
    return missed & bots


def _debater(leg: Match, team: TeamId) -> str:
    return leg.seats[leg.format.members(team)[0]].identity


def _legs_won(legs: Sequence[Match]) -> dict[str, float]:
    return dict(Counter(_debater(leg, leg.verdict.team) for leg in legs if leg.verdict and leg.verdict.team))


def _places(first: Match, scores: dict[str, float]) -> dict[TeamId, int]:
    by_team = {team: scores.get(_debater(first, team), 0) for team in first.format.teams}
    return {team: 1 if score == max(by_team.values()) else 2 for team, score in by_team.items()}
