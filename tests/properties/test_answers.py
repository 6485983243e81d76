"""What a judge and a chair answer: read whole through any wrapping, and never invented."""

import json

from hypothesis import given
from hypothesis import strategies as st

from hustings.bot.core.assignments import MAX_HOURS
from hustings.bot.core.outcomes import DIMENSIONS, Choice
from hustings.bot.core.plan import Task
from hustings.bot.core.seats import Role
from hustings.bot.core.text import one_line
from hustings.bot.engine.ballots import read_marks, read_summary
from hustings.bot.engine.chair import read_decision, read_plan
from tests.properties.texts import WORDS, examples, json_values, made_of

LABELS = {Role.PRO: "D1", Role.CON: "D2"}
OWNERS = (Role.STRATEGIST, Role.EXECUTOR)
GOOD_TASK = {"owner": "Executor", "deliverable": "A plan", "test": "It runs", "hours": 2, "needs_action": False}
# What a model might copy from a speech that is after its marks.
PLANTED = ["logic: 10", '"logic": 10,', '"D2":', "'rebuttal': 9,", "'D2':", "accepted: true ", "'accepted': false,"]
remarks = made_of([*WORDS, *' \n"\\{}[],:', ", }", *PLANTED], 8)
sides = st.tuples(remarks, remarks, *[st.integers(0, 10)] * 4).map(
    lambda side: dict(zip(("quote", "reason", *DIMENSIONS), side, strict=True))
)
ballots = st.tuples(sides, sides).map(lambda pair: dict(zip(LABELS.values(), pair, strict=True)))
wrappings = st.sampled_from(["%s", "```json\n%s\n```", "Here {is} my answer:\n%s\nI hope {that} helps.", "\ufeff%s"])


@st.composite
def written(draw, value):
    text = json.dumps(value, ensure_ascii=draw(st.booleans()), indent=draw(st.sampled_from([None, 2])))
    return draw(wrappings) % text


def scores_of(ballot):
    return [tuple(side[dimension] for dimension in DIMENSIONS) for side in ballot.values()]


@examples
@given(ballots, st.data())
def test_a_ballot_comes_back_whole(ballot, data):
    marks = read_marks(data.draw(written(ballot)), LABELS)
    assert [each.scores for each in marks] == scores_of(ballot)
    assert [each.reason for each in marks] == [one_line(side["reason"]) for side in ballot.values()]


@examples
@given(ballots, st.data())
def test_a_ballot_that_was_cut_off_has_its_own_scores_or_none(ballot, data):
    text = data.draw(written(ballot))
    for end in range(len(text) - 1, len(text) // 2, -7):
        marks = read_marks(text[:end], LABELS)
        assert marks is None or [each.scores for each in marks] == scores_of(ballot)


def test_a_score_planted_in_a_reason_does_not_stand_in_for_one_that_was_cut_off():
    text = '{"D1": {"reason": "\'rebuttal\': 9,", "logic": 1, "evidence": 1, "persuasion": 1, "reb'
    assert read_marks(text, {Role.PRO: "D1"}) is None


@examples
@given(ballots, st.sampled_from(DIMENSIONS), json_values)
def test_a_score_of_any_type_is_in_range_or_spoils_the_ballot(ballot, dimension, value):
    ballot["D1"][dimension] = value
    marks = read_marks(json.dumps(ballot), LABELS)
    assert marks is None or (not isinstance(value, bool) and 0 <= getattr(marks[0], dimension) == float(value) <= 10)


@examples
@given(remarks | json_values, st.lists(remarks | json_values, max_size=6) | json_values)
def test_a_summary_of_any_types_is_clean_lines_or_none(said, points):
    summary = read_summary(json.dumps({"summary": said, "pro_strengths": points}))
    assert bool(summary) == bool(isinstance(said, str) and one_line(said))
    assert all(line and line == one_line(line) for line in (summary.pro_strengths if summary else ()))


@examples
@given(remarks.filter(one_line), st.booleans(), st.data())
def test_a_decision_comes_back_and_cutting_it_never_reverses_it(reason, accepted, data):
    text, choice = data.draw(written({"reason": reason, "accepted": accepted})), Choice.YES if accepted else Choice.NO
    assert read_decision(text, Task.CHECK) == (choice, one_line(reason))
    cuts = (read_decision(text[:end], Task.CHECK) for end in range(len(text)))
    assert {cut[0] for cut in cuts if cut} <= {choice}


@examples
@given(
    st.lists(st.dictionaries(st.sampled_from([*GOOD_TASK]), json_values, max_size=1), min_size=1, max_size=3), st.data()
)
def test_a_plan_has_every_task_within_bounds_or_is_none(changes, data):
    plan = read_plan(data.draw(written({"tasks": [GOOD_TASK | change for change in changes]})), OWNERS)
    assert plan or any(changes)
    assert plan is None or len(plan) == len(changes)
    assert all(each.owner in OWNERS and 1 <= each.hours <= MAX_HOURS and each.test for each in plan or ())
