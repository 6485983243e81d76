"""Whatever commands come, in whatever order, the rules hold."""

from collections import Counter
from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

from hustings.bot.core import commands, events
from hustings.bot.core.fold import replay
from hustings.bot.core.outcomes import Cause, Status, Summary
from hustings.bot.core.pending import pending
from hustings.bot.core.refusals import Code, Refusal
from hustings.bot.core.seats import SIDES, Admission, Role, SeatKind
from hustings.storage import codec
from tests.support.rest import SPEECH
from tests.support.table import NO_MONEY, Table, ballot_of, occupant, seat

BRAINSTORM_EVENTS = {events.Decided, events.PlanProposed, events.Overruled, events.FactAdded, events.Reminded}
BRAINSTORM_EVENTS |= {events.PermissionAsked, events.PermissionAnswered}
SEATS = [(SeatKind.MODEL, Admission.FIXED), (SeatKind.PERSON, Admission.OPEN), (SeatKind.BOT, Admission.ANY_BOT)]


def random_command(random, state):
    """Mostly for the open turn, so that matches get far; often for a wrong one."""
    right = state.baton[0] if state.baton and random.random() < 0.85 else None
    turn, role = (right.id, right.role) if right else (random.randint(-1, 15), random.choice(list(Role)))
    side = random.choice(SIDES)
    marks = {speech.role.value: [random.randint(0, 10) for _ in range(4)] for speech in state.speeches_in(state.round)}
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
        (3, commands.Expire),
        (1, commands.HoldClocks),
        (1, commands.AddFact, "Only a brainstorm takes this."),
        (1, commands.Pause),
        (5, commands.Resume),
        (1, commands.Recover, state.updated_at),
        (0.1, commands.Stop),
    ]
    return random.choices(weighted, [choice[0] for choice in weighted])[0][1:]


def play(random, check=lambda table, before, happened: None):
    seats = {side.value: seat(side, *random.choice(SEATS)) for side in SIDES}
    table = Table(rounds=random.randint(1, 4), judged=random.random() < 0.8, **seats)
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
    assert len(state.baton) == (state.status is Status.ACTIVE), "one baton, always in somebody's hand"
    assert state.ended or state.paused or owed.deadlines or owed.calls, "something must move the match on"
    assert not (state.ended and (owed.deadlines or owed.calls))
    if before.paused and state.paused:
        assert (state.speeches, state.misses, state.turn_roles) == (before.speeches, before.misses, before.turn_roles)
    for event in happened:
        if isinstance(event, events.SpeechGiven):
            assert (event.speech.turn, event.speech.role) == (before.baton[0].id, before.baton[0].role)


@settings(max_examples=300)
@given(st.randoms(use_true_random=True))
def test_the_rules_hold(random):
    table = play(random, check_step)
    state, cap = table.state, table.state.terms.rounds
    opened = [event for event in table.log if isinstance(event, events.TurnOpened)]
    assert [event.turn for event in opened] == list(range(1, len(opened) + 1))
    assert [event.step for event in opened] == sorted({event.step for event in opened})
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
    assert replay([codec.decode(name, codec.VERSION, payload) for name, payload in stored]) == table.state


def test_random_play_reaches_every_kind_of_event_and_ending():
    tables = [play(Random(seed)) for seed in range(200)]
    assert {type(event) for table in tables for event in table.log} | BRAINSTORM_EVENTS == set(codec.TYPES.values())
    assert {table.state.status for table in tables} >= {Status.COMPLETED, Status.TIMEOUT, Status.STOPPED}
