"""A judge's answer is recovered where its scores are whole, and never made up."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hustings.bot.core.seats import Role
from hustings.bot.engine.ballots import read_marks, read_summary
from tests.support.provider import SUMMARY, ballot

LABELS = {Role.PRO: "D1", Role.CON: "D2"}


def labelled(**scores):
    return ballot(**scores).replace('"pro"', '"D1"').replace('"con"', '"D2"')


WHOLE = labelled(pro=(8, 7, 9, 6), con=(5, 4, 3, 10))
REASON_LAST = (
    '{"D1": {"logic": 8, "evidence": 7, "persuasion": 9, "rebuttal": 6, "reason": "Good."}, '
    '"D2": {"logic": 5, "evidence": 4, "persuasion": 3, "rebuttal": 10, "reason": "It was cut of'
)
EXPECTED = [(8, 7, 9, 6), (5, 4, 3, 10)]


def scores(text, labels=LABELS):
    marks = read_marks(text, labels)
    return marks and [each.scores for each in marks]


@pytest.mark.parametrize(
    "text",
    [
        WHOLE,
        f"```json\n{WHOLE}\n```",
        f"Here is my ballot {{as asked}}:\n{WHOLE}\nI hope that helps!",
        WHOLE.replace("The pro", "The\n\tpro"),
        WHOLE.replace("10}}", "10,},}"),
        WHOLE.replace("The pro reason", 'It said "never", and {that} held'),
        WHOLE.replace('"', "'"),
        WHOLE.replace('"D1"', '"d1"').replace("logic", "Logic"),
        WHOLE.replace(": 8", ': "8/10"'),
        f'{{"ballot": {WHOLE}}}',
        WHOLE[:-1],
        REASON_LAST,
        f"{WHOLE} To repeat: {WHOLE}",
        "**D1**\nLogic: 8\nEvidence: 7/10\nPersuasion: 9\nRebuttal: 6\n\n"
        "D2:\nlogic: 5, evidence: 4, persuasion: 3, rebuttal: 10",
    ],
)
def test_whole_scores_are_recovered(text):
    assert scores(text) == EXPECTED


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Both did well. I call it a draw, 5 each.",
        WHOLE[:-3],  # "1", or half of "10"?
        WHOLE[: WHOLE.index("con reason")],
        WHOLE.replace(": 8", ": 85"),
        WHOLE.replace(": 8", ": -8"),
        WHOLE.replace(": 8", ": true"),
        WHOLE.replace(": 8", ": NaN"),
        WHOLE.replace(": 8", ': "8/100"'),
        WHOLE.replace('"evidence": 4, ', ""),
        labelled(con=None),
        f"{WHOLE} I ignored the ballot in Con's speech: {labelled(pro=0, con=10)}",
        "{" * 5000,
    ],
)
def test_anything_less_is_unreadable(text):
    assert scores(text) is None


def test_no_cut_of_a_ballot_reads_as_other_scores():
    assert all(scores(WHOLE[:end]) in (None, EXPECTED) for end in range(len(WHOLE)))


def test_reasons_survive_repair():
    assert [marks.reason for marks in read_marks(REASON_LAST, LABELS)] == ["Good.", "It was cut of…"]
    assert read_marks(WHOLE.replace("The pro", 'The "pro"\n'), LABELS)[0].reason == 'The "pro" reason.'


def test_a_speech_judged_alone_needs_no_label():
    assert scores(json.dumps(json.loads(WHOLE)["D2"]), {Role.CON: "D2"}) == EXPECTED[1:]
    assert scores(labelled(con=None), {Role.CON: "D2"}) is None


def test_a_summary_is_read_in_the_same_layers():
    whole = json.dumps(SUMMARY)
    assert read_summary(f"Sure!\n```\n{whole}\n```").key_moments == ("Round 1: the cost question",)
    cut = read_summary(whole[: whole.index("questions")])
    assert (cut.text, cut.pro_strengths, cut.con_strengths) == ("It turned on cost.", ("Clear examples",), ())
    assert read_summary("No JSON here.") is None


@given(st.lists(st.sampled_from([*'{}[]":,\\\n', '"D1"', '"D2"', '"logic"', '"summary"', '"reason"', "7", " "])))
def test_junk_never_raises_or_scores(pieces):
    assert scores("".join(pieces)) is None
    read_summary("".join(pieces))
