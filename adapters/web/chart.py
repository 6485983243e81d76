"""Where the marks go in the chart of scores by round."""

from dataclasses import dataclass
from decimal import Decimal

from hustings.bot.core.seats import TeamId
from hustings.bot.core.state import Match
from hustings.bot.report.documents.plot import Plot, can_be_plotted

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
    marks: dict[TeamId, list[Mark]]
    levels: dict[int, float]
    rounds: dict[int, float]


def chart(state: Match) -> Chart | None:
    if not can_be_plotted(state.scorecards):
        return None
    plot = Plot(state.scorecards)
    scores, top, bottom = plot.scores, plot.high, plot.low
    count = state.terms.rounds
    roomy = count <= _MOST_LABELLED_ROUNDS

    def x(number: int) -> float:
        return round(_LEFT + (number - 0.5) * (_RIGHT - _LEFT) / count, 1)

    def y(score: float) -> float:
        return round(_BOTTOM - plot.height(score) * (_BOTTOM - _TOP), 1)

    def mark(side: TeamId, number: int) -> Mark:
        own, offset = scores[side][number], -10 if plot.is_above(side, number) else 19
        height = y(float(own))
        return Mark(x(number), height, own, number - 1 in scores[side], height + offset if roomy else None)

    return Chart(
        {side: [mark(side, number) for number in scores[side]] for side in scores},
        {level: y(level) for level in range(bottom, top + 1) if top - bottom <= 5 or level % 2 == 0},
        {number: x(number) for number in range(1, count + 1) if count <= 12 or number % 2},
    )
