"""A format as data: the steps of a match, fixed when it is created.

The rules walk a plan forwards only, so its length is the hard cap. They may pass over a step. A step opens
a turn for each of its roles and is over when all have ended, so a blind round is a step with two roles.
"""

from dataclasses import dataclass
from enum import StrEnum

from hustings.bot.core.seats import SIDES, Role


class StepKind(StrEnum):
    SPEAK = "speak"
    JUDGE = "judge"
    SUM_UP = "sum_up"


class Task(StrEnum):
    """What a speech is for. It shapes prompts and cards, and no rule depends on it."""

    OPEN = "open"
    DEEPEN = "deepen"
    CLOSE = "close"


@dataclass(frozen=True, slots=True)
class Step:
    kind: StepKind
    round: int
    roles: tuple[Role, ...]
    task: Task | None = None


def debate_plan(rounds: int, *, judged: bool) -> tuple[Step, ...]:
    steps: list[Step] = []
    for number in range(1, rounds + 1):
        task = Task.OPEN if number == 1 else Task.CLOSE if number == rounds else Task.DEEPEN
        steps += [Step(StepKind.SPEAK, number, (side,), task) for side in SIDES]
        if judged:
            steps.append(Step(StepKind.JUDGE, number, (Role.JUDGE,)))
    if judged:
        steps.append(Step(StepKind.SUM_UP, rounds, (Role.JUDGE,)))
    return tuple(steps)
