"""Every format file, played with random misses, pauses and restarts, ends in time and keeps its secrets."""

import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import get_args

import pytest

from hustings.bot.core import commands, events
from hustings.bot.core.fold import replay
from hustings.bot.core.format import StepKind
from hustings.bot.core.judging.audience import Stance
from hustings.bot.core.meeting import assignments
from hustings.bot.core.meeting.assignments import Assignment
from hustings.bot.core.outcomes import Ballot, Cause, Choice, Reason, Summary
from hustings.bot.core.refusals import Refusal
from hustings.bot.core.seats import Member, SeatKind
from hustings.bot.core.speaking import points
from hustings.bot.core.speaking.team_turns import is_second_chance, speakers
from hustings.bot.core.state import Match
from hustings.bot.core.terms import Kind, Origin
from hustings.bot.core.visibility import INSIDER, OUTSIDER, WATCHER, Viewer, view, view_of_event
from hustings.bot.engine.turns import debate_prompts, meeting_prompts
from hustings.bot.formats import files
from hustings.bot.report.documents.document import report
from hustings.bot.report.narration.narrators import narrator_for
from hustings.storage import codec
from tests.support.rest import SPEECH
from tests.support.table import FORMAT_FILES, NO_MONEY, Table, brainstorm_plan, marks_of, seat, terms

FILES = sorted([*Path(files.__file__).parent.glob("builtin/*.toml"), *FORMAT_FILES.glob("*.toml")])
SEEDS = range(8)
ANN = Member("chat:1", "Ann")
# Each plan is proposed and put to the sponsor, each version of a task is made and checked, and two steps end it.
DELIVERY_TURNS = 2 * assignments.MAX_PLANS + 2 * 2 * (assignments.MAX_RETURNS + 1) + 2


def begin(path, random):
    """A match, and the most turns that it can take."""
    if path.stem == Kind.BRAINSTORM:
        rounds, seats = random.randint(1, 4), tuple(seat(role, min_length=2) for role in files.meeting().seats)
        plan = brainstorm_plan(rounds, chair_decides=random.random() < 0.7, deliver=random.random() < 0.7)
        table = Table(rounds, plan=plan, seats=seats, kind=Kind.BRAINSTORM, context="«background»", brief_length=180)
        return table, len(plan) + DELIVERY_TURNS
    rounds = random.choice(files.read_format(path).content.round_range[:3])
    form, kinds = terms(rounds, format=path), [SeatKind.PERSON, SeatKind.BOT, SeatKind.MODEL]
    seats = tuple(seat(each.role, random.choice(kinds)) if each.kind is SeatKind.BOT else each for each in form.seats)
    seats = (replace(seats[0], kind=SeatKind.BOT), *seats[1:])  # so that an outsider is shown no scores
    table = Table(rounds, format=path, seats=seats, vote_seconds=random.choice([0, 60]))
    plan, form = table.state.terms.plan, form.format
    alone = (step.roles[0] for step in plan if step.kind is StepKind.SPEAK and not step.together)
    second_chances = sum(len(form.members(form.team_of(role))) > 1 for role in alone)
    return table, sum(len(step.roles) for step in plan) + second_chances


def answer(table, turn, random):
    """Each text is marked with what it is and whose, so that it can be found wherever it gets to."""
    state = table.state
    match turn.step.kind:
        case StepKind.SPEAK:
            table.do(commands.Speak, turn.id, random.choice(speakers(state, turn)), f"«speech{turn.id}» {SPEECH}")
        case StepKind.JUDGE:
            spoke, criteria = sorted({each.role for each in state.speeches_in(turn.step.round)}), state.format.criteria
            marks = (
                marks_of(role, [random.randint(0, 10) for _ in criteria], f"«ballot{turn.id}»", "", criteria)
                for role in spoke
            )
            table.do(commands.Score, turn.id, (Ballot("model", tuple(marks)),))
        case StepKind.SUM_UP:
            table.do(commands.SumUp, turn.id, Summary("It is over."))
        case StepKind.PROPOSE:
            table.do(
                commands.Propose,
                turn.id,
                tuple(Assignment(role, "A plan", "Dated", 1) for role in state.format.advisers),
            )
        case _:
            table.do(
                commands.Decide, turn.id, turn.role, random.choice([Choice.YES, Choice.YES, Choice.NO]), "Because."
            )


def interrupt(table, turn, random):
    state = table.state
    if point := points.waiting(state, turn):
        table.do(commands.AnswerPoint, turn.id, point.number, random.random() < 0.5)
    else:
        table.do(commands.OfferPoint, turn.id, random.choice(state.format.debaters), f"«point{len(state.points) + 1}»")


def restart(table):
    before = table.state
    table.state = replay(
        [codec.decode(name, codec.VERSIONS[name], text) for name, text in map(codec.encode, table.log)]
    )
    assert table.state == before
    table.now += 500
    table.do(commands.Recover, before.updated_at)


def move(table, random):
    state, chance = table.state, random.random()
    if chance < 0.06:
        restart(table)
    elif state.paused:
        table.do(commands.Resume)
    elif chance < 0.12:
        table.do(commands.Pause)
    elif chance < 0.16 and state.terms.kind is Kind.BRAINSTORM:
        table.do(commands.AddFact, f"«background» {len(table.log)}")
    elif chance < 0.125:
        table.do(commands.Stop, Reason.STOPPED, NO_MONEY, "«background»")
    elif state.vote:
        table.do(commands.CastVote, state.vote.number, ANN, random.choice(list(Stance)))
        table.wait(random.choice([0, 200]))
    elif chance < 0.2:
        table.wait(121)
    elif chance < 0.27:
        table.do(
            commands.GiveUpTurn, random.choice(state.baton).id, random.choice([Cause.TIMEOUT] * 3 + [Cause.PROVIDER])
        )
    elif chance < 0.7 and points.who_may_offer(state, state.baton[0]):
        interrupt(table, state.baton[0], random)
    else:
        answer(table, random.choice(state.baton), random)


def allowed(state, viewer):
    """The marks that this viewer may come across, worked out from the turns and not from what was sealed."""
    marks = {"background"} if viewer in (WATCHER, INSIDER) or viewer.role else set()
    marks |= {f"point{point.number}" for point in state.points if point.taken}
    is_a_judge = viewer.role in state.judges
    sees_scores = state.ended or viewer in (WATCHER, INSIDER) or is_a_judge
    sees_scores &= not state.terms.vote_seconds or state.ended or state.swing is not None
    cut_short = state.ended and state.verdict.reason is Reason.STOPPED
    for turn, (role, index) in enumerate(zip(state.turn_roles, state.turn_steps, strict=True), 1):
        step = state.terms.plan[index]
        under_way = index == state.step and (bool(state.baton) or (cut_short and bool(state.sealed_speeches)))
        if step.kind is StepKind.SPEAK and (role == viewer.role or not (step.secret and under_way)):
            marks.add(f"speech{turn}")
        if step.kind is StepKind.JUDGE and sees_scores and not under_way:
            marks.add(f"ballot{turn}")
    return marks


def all_that_is_shown(table, viewer):
    state = view(table.state, viewer)
    log = [seen for event in table.log if (seen := view_of_event(state, event, viewer))]
    assert (state.cast, [event for event in log if isinstance(event, events.VoteCast)]) == ((), [])
    told = [state._replace(terms=state.terms.context), log[0].terms.context, log[1:]]
    if viewer is INSIDER and state.ended:
        told += [report(state, log, None), *map(narrator_for(state).tell, log)]
    if (turn := state.turn_of(viewer.role)) and turn.step.kind is StepKind.SPEAK:
        prompt = debate_prompts.speech if state.terms.kind is Kind.DEBATE else meeting_prompts.prompt
        told += [prompt(state, turn), narrator_for(state).briefing(turn)]
    return set(re.findall("«(.*?)»", repr(told)))


@pytest.mark.no_cover  # tracing would treble its time
@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_a_match_ends_within_its_turns_and_nobody_sees_a_secret(path):
    endings, withheld, paths = set(), False, set()
    for random in map(Random, SEEDS):
        table, most_turns = begin(path, random)
        while not table.state.ended:
            assert len(table.state.turn_roles) <= most_turns
            assert len(table.log) < 30 * most_turns + 100, "it is going nowhere"
            with suppress(Refusal):  # a decision may not have that choice
                move(table, random)
            state = table.state
            for viewer in (OUTSIDER, random.choice([WATCHER, INSIDER]), Viewer(role=random.choice(list(state.seats)))):
                assert all_that_is_shown(table, viewer) <= allowed(state, viewer)
            withheld |= bool(set(re.findall("«(.*?)»", repr(table.log[1:]))) - allowed(state, OUTSIDER))
        assert len(state.turn_roles) <= most_turns
        given = {f"speech{speech.turn}" for speech in state.speeches}
        assert given <= all_that_is_shown(table, INSIDER) <= allowed(state, INSIDER)
        endings.add(state.verdict.reason)
        paths |= {"point" for _ in state.points}
        paths |= {"second chance" for miss in state.misses if is_second_chance(state, miss.turn + 1)}
    if any(step.points for step in state.terms.plan):
        assert paths == {"point", "second chance"}, "or the seeds have tested too little"
    assert (Reason.COMPLETED in endings, withheld) == (True, True), "or the seeds have tested too little"


def test_a_view_drops_what_it_does_not_name():
    """A field that is added to a match, or a new event, fails here until somebody has decided who may see it."""
    state = Table().state
    filled = state._replace(
        **{
            name: object()
            for name in Match._field_defaults
            if name not in ("verdict", "sealed_speeches", "marked", "points", "notes", "cases")
        }
    )
    dropped = {name for name, value in view(filled, INSIDER)._asdict().items() if value != getattr(filled, name)}
    assert dropped == {"sealed_judgements", "sealed_scorecards", "cast", "material_sources"}
    rewritten = (events.MatchCreated, events.MatchEnded, events.SpeechSealed, events.BallotSealed, events.PointOffered)
    rewritten += (events.Coached, events.RedoEnded, events.CitationsChecked)
    blanks = [object.__new__(kind) for kind in get_args(events.Event) if kind not in rewritten]
    hidden = {
        viewer: {type(each) for each in blanks if not view_of_event(state, each, viewer)}
        for viewer in (INSIDER, WATCHER)
    }
    assert hidden[INSIDER] == {
        events.CasesPrepared,
        events.ScorecardSealed,
        events.VoteCast,
        events.ResultVoided,
    }  # its verdict tells of that
    assert hidden[WATCHER] - hidden[INSIDER] == {events.PermissionAsked, events.PermissionAnswered, events.TaskOffered}


def test_a_draft_is_shown_unless_it_is_secret_and_a_chats_match_needs_its_token():
    assert [OUTSIDER.sees_draft(Table(format=name).turn) for name in ("standard", "blind")] == [True, False]
    private = Table(origin=Origin("chat", "chat:1", "1", ANN)).state.terms
    assert [viewer.may_read(private) for viewer in (OUTSIDER, WATCHER)] == [False, True]


def test_a_judge_sees_the_scores_so_far_and_nobody_who_could_be_a_debating_bot_does():
    table = Table()
    table.play_round()
    viewers = (Viewer(role="judge"), Viewer(role="pro"), OUTSIDER)
    assert [len(view(table.state, viewer).scorecards) for viewer in viewers] == [1, 0, 0]


def test_the_first_event_keeps_the_background_from_an_outsider_and_the_last_gives_the_verdict():
    table = Table(context="We have three engineers.")
    table.do(commands.Stop)
    seen = [view_of_event(table.state, table.log[0], viewer).terms.context for viewer in (OUTSIDER, WATCHER)]
    assert seen == ["", "We have three engineers."]
    assert view_of_event(table.state, table.log[-1], OUTSIDER).verdict == table.state.verdict
