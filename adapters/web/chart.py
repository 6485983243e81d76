"""Where the marks go in the chart of scores by round."""

import math
from dataclasses import dataclass
from decimal import Decimal

from hustings.bot.core.scoring import round_total
from hustings.bot.core.seats import SIDES, Role, opponent
from hustings.bot.core.state import Match

_LEFT, _TOP, _RIGHT, _BOTTOM = 26, 22, 296, 142  # in a view box of 300 by 206
_MOST_LABELLED_ROUNDS = 8


@dataclass(frozen=True, slots=True)
class Mark:
    x: float
    y: float
    score: Decimal
    joined: bool  # to the mark before it, which it isn't after an unjudged round
    label_y: float | None


@dataclass(frozen=True, slots=True)
class Chart:
    marks: dict[Role, list[Mark]]
    levels: dict[int, float]
    rounds: dict[int, float]


def chart(state: Match) -> Chart | None:
    judged = [card for card in state.scorecards if not card.unjudged]
    if not judged:
        return None
    scores = {side: {card.round: round_total(card, side) for card in judged} for side in SIDES}
    every = [score for side in SIDES for score in scores[side].values()]
    top = min(10, max(4, math.floor(max(every)) + 1))
    bottom = max(0, min(top - 4, math.ceil(min(every)) - 1))  # a narrow lead must not look like a rout
    count = state.terms.rounds
    roomy = count <= _MOST_LABELLED_ROUNDS

    def x(number: int) -> float:
        return round(_LEFT + (number - 0.5) * (_RIGHT - _LEFT) / count, 1)

    def y(score: float) -> float:
        return round(_BOTTOM - (score - bottom) / (top - bottom) * (_BOTTOM - _TOP), 1)

    def mark(side: Role, number: int) -> Mark:
        own, other = scores[side][number], scores[opponent(side)][number]
        offset = -10 if own > other or (own == other and side is Role.PRO) else 19
        height = y(float(own))
        return Mark(x(number), height, own, number - 1 in scores[side], height + offset if roomy else None)

    return Chart(
        {side: [mark(side, number) for number in scores[side]] for side in SIDES},
        {level: y(level) for level in range(bottom, top + 1) if top - bottom <= 5 or level % 2 == 0},
        {number: x(number) for number in range(1, count + 1) if count <= 12 or number % 2},
    )
