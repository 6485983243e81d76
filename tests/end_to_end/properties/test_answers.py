"""What a judge and a chair answer: read whole through any wrapping, and never invented."""

import json
import random
from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hustings.bot.core.format import Task
from hustings.bot.core.input.text import one_line
from hustings.bot.core.meeting.assignments import MAX_HOURS
from hustings.bot.core.outcomes import Choice
from hustings.bot.engine.judging import ballots as answers
from hustings.bot.engine.turns.chair import read_decision, read_plan
from hustings.bot.formats.public_names import SIDES, Role
from tests.end_to_end.properties.texts import WORDS, examples, json_values, made_of
from tests.support.table import CRITERIA

read_marks = partial(answers.read_marks, criteria=CRITERIA)
read_summary = partial(answers.read_summary, teams=SIDES)
LABELS = {Role.PRO: "D1", Role.CON: "D2"}
OWNERS = (Role.STRATEGIST, Role.EXECUTOR)
GOOD_TASK = {"owner": "Executor", "deliverable": "A plan", "test": "It runs", "hours": 2, "needs_action": False}
# What a model might copy from a speech that is after its marks.
PLANTED = ["logic: 10", '"logic": 10,', '"D2":', "'rebuttal': 9,", "'D2':", "accepted: true ", "'accepted': false,"]
remarks = made_of([*WORDS, *' \n"\\{}[],:', ", }", *PLANTED], 8)
sides = st.tuples(remarks, remarks, *[st.integers(0, 10)] * 4).map(
    lambda side: dict(zip(("quote", "reason", *CRITERIA), side, strict=True))
)
ballots = st.tuples(sides, sides).map(lambda pair: dict(zip(LABELS.values(), pair, strict=True)))
wrappings = st.sampled_from(["%s", "```json\n%s\n```", "Here {is} my answer:\n%s\nI hope {that} helps.", "\ufeff%s"])


@st.composite
def written(draw, value):
    text = json.dumps(value, ensure_ascii=draw(st.booleans()), indent=draw(st.sampled_from([None, 2])))
    return draw(wrappings) % text


def scores_of(ballot):
    return [tuple(side[dimension] for dimension in CRITERIA) for side in ballot.values()]


@examples
@given(ballots, st.data())
def test_a_ballot_comes_back_whole(ballot, data):
    marks = read_marks(data.draw(written(ballot)), LABELS)
    assert [tuple(each.scores.values()) for each in marks] == scores_of(ballot)
    assert [each.reason for each in marks] == [one_line(side["reason"]) for side in ballot.values()]


@examples
@given(ballots, st.data())
def test_a_ballot_that_was_cut_off_has_its_own_scores_or_none(ballot, data):
    text = data.draw(written(ballot))
    for end in range(len(text) - 1, len(text) // 2, -7):
        marks = read_marks(text[:end], LABELS)
        assert marks is None or [tuple(each.scores.values()) for each in marks] == scores_of(ballot)


def in_prose(ballot, heading, field, between):
    return "".join(
        heading % label + between.join(field % pair for pair in side.items()) + "\n" for label, side in ballot.items()
    )


STYLES = {
    "json": json.dumps,
    "fenced": lambda ballot: f"```json\n{json.dumps(ballot, indent=1)}\n```",
    "python": repr,
    "bare keys": lambda ballot: json.dumps(ballot).replace('"', ""),
    "strings": lambda ballot: json.dumps({k: {n: str(v) for n, v in side.items()} for k, side in ballot.items()}),
    "nested": lambda ballot: json.dumps({k: {n: {"score": v} for n, v in side.items()} for k, side in ballot.items()}),
    "list": lambda ballot: in_prose(ballot, "### %s\n", "- **%s:** %s", "\n"),
    "one line": lambda ballot: in_prose(ballot, "%s: ", "%s = %s", ", "),
    "out of ten": lambda ballot: in_prose(ballot, "%s:\n", "%s: %s/10 - as argued", "\n"),
    "chinese": lambda ballot: in_prose(ballot, "%s：", "%s：%s分", "，").translate(FULL_WIDTH),
}
FULL_WIDTH = str.maketrans("0123456789.", "０１２３４５６７８９．")


@pytest.mark.parametrize("style", STYLES)
def test_a_ballot_in_any_style_cut_at_any_place_has_its_own_scores_or_none(style):
    chance = random.Random(style)
    for last in (10, 7.5, 7.25, 1, 0.5):
        ballot = {label: {name: chance.randrange(21) / 2 for name in CRITERIA} for label in LABELS.values()}
        ballot["D2"][CRITERIA[-1]] = last
        text = STYLES[style](ballot)
        cuts = [read_marks(text[:end], LABELS) for end in range(len(text) + 1)]
        assert cuts[-1], text
        for end, marks in enumerate(cuts):
            assert marks is None or [tuple(each.scores.values()) for each in marks] == scores_of(ballot), text[:end]


def test_no_damage_to_an_answer_makes_a_reader_raise_or_leave_the_scale():
    chance = random.Random(11)
    ballot = {label: dict.fromkeys(CRITERIA, 7) for label in LABELS.values()}
    task = {"owner": "executor", "deliverable": "A", "test": "B", "hours": 2, "needs_action": False}
    others = [{"summary": "A", "key_moments": ["B"]}, {"reason": "A", "accepted": True}, {"tasks": [task]}]
    texts = [style(ballot) for style in STYLES.values()] + [json.dumps(each) for each in others]
    junk = [*"{}[]\"':,\\\n-.İıſ²½٧\ud800", "", "null", "true", "1e999", "NaN", "[]", "{}", "9" * 400]
    for _ in range(1500):
        text = chance.choice(texts)
        for _ in range(chance.randint(1, 3)):
            at = chance.randrange(len(text))
            text = text[:at] + chance.choice(junk) + text[at + chance.randrange(3) :]
        for answer in (text, f"{text}\n{texts[0]}"):
            assert all(
                0 <= score <= 10 for marks in read_marks(answer, LABELS) or () for score in marks.scores.values()
            )
        read_summary(text)
        read_decision(text, Task.CHECK)
        read_plan(text, [Role.EXECUTOR])


def test_a_score_planted_in_a_reason_does_not_stand_in_for_one_that_was_cut_off():
    text = '{"D1": {"reason": "\'rebuttal\': 9,", "logic": 1, "evidence": 1, "persuasion": 1, "reb'
    assert read_marks(text, {Role.PRO: "D1"}) is None


@examples
@given(ballots, st.sampled_from(CRITERIA), json_values)
def test_a_score_of_any_type_is_in_range_or_spoils_the_ballot(ballot, dimension, value):
    ballot["D1"][dimension] = value
    marks = read_marks(json.dumps(ballot), LABELS)
    assert marks is None or (not isinstance(value, bool) and 0 <= marks[0].scores[dimension] == float(value) <= 10)


@examples
@given(remarks | json_values, st.lists(remarks | json_values, max_size=6) | json_values)
def test_a_summary_of_any_types_is_clean_lines_or_none(said, points):
    summary = read_summary(json.dumps({"summary": said, "pro_strengths": points}))
    assert bool(summary) == bool(isinstance(said, str) and one_line(said))
    assert all(line and line == one_line(line) for line in (summary.strengths["pro"] if summary else ()))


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
