"""Says whether a debate is rated and, if not, why."""

from hustings.bot.core.judging import rating
from hustings.bot.core.state import Match
from hustings.bot.core.terms import Kind
from hustings.bot.locales import Words


def rated_or_not(state: Match, words: Words) -> str:
    """One sentence, true of the debate as it stands. Empty for a brainstorm."""
    if state.terms.kind is not Kind.DEBATE:
        return ""
    why = rating.why_result_is_unrated(state) if state.ended else rating.why_unrated(state.terms, state.seats)
    if why is None:
        return words("rated.yes")
    return words("rated.no", why=words(f"unrated.{why}", debates=rating.DEBATES_A_PAIR_A_DAY))
