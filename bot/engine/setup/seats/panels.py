"""Fits a debate's rule and steps to those who judge it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from hustings.bot.core.format import Condition, Format, Rule, Step, StepKind
from hustings.bot.core.judging.rating import debater_in
from hustings.bot.core.refusals import Code, Refusal
from hustings.bot.core.seats import Seat, SeatKind
from hustings.bot.core.terms import Terms


def with_panel(
    form: Format, plan: Sequence[Step], debaters: Sequence[Seat], judges: Sequence[Seat]
) -> tuple[Format, tuple[Step, ...], list[Seat]]:
    """People are asked once, after the last round, and give no points to add up. The first model sums up."""
    people = [seat for seat in judges if seat.kind is SeatKind.PERSON]
    seats_held = Counter(debater_in(seat) for seat in (*debaters, *people) if seat.kind is SeatKind.PERSON)
    if any(seats_held[member] > 1 for member in map(debater_in, people) if member):
        raise Refusal(Code.JUDGE_SITS_ONCE)
    plan = [step for step in plan if not step.is_casting]  # a rematch is no part of the knockout
    timed = [_with_time_for(form, seat) for seat in judges]
    if not people:
        return form, tuple(plan), timed
    writer = next((seat for seat in judges if seat not in people), judges[0]).role
    steps = [
        replace(step, roles=(writer,)) if step.kind is StepKind.SUM_UP else step
        for step in plan
        if step.kind is not StepKind.BALLOT  # a rematch has its first leg's
    ]
    last = max(index for index, step in enumerate(steps) if step.kind is StepKind.JUDGE)
    steps.insert(last + 1, Step(StepKind.BALLOT, steps[last].round, tuple(seat.role for seat in people), secret=True))
    return replace(form, rule=Rule.MAJORITY) if form.rule is Rule.POINTS else form, tuple(steps), timed


def with_casting_reading(terms: Terms) -> Terms:
    """For a debate that needs a winner. A small model is not asked, since it can't take in a whole debate."""
    *steps, last = terms.plan
    writer = next((seat for seat in terms.seats if seat.role in last.roles), None)
    if last.kind is not StepKind.SUM_UP or not (writer and writer.kind.is_called):
        return terms
    if writer.occupant and writer.occupant.demo:
        return terms
    return replace(terms, plan=(*steps, Step(StepKind.JUDGE, last.round, last.roles, when=Condition.SPLIT), last))


def _with_time_for(form: Format, judge: Seat) -> Seat:
    """A small model reads each seat's speech, one after another, and its usual clock is meant for two."""
    is_small = judge.occupant and judge.occupant.demo
    return replace(judge, turn_seconds=judge.turn_seconds * len(form.debaters) // 2) if is_small else judge
