"""What an audit will ask of a judge, worked out before anything is spent."""

from collections.abc import Sequence
from dataclasses import dataclass

from hustings.bot.audit.cases import Case
from hustings.bot.engine.money.estimates import Amount, amount_of
from hustings.bot.engine.ports import REASONING_TOKENS, Model, Usage
from hustings.bot.engine.turns.debate_prompts import JUDGE_TOKENS

_OUR_TOKENS = 800  # the instructions, task and schema of a ballot
_BALLOT_TOKENS = 250
_BYTES_A_TOKEN = 3.5


@dataclass(frozen=True, slots=True)
class Forecast:
    rounds: int
    calls: int
    least: Amount  # if the judge answers at once
    most: Amount  # if it uses all its room for reasoning


def forecast(cases: Sequence[Case], judge: Model, readings: int) -> Forecast:
    """With no second tries, and nothing cached."""
    sizes = [
        sum(len(each.text.encode()) for each in case.speeches if each.round <= number)
        for case in cases
        for number in range(1, case.rounds + 1)
    ]
    calls = sum(len(case.speeches) for case in cases) if judge.small else len(sizes) * readings
    read = calls * _OUR_TOKENS + round(sum(sizes) * readings / _BYTES_A_TOKEN)
    least, most = (
        amount_of(judge, Usage(read, calls * written)) for written in (_BALLOT_TOKENS, JUDGE_TOKENS + REASONING_TOKENS)
    )
    return Forecast(len(sizes), calls, least, most)
