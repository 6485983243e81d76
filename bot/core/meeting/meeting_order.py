"""The course of a brainstorm: its plan, and which turn comes next."""

import re
from dataclasses import dataclass

from hustings.bot.core.format import Step, StepKind, Task
from hustings.bot.core.meeting.assignments import Progress
from hustings.bot.core.outcomes import Choice
from hustings.bot.core.seats import Role
from hustings.bot.core.state import Match

ADVISERS = (Role.STRATEGIST, Role.EXECUTOR)
_JUDGEMENT = ((Role.STRATEGIST, Task.POSITION), (Role.EXECUTOR, Task.CHALLENGE), (Role.CHAIR, Task.CONCLUDE))
_PLANNING = ((Role.EXECUTOR, Task.PATH), (Role.STRATEGIST, Task.LIMITS))
_CLOSING = ((Role.CHAIR, Task.ACTIONS), (Role.CHAIR, Task.WRAP_UP))
# Each stands once in the plan, and is taken again only as often as `assignments.py` allows.
_DELIVERY = (
    (StepKind.PROPOSE, (Role.CHAIR,), Task.PLAN),
    (StepKind.DECIDE, (Role.SPONSOR,), Task.APPROVE),
    (StepKind.SPEAK, (), Task.WORK),  # by the task's owner
    (StepKind.DECIDE, (Role.CHAIR,), Task.CHECK),
    (StepKind.DECIDE, (Role.SPONSOR,), Task.REVIEW),
    (StepKind.SPEAK, (Role.CHAIR,), Task.DELIVER),
)
# Not "the features that we must deliver", which only mentions it.
_ASKS_FOR_DELIVERY = re.compile(
    r"(?:要|请|必须)(?:实际完成|(?:实际)?交付)(?:它|结果|成果|一[份个套版][^，,的]{1,12})?(?=$|[，,）)\s])"
    r"|(?:(?:^|[,(] ?)(?:and |then |please )*|\band (?:then )?(?=(?:actually )?deliver (?:it|the results?)))"
    r"(?:actually (?:do|deliver)|deliver)(?: it| the results?)?(?: please)?\)?$",
    re.IGNORECASE,
)
_DENIES_OR_ASKS = re.compile(
    r"(?:不|不用|不需|无需|无须|别|是否)需?要?(?:实际完成|(?:实际)?交付)|还是|[吗?？]$"
    r"|\b(?:not|never|cannot|no need)\b|n['’]t\b|^(?:should|shall|can|could|do|will|would|how|why|when|whether)\b",
    re.IGNORECASE,
)
_SENTENCE = re.compile(r"[^.。;；:：!！?？]+[?？]?")


@dataclass(frozen=True, slots=True)
class NextTurn:
    step: int
    role: Role
    assignment: int | None = None


def brainstorm_plan(rounds: int, *, chair_decides: bool, deliver: bool) -> tuple[Step, ...]:
    def spoken(number: int, turns: tuple[tuple[Role, Task], ...]) -> list[Step]:
        return [Step(StepKind.SPEAK, number, (role,), task) for role, task in turns]

    steps = spoken(1, ((Role.CHAIR, Task.FRAME),))
    for number in range(1, max(rounds, 2)):
        steps += spoken(number, _JUDGEMENT)
        if chair_decides and number < rounds - 1:
            steps.append(Step(StepKind.DECIDE, number, (Role.CHAIR,), Task.GO_ON))
    steps += spoken(rounds, (*_PLANNING, *_CLOSING) if rounds > 1 else _CLOSING)
    if deliver:
        steps += [Step(kind, rounds, roles, task) for kind, roles, task in _DELIVERY]
    return tuple(steps)


def asks_for_delivery(topic: str) -> bool:
    sentences = (found[0].strip() for found in _SENTENCE.finditer(topic))
    return any(_ASKS_FOR_DELIVERY.search(each) and not _DENIES_OR_ASKS.search(each) for each in sentences)


def next_turn(state: Match) -> NextTurn | None:
    plan = state.terms.plan
    if state.step >= 0 and plan[state.step].task in [task for _, _, task in _DELIVERY]:
        return _next_in_delivery(state, plan[state.step])
    for index in range(state.step + 1, len(plan)):
        if plan[index].task is Task.PLAN:
            return _turn_for(state, Task.PLAN) if state.speech_for(Task.WRAP_UP) and not state.closing else None
        if _is_held(state, plan[index]):
            return NextTurn(index, plan[index].roles[0])
    return None


def _is_held(state: Match, step: Step) -> bool:
    if state.closing and not step.concludes:
        return False
    spoke_in_round = {speech.role for speech in state.speeches_in(step.round)}
    match step.task:
        case Task.POSITION | Task.CHALLENGE:
            return step.round == 1 or _chair_went_on(state, step.round - 1)
        case Task.CONCLUDE:  # the chair concludes only from what was said
            return not spoke_in_round.isdisjoint(ADVISERS)
        case Task.GO_ON:
            conclusion = state.speech_for(Task.CONCLUDE)
            return conclusion is not None and conclusion.round == step.round
        case Task.ACTIONS | Task.WRAP_UP:
            return any(speech.role in ADVISERS for speech in state.speeches)
        case _:
            return True


def _chair_went_on(state: Match, round_number: int) -> bool:
    if all(step.task is not Task.GO_ON for step in state.terms.plan):
        return True
    return any(
        (decision.task, decision.round, decision.choice) == (Task.GO_ON, round_number, Choice.YES)
        for decision in state.decisions
    )


def _next_in_delivery(state: Match, last: Step) -> NextTurn | None:
    missed = any(miss.turn == len(state.turn_roles) for miss in state.misses)
    if last.task is Task.DELIVER or (missed and last.task in (Task.PLAN, Task.APPROVE)):
        return None
    if state.closing:
        return _delivery_of_results(state)
    if last.task is Task.PLAN:
        return _turn_for(state, Task.APPROVE)
    if last.task is Task.APPROVE and state.decisions[-1].choice is not Choice.YES:
        return _turn_for(state, Task.PLAN) if state.decisions[-1].choice is Choice.NO else None
    for index, assignment in enumerate(state.assignments):
        if assignment.progress is Progress.SUBMITTED:
            return _turn_for(state, Task.CHECK, index)
        if assignment.progress in (Progress.WAITING, Progress.SENT_BACK):
            return _turn_for(state, Task.WORK, index)
    # The sponsor gets one last chance to overrule before a result is listed as left over.
    in_chat = state.terms.origin is not None
    contested = in_chat and any(
        each.can_be_overruled and each.progress is not Progress.ACCEPTED for each in state.assignments
    )
    reviewed = any(state.terms.plan[index].task is Task.REVIEW for index in state.turn_steps)
    if contested and not reviewed:
        return _turn_for(state, Task.REVIEW)
    return _delivery_of_results(state)


def _delivery_of_results(state: Match) -> NextTurn | None:
    has_results = any(each.progress is Progress.ACCEPTED for each in state.assignments)
    return _turn_for(state, Task.DELIVER) if has_results else None


def _turn_for(state: Match, task: Task, assignment: int | None = None) -> NextTurn:
    index, step = next((index, step) for index, step in enumerate(state.terms.plan) if step.task is task)
    return NextTurn(index, step.roles[0] if step.roles else state.assignments[assignment or 0].owner, assignment)
