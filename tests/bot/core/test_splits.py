"""Readings that name different winners make a draw, and a split judge votes for neither."""

from dataclasses import replace

import pytest

from hustings.bot.core import commands
from hustings.bot.core.decide import create, decide
from hustings.bot.core.format import Rule, StepKind
from hustings.bot.core.judging import panel, two_legs
from hustings.bot.core.judging.rating import final_places
from hustings.bot.core.outcomes import Ballot, Cause, Marks
from hustings.bot.core.seats import Admission, Occupant, Seat, SeatKind
from hustings.bot.core.terms import Terms
from hustings.bot.engine.setup.seats.panels import with_casting_reading
from hustings.bot.formats.expansion import debate_format, debate_plan
from hustings.bot.formats.files import builtin
from hustings.bot.report.narration.narrators import narrator_for

PRO, CON, LEVEL, NARROWLY_CON = (9, 5), (5, 9), (5, 5), (5, 6)
SPLIT = [PRO, NARROWLY_CON]


def held(*turns, name="standard", judges=1, rounds=1, rule=None, knockout=False, splits_draw=True, margin=0):
    """Each turn of a judge is a list of readings, and a reading is the teams' scores and then any two votes."""
    file, given = builtin()[name].content, iter(turns)
    form = debate_format(name, file, judges)
    form = replace(form, rule=rule or form.rule)
    seats = tuple(
        Seat(role, SeatKind.MODEL, Admission.FIXED, 60, 1, 99, Occupant(role, role, role)) for role in form.parts
    )
    plan = debate_plan(file, rounds, judges=judges)
    terms = Terms("debate-1", "Tea", rounds, plan, seats, 60, "en", form, readings=2, splits_draw=splits_draw)
    state = create(with_casting_reading(terms) if knockout else terms, 0)[1]

    def ballot(reading):
        scores, votes = dict(zip(form.teams, reading, strict=False)), reading[len(form.teams) :] or ("", "")
        marks = (Marks(role, dict.fromkeys(form.criteria, scores[form.team_of(role)]), "") for role in spoke)
        return Ballot("model", tuple(marks), impression=votes[0], deciding=votes[1], margin=margin)

    while not state.ended:
        turn, spoke = state.baton[0], {each.role for each in state.speeches}
        if turn.step.kind is StepKind.SPEAK:
            command = commands.Speak(0, turn.id, turn.role, "A speech.")
        elif turn.step.kind is StepKind.JUDGE and (readings := next(given)):
            command = commands.Score(0, turn.id, tuple(map(ballot, readings)))
        else:
            command = commands.GiveUpTurn(0, turn.id, Cause.BUDGET)
        state = decide(state, command)[1]
    assert next(given, None) is None
    return state


@pytest.mark.parametrize(
    ("turns", "winner"),
    [
        ([SPLIT], "draw"),
        ([[PRO, LEVEL]], "pro"),
        ([SPLIT, [PRO, PRO]], "pro"),
        ([SPLIT, [LEVEL]], "draw"),
        ([SPLIT, [PRO]], "pro"),
        ([SPLIT, []], "draw"),
        ([[PRO, (6, 5)], [NARROWLY_CON, (5, 7)]], "draw"),
    ],
)
def test_each_reading_is_summed_over_the_debate(turns, winner):
    state = held(*turns, rounds=len(turns))
    assert state.verdict.winner == winner
    assert final_places(state, state.verdict) == {"pro": 1, "con": 1 if winner == "draw" else 2}
    assert not (winner == "draw" and two_legs.as_first_leg(state).totals)


def test_a_debate_from_before_the_rule_is_still_decided_by_the_mean():
    assert held(SPLIT, splits_draw=False).verdict.winner == "pro"


@pytest.mark.parametrize(
    ("rule", "turns", "winner"),
    [
        (Rule.MAJORITY, [SPLIT, SPLIT, [NARROWLY_CON] * 2], "con"),
        (Rule.MAJORITY, [SPLIT, [CON] * 2, [PRO] * 2], "con"),
        (Rule.MAJORITY, [SPLIT, [LEVEL] * 2, SPLIT], "draw"),
        (Rule.MAJORITY, [SPLIT], "draw"),
        (Rule.POINTS, [SPLIT, [PRO] * 2], "pro"),
        (Rule.POINTS, [SPLIT, [LEVEL] * 2], "draw"),
    ],
)
def test_a_panel_decides_without_its_split_judges(rule, turns, winner):
    state = held(*turns, judges=len(turns), rule=rule)
    assert (state.verdict.winner, panel.votes(state)[state.judges[0]]) == (winner, "draw")


def test_of_three_votes_a_split_judge_halves_all():
    state = held([(*PRO, "pro", "pro"), (*NARROWLY_CON, "pro", "con")], name="chinese")
    assert (state.verdict.winner, panel.tally(state)) == ("draw", {"pro": 1.5, "con": 1.5})
    assert held([(*PRO, "con", "con"), (*CON, "con", "con")], name="chinese").verdict.winner == "con"


def test_among_four_teams_those_that_a_reading_put_first_share_that_place():
    readings, name = [(9, 8, 1, 3), (4, 8, 9, 3)], "british-parliamentary"
    assert panel.places(held(readings, name=name)) == {"og": 1, "cg": 1, "oo": 3, "co": 4}
    assert list(panel.places(held(readings, [(1, 9, 2, 9)], name=name, knockout=True))) == ["cg", "og", "oo", "co"]


@pytest.mark.parametrize(("more", "winner"), [([NARROWLY_CON], "con"), ([LEVEL], "draw"), ([], "draw")])
def test_a_knockout_takes_one_more_reading_only_after_a_split(more, winner):
    state = held(SPLIT, SPLIT, more, rounds=2, knockout=True)
    assert (state.verdict.winner, len(state.scorecards)) == (winner, 2)
    assert held([LEVEL, LEVEL], knockout=True).verdict.winner == "draw"


@pytest.mark.parametrize("rule", [Rule.POINTS, Rule.MAJORITY, Rule.RANKING, Rule.THREE_VOTES])
@pytest.mark.parametrize(("con", "winner"), [(4.7, "pro"), (4.8, "draw"), (5.2, "draw"), (5.3, "con")])
def test_a_lead_within_the_judges_margin_names_no_winner_and_the_scores_stand(rule, con, winner):
    state = held([(5, con)], rule=rule, margin=0.2)
    assert state.verdict.winner == winner
    assert not (winner == "draw" and two_legs.as_first_leg(state).totals)
    headline = narrator_for(state).result(state.verdict)
    assert (headline.startswith("No winner") and f"Con {con}" in headline) == (winner == "draw")


def test_of_four_teams_only_those_within_the_margin_share_first_place():
    state = held([(5, 4.9, 4, 3)], name="british-parliamentary", margin=0.2)
    assert list(panel.places(state).values()) == [1, 1, 3, 4]
