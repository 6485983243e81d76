"""What a chart of the scores by round shows, whether it is drawn as a picture or on a page."""

import math
from collections.abc import Sequence

from hustings.bot.core.judging.scoring import round_total
from hustings.bot.core.outcomes import MAX_SCORE, Scorecard
from hustings.bot.core.seats import SIDES, Role, opponent

_LEAST_SPAN = 4  # points of the scale, so that a narrow lead doesn't look like a rout


class Plot:
    def __init__(self, cards: Sequence[Scorecard]) -> None:
        """At least one of the cards must be judged."""
        judged = [card for card in cards if not card.unjudged]
        self.scores = {side: {card.round: round_total(card, side) for card in judged} for side in SIDES}
        every = [score for side in SIDES for score in self.scores[side].values()]
        self.high = max(_LEAST_SPAN, min(MAX_SCORE, math.floor(max(every)) + 1))
        self.low = max(0, min(self.high - _LEAST_SPAN, math.ceil(min(every)) - 1))

    def height(self, score: float) -> float:
        """From 0 at the bottom of the scale to 1 at its top."""
        return (score - self.low) / (self.high - self.low)

    def is_above(self, side: Role, round_number: int) -> bool:
        """Whether its figure goes above its mark. At a tie, Pro's does."""
        own, other = self.scores[side][round_number], self.scores[opponent(side)][round_number]
        return own > other or (own == other and side is Role.PRO)
