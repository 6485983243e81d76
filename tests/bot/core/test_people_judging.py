"""People on a panel, and the three votes of a Chinese debate."""

from dataclasses import replace

import pytest

from hustings.bot.core import commands, decide, events
from hustings.bot.core.format import StepKind
from hustings.bot.core.judging import panel
from hustings.bot.core.outcomes import Ballot, Cause, Judgement, PersonBallot, Summary
from hustings.bot.core.refusals import Code
from hustings.bot.core.seats import DRAW, NO_WINNER, Admission, Member, SeatKind, Wanted
from hustings.bot.core.visibility import INSIDER, view, view_of_event
from hustings.bot.engine.players.human_input import command_for
from hustings.bot.engine.setup.seats.panels import with_panel
from hustings.bot.formats.expansion import debate_format, debate_plan
from hustings.bot.formats.files import builtin
from hustings.bot.formats.public_names import judge_ids
from hustings.bot.report.documents.data import in_full
from hustings.bot.report.narration.narrators import narrator_for
from tests.support.table import Table, marks_of, occupant, refused, seat, terms

PERSON, MODEL = SeatKind.PERSON, SeatKind.MODEL


def seated(*kinds, name="standard", rounds=1, admission=Admission.FIXED, debaters=(), **fields):
    file, table = builtin()[name].content, Table()
    form = debate_format(name, file, len(kinds))
    judges = [seat(role, kind, admission) for role, kind in zip(judge_ids(len(kinds)), kinds, strict=True)]
    debaters = debaters or [seat(role) for role in form.debaters]
    plan = debate_plan(file, rounds, judges=len(kinds), votes=bool(fields))
    form, plan, judges = with_panel(form, plan, debaters, judges)
    table.log, table.state = decide.create(
        replace(terms(rounds, **fields), format=form, plan=plan, seats=(*debaters, *judges)), table.now
    )
    return table


def debated(*kinds, readings=({},), **options):
    """Up to the people's ballots. Every model scores the first team highest."""
    table = seated(*kinds, **options)
    form = table.state.format
    scores = {team: 8 - place for place, team in enumerate(form.teams)}
    while table.state.vote or table.turn.step.kind in (StepKind.SPEAK, StepKind.JUDGE):
        if table.state.vote:
            table.wait(1000)
        elif table.turn.step.kind is StepKind.SPEAK:
            table.speak()
        else:
            given = {role: [scores[form.team_of(role)]] * len(form.criteria) for role in form.debaters}
            marks = tuple(marks_of(role, each, "Sounder.", criteria=form.criteria) for role, each in given.items())
            table.do(commands.Score, table.turn.id, tuple(Ballot("model", marks, **each) for each in readings))
    return table


def vote(table, judge, *marks, reason="", scores=()):
    turn = table.state.turn_of(judge).id
    for mark in marks:
        table.do(commands.MarkBallot, turn, *mark.split())
    return table.do(commands.HandInBallot, turn, reason, scores)


def verdict(table):
    if not table.state.ended:
        table.do(commands.SumUp, table.turn.id, Summary("It turned on cost."))
    return narrator_for(table.state).verdict(table.state.verdict).body


def test_people_are_asked_once_and_nothing_shows_until_the_last_has_voted():
    table = debated(PERSON, MODEL, PERSON, rounds=3)
    assert [table.state.turn_roles.count(judge) for judge in table.state.judges] == [1, 3, 1]
    vote(table, "judge", "pro", "con", reason="Aardvark.", scores=(6, 7.5))
    table.do(commands.MarkBallot, table.turn.id, "con")
    assert table.do(commands.MarkBallot, table.turn.id, "con") == []
    seen = [view(table.state, INSIDER), *(view_of_event(table.state, each, INSIDER) for each in table.log)]
    assert not any(word in repr(seen) for word in ("Aardvark", "Sounder", "PersonBallot"))
    assert panel.votes(table.state) == {}
    assert [each.judgement for each in seen if isinstance(each, events.BallotSealed)] == [Judgement(10, "judge")]

    assert [type(each) for each in vote(table, "judge3")].count(events.RoundScored) == 3
    assert (table.turn.role, table.turn.step.kind) == ("judge2", StepKind.SUM_UP)
    told = verdict(table)
    assert "Con (con) wins, by 2 to 1 on the panel" in told
    assert "- Judge 1 (judge): Con · Pro 6, Con 7.5 · “Aardvark.”" in told
    assert "- Judge 2 (judge2): Pro (dissenting) · “Sounder.”\n- Judge 3 (judge3): Con\n" in told
    given = in_full(view(table.state, INSIDER), [])["verdict"]
    assert given["totals"] == {"pro": 24, "con": 21}  # the model's alone
    assert given["people"]["judge3"] == {"order": ["con", "pro"], "scores": None, "reason": None}


def test_people_alone_make_no_scores_and_their_reasons_are_the_summary():
    table = debated(PERSON, PERSON)
    vote(table, "judge2", "pro", reason="Clearer.")
    vote(table, "judge", "con")
    assert (table.state.verdict.winner, table.state.scorecards) == ("con", ())
    assert table.state.verdict.summary == Summary("judge2: Clearer.")
    assert ("the chair's vote settles it" in verdict(table), verdict(table).count("Clearer.")) == (True, 1)
    assert in_full(table.state, [])["verdict"]["totals"] is None


def test_ballots_stay_sealed_through_the_closing_vote_and_for_good_if_the_debate_is_stopped():
    table = debated(PERSON, MODEL, vote_seconds=60)
    vote(table, "judge", "con")
    assert (table.state.vote.number, table.state.people_ballots, table.state.scorecards) == (2, (), ())
    assert refused(table.do, commands.CastVote, 2, Member("judge", "Eve"), "for") is Code.DEBATERS_DONT_VOTE
    table.do(commands.Stop)
    assert view(table.state, INSIDER).marked == ()


def test_one_reminder_through_a_restart_and_then_only_a_full_ballot_counts():
    table = debated(PERSON, PERSON, name="british-parliamentary")
    for turn, teams in zip(table.state.baton, (["og"], ["oo", "cg", "cg", "co", "og"]), strict=True):
        table.do(commands.StartClock, turn.id)
        for team in teams:
            table.do(commands.MarkBallot, turn.id, team)
    assert (table.wait(89), len(table.wait(1))) == ([], 2)
    table.do(commands.Recover, table.now)
    for turn in table.state.baton:
        table.do(commands.StartClock, turn.id)
    assert table.wait(119) == []
    table.wait(1)
    assert list(panel.places(table.state)) == ["cg", "co", "og", "oo"]
    assert "Judge 1 (judge): no ballot" in verdict(table)
    assert "Place 2: Closing Opposition (mo, ow)\n" in verdict(table)


def test_with_no_ballot_there_is_no_verdict_and_with_no_speech_nobody_is_asked():
    table = debated(PERSON)
    table.give_up(Cause.TIMEOUT)
    assert (table.state.verdict.winner, "no judge gave a ballot" in verdict(table)) == (NO_WINNER, True)
    table = seated(PERSON)
    table.give_up(Cause.TIMEOUT)
    table.give_up(Cause.TIMEOUT)
    assert (table.state.ended, table.state.turn_roles) == (True, ("pro", "con"))


@pytest.mark.parametrize(
    ("text", "outcome"),
    [
        ("８，6.5\nClearer.", ({"pro": 8, "con": 6.5}, "Clearer.")),
        ("7-7", ({"pro": 7, "con": 7}, "")),
        ("2 points won it.", ({}, "2 points won it.")),
        ("-", ({}, "")),
        ("8", Code.BAD_SCORES),
        ("75 70", Code.BAD_SCORES),
        ("5 -1", Code.BAD_SCORES),
        ("6 8", Code.SCORES_AGAINST_VOTE),
        ("x" * 1001, Code.OVER_LIMIT),
    ],
    ids=lambda given: str(given)[:20],
)
def test_what_a_judge_types(text, outcome):
    table = debated(PERSON)
    assert refused(vote, table, "judge") is Code.BALLOT_UNMARKED
    assert refused(vote, table, "judge", "pro stages") is refused(vote, table, "judge", "nobody") is Code.STALE_BUTTON
    table.do(commands.MarkBallot, table.turn.id, "pro")

    def typed(now):
        return command_for(table.state, table.turn.id, text, now)

    if isinstance(outcome, Code):
        assert refused(table.do, typed) is outcome
    else:
        table.do(typed)
        assert table.state.people_ballots == (PersonBallot("judge", ("pro", "con"), "", "", *outcome),)


def test_a_judge_has_no_other_seat():
    debaters = [seat("pro", PERSON, Admission.OPEN), seat("con", PERSON, Admission.NAMED, reserved_for=Member("b", ""))]
    table = seated(PERSON, PERSON, admission=Admission.OPEN, debaters=debaters)
    assert len(table.do(commands.TakeSeat, "judge", occupant("eve"), (), Wanted.ALL)) == 1
    for role, name in (("judge2", "eve"), ("pro", "eve"), ("judge2", "b")):
        assert refused(table.do, commands.TakeSeat, role, occupant(name)) is Code.JUDGE_SITS_ONCE


@pytest.mark.parametrize(
    ("readings", "persons", "tally", "winner"),
    [
        (["pro pro", "pro pro"], "con con pro", (4, 2), "pro"),
        (["pro con", "pro con"], "pro con con", (3, 3), "con"),  # by the deciding votes
        (["pro pro", "pro pro"], "con con con", (3, 3), "con"),  # by the chair
        (["pro con", "con con"], "pro pro con", (3.5, 2.5), "pro"),  # readings that differ halve a vote
        ([" "], "con pro con", (2, 2), "con"),  # votes that a model left out are not made up
    ],
)
def test_three_votes(readings, persons, tally, winner):
    given = [dict(zip(("impression", "deciding"), each.split(" "), strict=True)) for each in readings]
    table = debated(PERSON, MODEL, name="chinese", readings=given)
    impression, stages, deciding = persons.split()
    assert refused(vote, table, "judge", f"{deciding} deciding") is Code.BALLOT_UNMARKED
    vote(table, "judge", f"{impression} impression", f"{stages} stages")
    assert (tuple(panel.tally(table.state).values()), panel.winner(table.state)) == (tally, winner)
    assert f"wins the vote, {max(tally)} to {min(tally)}" in verdict(table)
    assert f"Impression: {impression}, Stages: {stages}, Deciding: {deciding}".casefold() in verdict(table).casefold()
    assert in_full(table.state, [])["verdict"]["three_votes"]["judge"]["stages"] == stages


def test_a_lone_models_three_votes_can_be_level():
    table = debated(
        MODEL, name="chinese", readings=[{"impression": "con", "deciding": each} for each in ("pro", "con")]
    )
    assert panel.votes(table.state) == {"judge": DRAW}
    assert panel.winner(table.state) == "pro"  # on points
    assert "so the scores settle it" in verdict(table)


def test_a_model_that_fills_an_open_seat_scores_each_round_and_sums_up():
    table = seated(PERSON, PERSON, admission=Admission.OPEN)
    table.do(commands.TakeSeat, "judge", occupant("eve"))
    table.do(commands.FillSeats, (seat("judge2", MODEL),))
    table.play_round()
    vote(table, "judge", "con")
    assert table.state.turn_roles == ("pro", "con", "judge2", "judge", "judge2")
