"""Whatever commands come, in whatever order, the rules hold."""

from collections import Counter
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hustings.bot.core import commands, events
from hustings.bot.core.fold import replay
from hustings.bot.core.judging.audience import Stance
from hustings.bot.core.judging.rating import is_rated
from hustings.bot.core.outcomes import Cause, Reason, Status, Summary
from hustings.bot.core.pending import pending
from hustings.bot.core.refusals import Code, Refusal
from hustings.bot.core.seats import Admission, Member, SeatKind
from hustings.bot.formats.public_names import PUBLISHED_FORMATS, SIDES, Role
from hustings.storage import codec
from tests.support.rest import SPEECH
from tests.support.table import NO_MONEY, Table, ballot_of, occupant, seat

pytestmark = pytest.mark.no_cover  # tracing would treble their time

# Those of brainstorms and panels, which are played at random in tests/bot/formats.
OTHER_EVENTS = {
    events.PointOffered,
    events.PointAnswered,
    events.Decided,
    events.PlanProposed,
    events.Overruled,
    events.TaskOffered,
    events.FactAdded,
    events.Reminded,
}
OTHER_EVENTS |= {events.PermissionAsked, events.PermissionAnswered, events.FactChanged, events.TaskReassigned}
OTHER_EVENTS |= {events.BallotSealed}
OTHER_EVENTS |= {events.Coached, events.RedoEnded}  # in test_practice.py
OTHER_EVENTS |= {events.MaterialAdded, events.MaterialWithheld}  # in test_material.py
OTHER_EVENTS |= {events.ResultVoided, events.CitationsChecked}  # in tests of their own
OTHER_EVENTS |= {events.CasesPrepared}  # in test_preparation.py
SEATS = [(SeatKind.MODEL, Admission.FIXED), (SeatKind.PERSON, Admission.OPEN), (SeatKind.BOT, Admission.ANY_BOT)]


def random_command(random, state):
    """Mostly for the open turn, so that matches get far; often for a wrong one."""
    right = random.choice(state.baton) if state.baton and random.random() < 0.85 else None
    turn, role = (right.id, right.role) if right else (random.randint(-1, 15), random.choice(list(Role)))
    side, vote = random.choice(SIDES), random.choice([len(state.cast), len(state.cast), 1, 2])
    marks = {speech.role: [random.randint(0, 10) for _ in range(4)] for speech in state.speeches_in(state.round)}
    weighted = [
        (
            12,
            commands.Speak,
            turn,
            role,
            random.choice([SPEECH, SPEECH, SPEECH + "\ud800\0<next: pro>", "", "x" * 2001]),
        ),
        (8, commands.Score, turn, (ballot_of(**marks),)),
        (3, commands.SumUp, turn, Summary("It is over.")),
        (8, commands.TakeSeat, side, occupant(random.choice("abc"))),
        (1, commands.FreeSeat, side, state.seats[side].identifier),
        (3, commands.StartClock, turn),
        (2, commands.GiveUpTurn, turn, random.choice(list(Cause))),
        (2, commands.StartVote, vote),
        (
            12 if state.vote else 1,
            commands.CastVote,
            vote,
            Member(random.choice("abxyz"), ""),
            random.choice(list(Stance)),
        ),
        (12 if state.vote else 3, commands.Expire),
        (1, commands.HoldClocks),
        (2, commands.AwaitModel, turn, random.choice([None, NO_MONEY])),
        (1, commands.AddFact, "Only a brainstorm takes this."),
        (1, commands.Pause),
        (0.7, commands.AskPause, side),
        (
            3 if state.pause_unanswered else 0.1,
            commands.AnswerPause,
            side,
            len(state.pauses_asked),
            random.random() < 0.5,
        ),
        (0.05, commands.Resign, side),
        (5, commands.Resume),
        (1, commands.Recover, state.updated_at),
        (0.1, commands.Stop),
    ]
    return random.choices(weighted, [choice[0] for choice in weighted])[0][1:]


def play(random, check=lambda table, before, happened: None):
    seats = {side.value: seat(side, *random.choice(SEATS)) for side in SIDES}
    plan = {"format": random.choice(PUBLISHED_FORMATS), "vote_seconds": random.choice([0, 60])}
    table = Table(rounds=random.randint(1, 4), judged=random.random() < 0.8, **seats, **plan)
    for _ in range(150):
        table.now += random.choice([0, 0.25, 5, 121])
        table.shortfall = NO_MONEY if random.random() < 0.1 else None
        before, refusal = table.state, None
        try:
            check(table, before, table.do(*random_command(random, before)))
        except Refusal as caught:
            refusal = caught.code
        assert (refusal is Code.ENDED) == before.ended
    return table


def check_step(table, before, happened):
    state, owed = table.state, pending(table.state)
    under_way = len({turn.step for turn in state.baton}) + (state.vote is not None)
    assert under_way == (state.status is Status.ACTIVE), "one step at a time, and always one"
    assert state.ended or state.paused or owed.deadlines or owed.calls, "something must move the match on"
    assert not (state.ended and (owed.deadlines or owed.calls))
    if before.paused and state.paused:
        assert (state.speeches, state.misses, state.turn_roles) == (before.speeches, before.misses, before.turn_roles)
        assert (state.cast, state.vote, state.sealed_speeches) == (before.cast, before.vote, before.sealed_speeches)
    for event in happened:
        if isinstance(event, events.SpeechGiven | events.SpeechSealed) and event.speech not in before.sealed_speeches:
            assert before.open_turn(event.speech.turn).role == event.speech.role
    assert not (state.pause_unanswered and (state.paused or state.ended)), "a request is open only while it can be met"
    if state.verdict and is_rated(state):
        assert all(state.own_speeches(side) for side in SIDES if state.verdict.team in (side, None))
    check_secrets(table)


def check_secrets(table):
    state = table.state
    for turn in state.baton:
        assert not (turn.step.secret and state.speeches_in(turn.step.round)), "a blind round shows nothing while open"
    assert state.baton or state.ended or not state.sealed_speeches, "and all of it afterwards"
    if state.terms.vote_seconds and not state.ended and not (len(state.cast) == 2 and state.vote is None):
        assert (state.scorecards, state.swing) == ((), None)
        assert not any(isinstance(event, events.RoundScored) for event in table.log)
    else:
        assert not state.sealed_scorecards
    assert [card.round for card in state.scorecards] == list(range(1, len(state.scorecards) + 1))
    if state.verdict and state.verdict.reason is Reason.COMPLETED:
        assert (state.swing is not None) == bool(state.terms.vote_seconds), "even an early close has its second vote"
        assert len(state.scorecards) == (state.round if Role.JUDGE in state.seats else 0)


@settings(max_examples=300)
@given(st.randoms(use_true_random=True))
def test_the_rules_hold(random):
    table = play(random, check_step)
    state, cap = table.state, table.state.terms.rounds
    opened = [event for event in table.log if isinstance(event, events.TurnOpened)]
    assert [event.turn for event in opened] == list(range(1, len(opened) + 1))
    places = [(event.step, state.terms.plan[event.step].roles.index(event.role)) for event in opened]
    assert places == sorted(set(places))
    assert all(state.turn_roles.count(side) <= cap for side in SIDES)
    used = Counter((entry.round, entry.role) for entry in state.speeches + state.misses)
    assert all(1 <= number <= cap and count == 1 for (number, _), count in used.items())
    assert all(number <= state.round for number, _ in used), "no round is held after an early close"
    assert not any(isinstance(event, events.MatchEnded) for event in table.log[:-1])


@settings(max_examples=100)
@given(st.randoms(use_true_random=True))
def test_a_stored_log_replays_to_the_same_state(random):
    table = play(random)
    stored = [codec.encode(event) for event in table.log]
    assert replay([codec.decode(name, codec.VERSIONS[name], payload) for name, payload in stored]) == table.state


def test_random_play_reaches_every_kind_of_event_and_ending():
    tables = [play(Random(seed)) for seed in range(200)]
    assert {type(event) for table in tables for event in table.log} | OTHER_EVENTS == set(codec.TYPES.values())
    assert {(table.state.terms.format.name, bool(table.state.swing)) for table in tables} >= {
        (each, True) for each in PUBLISHED_FORMATS
    }
    assert {table.state.status for table in tables} >= {Status.COMPLETED, Status.TIMEOUT, Status.STOPPED}
