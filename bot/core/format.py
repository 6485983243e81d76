"""A format as data: the steps of a match, fixed when it is created.

The rules walk its rounds forwards only, so they are the hard cap. They may pass over a step. A step opens
a turn for each of its roles and is over when all have ended, so a blind round is a step with two roles.
"""

from dataclasses import dataclass
from enum import StrEnum

from hustings.bot.core.seats import SIDES, Role


class Format(StrEnum):
    STANDARD = "standard"
    BLIND = "blind"
    OXFORD = "oxford"


class StepKind(StrEnum):
    SPEAK = "speak"
    JUDGE = "judge"
    SUM_UP = "sum_up"
    DECIDE = "decide"
    PROPOSE = "propose"
    VOTE = "vote"  # by the audience, so it has no roles and nobody holds the baton


class Task(StrEnum):
    """What a turn is for."""

    # A debate
    OPEN = "open"
    DEEPEN = "deepen"
    REBUT = "rebut"
    CLOSE = "close"
    # A brainstorm
    FRAME = "frame"
    POSITION = "position"
    CHALLENGE = "challenge"
    CONCLUDE = "conclude"
    GO_ON = "go_on"
    PATH = "path"
    LIMITS = "limits"
    ACTIONS = "actions"
    WRAP_UP = "wrap_up"
    # Its delivery
    PLAN = "plan"
    APPROVE = "approve"
    WORK = "work"
    CHECK = "check"
    REVIEW = "review"
    DELIVER = "deliver"


# The buttons of each decision. Its other choice, if it has one, is made by giving reasons.
CHOICES: dict[Task | None, tuple[str, ...]] = {
    Task.GO_ON: ("yes", "no"),
    Task.APPROVE: ("yes", "cancel"),
    Task.CHECK: ("yes",),
    Task.REVIEW: ("yes",),
}
BRIEF_TASKS = (Task.FRAME, Task.POSITION, Task.CHALLENGE, Task.CONCLUDE, Task.PATH, Task.LIMITS)


@dataclass(frozen=True, slots=True)
class Step:
    kind: StepKind
    round: int
    roles: tuple[Role, ...]
    task: Task | None = None

    @property
    def blind(self) -> bool:
        """Whether its seats write at once, each unseen by the other."""
        return len(self.roles) > 1

    @property
    def concludes(self) -> bool:
        """Whether it is part of the ending, which even a match that closes early is owed."""
        return self.kind in (StepKind.SUM_UP, StepKind.VOTE) or self.task in (Task.ACTIONS, Task.WRAP_UP, Task.DELIVER)


def task_of_round(number: int, rounds: int, form: Format) -> Task:
    between = Task.REBUT if form is Format.OXFORD else Task.DEEPEN
    return Task.OPEN if number <= 1 else Task.CLOSE if number >= rounds else between


def debate_plan(rounds: int, *, judged: bool, form: Format = Format.STANDARD, votes: bool = False) -> tuple[Step, ...]:
    speakers: list[tuple[Role, ...]] = [SIDES] if form is Format.BLIND else [(side,) for side in SIDES]
    steps = [Step(StepKind.VOTE, 1, ())] if votes else []
    for number in range(1, rounds + 1):
        steps += [Step(StepKind.SPEAK, number, roles, task_of_round(number, rounds, form)) for roles in speakers]
        if judged:
            steps.append(Step(StepKind.JUDGE, number, (Role.JUDGE,)))
    if votes:
        steps.append(Step(StepKind.VOTE, rounds, ()))
    if judged:
        steps.append(Step(StepKind.SUM_UP, rounds, (Role.JUDGE,)))
    return tuple(steps)
