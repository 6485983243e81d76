"""What the end of a leg in the arena means for its tie."""

from hustings.bot.core.judging.two_legs import met_nobody, over_both_legs
from hustings.bot.core.outcomes import Reason
from hustings.bot.core.state import Match
from hustings.bot.locales import Words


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
