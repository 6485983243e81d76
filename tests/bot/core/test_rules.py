"""The rules of a debate, example by example."""

import pytest

from hustings.bot.core import commands, events
from hustings.bot.core.clocks import CARD_WAIT_SECONDS
from hustings.bot.core.fold import apply, replay
from hustings.bot.core.format import Step, StepKind
from hustings.bot.core.judging.scoring import match_total, percent_score, round_total
from hustings.bot.core.outcomes import Cause, Reason, Status, Summary
from hustings.bot.core.pending import LOBBY, VOTE, pending
from hustings.bot.core.refusals import Code, Problem
from hustings.bot.core.seats import Admission, Member, SeatKind
from hustings.bot.formats.public_names import SIDES, Role, Winner
from tests.support.rest import SPEECH
from tests.support.table import Table, occupant, refused, seat

PRO, CON, JUDGE = Role.PRO, Role.CON, Role.JUDGE


def lobby(kind=SeatKind.BOT, admission=Admission.ANY_BOT, **fields):
    return Table(pro=seat(PRO, kind, admission, **fields), con=seat(CON, kind, admission))


def test_a_debate_runs_pro_con_judge_and_code_names_the_winner():
    table = Table(rounds=3)
    for _ in range(3):
        table.play_round(pro=(6, 6, 6, 6), con=(7, 7, 7, 7))
    table.do(commands.SumUp, table.turn.id, Summary("Pro clearly wins."))
    assert table.state.turn_roles == (PRO, CON, JUDGE) * 3 + (JUDGE,)
    assert [step.task for step in table.state.terms.plan[0:9:3]] == ["open", "deepen", "close"]
    assert (table.state.status, table.state.verdict.winner) == (Status.COMPLETED, Winner.CON)
    assert refused(table.do, commands.Pause) is Code.ENDED


@pytest.mark.parametrize(
    ("scores", "total"),
    [((8, 7, 7, 7), "7.3"), ((8, 8, 8, 7), "7.8"), ((0, 0, 0, 1), "0.3"), ((7.1, 7, 7.1, 7), "7.1")],
)
def test_a_total_rounds_half_up(scores, total):
    table = Table()
    table.play_round(pro=scores)
    assert str(round_total(table.state.scorecards[0], PRO)) == total


def test_equal_sums_draw_where_floats_would_not():
    table = Table()
    table.play_round(pro=(0.1,) * 4, con=(0.3,) * 4)
    table.play_round(pro=(0.2,) * 4, con=(0,) * 4)
    table.give_up(Cause.PROVIDER)
    assert (table.state.verdict.winner, table.state.verdict.summary) == (Winner.DRAW, None)
    assert table.state.verdict.team is None


def test_the_score_out_of_100_is_the_mean_of_judged_rounds():
    table = Table(rounds=3)
    assert percent_score(table.state.scorecards, PRO) == 0
    table.play_round(pro=(8, 8, 8, 8))
    table.speak(), table.speak(), table.give_up(Cause.UNUSABLE)
    table.play_round(pro=(9, 8, 9, 8))
    assert percent_score(table.state.scorecards, PRO) == 83


@pytest.mark.parametrize(
    ("text", "code"), [("x" * 49, Code.TOO_SHORT), (f" {'x' * 49}\n", Code.TOO_SHORT), ("猫" * 2001, Code.TOO_LONG)]
)
def test_a_speech_of_the_wrong_length_keeps_the_turn(text, code):
    table = Table()
    assert refused(table.speak, text) is code
    assert table.turn.id == 1


@pytest.mark.parametrize("text", ["x" * 50, "猫" * 2000, f"  {'😀' * 2000}\r\n"])
def test_length_is_in_code_points_after_trimming(text):
    table = Table()
    table.speak(text)
    assert table.state.speeches[0].text == text.strip()


def test_only_the_holder_speaks_and_only_in_the_open_turn():
    table = Table()
    assert refused(table.do, commands.Speak, 1, CON, SPEECH) is Code.NOT_YOUR_TURN
    assert refused(table.do, commands.Speak, 2, CON, SPEECH) is Code.NOT_YOUR_TURN
    assert refused(table.score, pro=(1, 1, 1, 1)) is Code.NOT_YOUR_TURN
    table.play_round()
    assert refused(table.do, commands.Speak, 1, PRO, SPEECH) is Code.TURN_OVER


@pytest.mark.parametrize("marks", [{"pro": (11, 1, 1, 1), "con": (1, 1, 1, 1)}, {"pro": (1, 1, 1, 1)}, {}])
def test_a_ballot_must_be_whole_and_in_range(marks):
    table = Table()
    table.speak(), table.speak()
    assert refused(table.score, **marks) is Code.BAD_BALLOT


def test_a_missed_turn_scores_nothing_and_the_other_is_judged_alone():
    table = Table()
    assert table.wait(119.9) == []
    table.wait(0.1)
    table.speak()
    table.score(con=(5, 5, 5, 5))
    assert table.state.misses[0].cause is Cause.TIMEOUT
    assert [str(match_total(table.state.scorecards, side)) for side in SIDES] == ["0.0", "5.0"]


def test_a_second_miss_in_a_row_forfeits():
    table = Table(rounds=5)
    table.speak(), table.wait(120), table.score(pro=(1, 1, 1, 1))
    table.play_round(pro=(1, 1, 1, 1), con=(9, 9, 9, 9))  # a speech wipes the slate
    table.speak(), table.give_up(Cause.REFUSED), table.score(pro=(1, 1, 1, 1))
    assert not table.state.ended
    table.speak(), table.wait(120)
    verdict = table.state.verdict
    assert (table.state.status, verdict.reason, verdict.team) == (Status.TIMEOUT, Reason.FORFEIT, PRO)


def test_a_blameless_miss_leaves_the_round_unjudged_and_never_forfeits():
    table = Table(rounds=3)
    table.give_up(Cause.PROVIDER), table.speak()
    assert (table.state.scorecards[0].unjudged, table.turn.role) == (Cause.PROVIDER, PRO)
    table.give_up(Cause.HOST)
    assert (table.state.status, table.state.verdict.winner) == (Status.STOPPED, Winner.NONE)


def test_two_silent_sides_are_not_a_draw():
    table = Table(rounds=1)
    table.wait(120), table.wait(120)
    assert (table.state.status, table.state.verdict.winner) == (Status.COMPLETED, Winner.NONE)
    assert JUDGE not in table.state.turn_roles


def test_a_models_clock_starts_with_its_call_and_running_out_is_the_providers_fault():
    table = Table(pro=seat(PRO, SeatKind.MODEL))
    assert table.wait(10_000) == []
    assert table.state.seconds_left(table.turn, table.now) == 120
    table.do(commands.StartClock, 1)
    table.now += 20
    assert table.do(commands.StartClock, 1) == []
    table.wait(100)
    assert table.state.misses[0].cause is Cause.PROVIDER


def test_a_person_whose_card_never_came_is_not_to_blame():
    table = Table(pro=seat(PRO, SeatKind.PERSON))
    assert table.wait(120) == []
    table.wait(CARD_WAIT_SECONDS)
    assert table.state.misses[0].cause is Cause.HOST


def test_a_pause_stops_the_clock_and_resuming_restores_the_time_left():
    table = Table()
    assert refused(table.do, commands.Resume) is Code.NOT_PAUSED
    table.wait(45), table.do(commands.Pause)
    assert pending(table.state).deadlines == {}
    assert (refused(table.speak), refused(table.do, commands.Pause)) == (Code.PAUSED, Code.PAUSED)
    assert table.wait(9000) == table.do(commands.Recover, 0) == []
    assert table.state.seconds_left(table.turn, table.now) == 75
    table.do(commands.Resume)
    assert pending(table.state).deadlines == {1: table.now + 75}


def test_a_pause_lets_a_call_finish_but_starts_none():
    table = Table(pro=seat(PRO, SeatKind.MODEL))
    table.do(commands.StartClock, 1), table.do(commands.Pause)
    assert [turn.id for turn in pending(table.state).calls] == [1]
    table.do(commands.Recover, 0)
    assert pending(table.state).calls == ()
    assert refused(table.do, commands.StartClock, 1) is Code.PAUSED


def test_after_a_restart_the_open_turn_has_a_fresh_clock():
    table = Table()
    table.now += 500
    table.do(commands.Recover, 1100)
    assert table.turn.deadline == table.now + 120


def test_after_an_outage_a_call_that_is_under_way_keeps_a_running_clock():
    table = Table(pro=seat(PRO, SeatKind.MODEL))
    assert table.do(commands.Recover, 0, False) == []
    table.do(commands.StartClock, 1)
    table.now += 500
    table.do(commands.Recover, 0, False)
    assert (table.turn.deadline, table.turn.ticking) == (table.now + 120, True)
    table.do(commands.Pause)
    assert table.do(commands.Recover, 0, False) == []


def test_a_lobby_gains_downtime_and_pauses_and_then_runs_out():
    table = lobby()
    table.now += 5000
    table.do(commands.Recover, 1600), table.do(commands.Pause), table.wait(77), table.do(commands.Resume)
    assert pending(table.state).deadlines == {LOBBY: table.now + 3000}
    assert table.wait(2999) == []
    table.wait(1)
    assert (table.state.status, table.state.verdict.reason) == (Status.TIMEOUT, Reason.LOBBY_EXPIRED)


def test_a_match_starts_when_its_seats_are_full_but_not_while_paused():
    table = lobby()
    assert table.state.terms.public
    table.do(commands.TakeSeat, PRO, occupant("a")), table.do(commands.Pause)
    assert refused(table.do, commands.TakeSeat, PRO, occupant("b")) is Code.SEAT_TAKEN
    table.do(commands.TakeSeat, CON, occupant("b"))
    assert table.state.status is Status.WAITING
    table.do(commands.Resume)
    assert (table.state.turn_of(PRO).id, table.state.seats[CON].name, table.state.round) == (1, "b", 1)
    assert table.state.turn_of(CON) is None


def test_a_seat_is_freed_only_in_the_lobby_and_only_from_that_bot():
    table = lobby()
    table.do(commands.TakeSeat, PRO, occupant("a"))
    assert table.do(commands.FreeSeat, PRO, "someone-else") == []
    assert table.do(commands.FreeSeat, PRO, "a-1") == [events.SeatFreed(table.now, PRO)]
    assert Table().do(commands.FreeSeat, PRO, "pro-1") == []


def test_people_take_only_seats_that_are_theirs_to_take():
    named = lobby(SeatKind.PERSON, Admission.NAMED, reserved_for=Member("a", "A"))
    assert refused(named.do, commands.TakeSeat, PRO, occupant("b")) is Code.SEAT_RESERVED
    both_open = lobby(SeatKind.PERSON, Admission.OPEN)
    both_open.do(commands.TakeSeat, PRO, occupant("a"))
    assert refused(both_open.do, commands.TakeSeat, CON, occupant("a")) is Code.ALREADY_SEATED


def test_a_step_with_two_roles_is_a_blind_round():
    table = Table(rounds=1, plan=(Step(StepKind.SPEAK, 1, SIDES), Step(StepKind.JUDGE, 1, (JUDGE,))))
    assert [turn.role for turn in table.state.baton] == [PRO, CON]
    table.do(commands.Speak, 2, CON, SPEECH)
    assert [turn.role for turn in table.state.baton] == [PRO]
    table.speak()
    assert table.turn.role == JUDGE


def test_a_log_has_one_beginning():
    table = Table()
    with pytest.raises(ValueError, match="begins"):
        replay(table.log[1:])
    with pytest.raises(ValueError, match="once"):
        apply(table.state, table.log[0])


def test_waiting_for_a_model_holds_its_clock_and_is_said_once_until_a_resumption():
    table = Table(pro=seat(Role.PRO, SeatKind.MODEL))
    problem = Problem(Code.MODEL_FAILING, {"model": "m"})
    table.do(commands.StartClock, table.turn.id)
    table.now += 100
    assert [type(event) for event in table.do(commands.AwaitModel, 1, problem)] == [
        events.ClockSet,
        events.ModelAwaited,
    ]
    assert (table.state.awaited, table.state.seconds_left(table.turn, table.now + 600)) == (problem, 120)
    assert table.do(commands.AwaitModel, 1, problem) == []
    table.do(commands.Pause, problem)
    table.do(commands.Resume)
    assert table.state.awaited is None


def test_an_open_vote_is_owed_only_its_deadline():
    table = Table(vote_seconds=60)
    assert pending(table.state) == ({VOTE: table.state.vote.deadline}, ())


def test_a_debate_takes_no_facts():
    assert refused(Table().do, commands.AddFact, "It is May") is Code.NOT_YOUR_TURN
