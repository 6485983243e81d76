"""What the end of a leg in the arena means for its tie."""

from hustings.bot.core.judging.two_legs import met_nobody, over_both_legs
from hustings.bot.core.outcomes import Reason
from hustings.bot.core.seats import TeamId
from hustings.bot.core.state import Match
from hustings.bot.locales import Words


def walkover(state: Match) -> TeamId | None:
    """The team that has won its tie by being the only one to join the second leg."""
    terms, form = state.terms, state.format
    if not (terms.arena and terms.first_leg and state.verdict and state.verdict.reason is Reason.LOBBY_EXPIRED):
        return None
    return next((team for team in form.teams if state.seats[form.members(team)[0]].occupant), None)


def for_the_tie(state: Match, words: Words) -> str:
    """Of an ended leg. Empty if its headline, or the points over both legs, say it all."""
    verdict, is_second = state.verdict, state.terms.first_leg is not None
    if not (state.terms.arena and verdict) or verdict.voided:
        return ""
    if met_nobody(state):
        return words("arena.join_again")
    if verdict.team and verdict.reason in (Reason.FORFEIT, Reason.RESIGNED):
        return words("arena.given_up")
    if is_second and verdict.reason is Reason.COMPLETED and verdict.has_result and not over_both_legs(state):
        return words("arena.by_legs_won")
    return ""
