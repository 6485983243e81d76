"""Picks the narrator for a match."""

from hustings.bot.core.state import Match
from hustings.bot.core.terms import Kind
from hustings.bot.report.narration.brainstorm import BrainstormNarrator
from hustings.bot.report.narration.formats import FormatNarrator
from hustings.bot.report.narration.passages import Narrator


def narrator_for(state: Match) -> Narrator:
    return BrainstormNarrator(state) if state.terms.kind is Kind.BRAINSTORM else FormatNarrator(state)
