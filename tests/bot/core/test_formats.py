"""Blind rounds, the audience's votes and the two legs of a rematch."""

from decimal import Decimal

import pytest

from hustings.bot.core import commands, events
from hustings.bot.core.budget_stages import turns_to_come
from hustings.bot.core.clocks import CARD_WAIT_SECONDS
from hustings.bot.core.format import StepKind
from hustings.bot.core.judging.audience import Stance
from hustings.bot.core.judging.two_legs import as_first_leg, met_nobody, over_both_legs
from hustings.bot.core.judging.voting import own_stances
from hustings.bot.core.outcomes import Cause, Reason, Summary, Verdict
from hustings.bot.core.refusals import Code
from hustings.bot.core.seats import Admission, Member
from hustings.bot.formats.public_names import Role, Winner, winner_of_the_room
from hustings.bot.report.narration.narrators import narrator_for
from hustings.storage import codec
from tests.support.rest import SPEECH
from tests.support.table import NO_MONEY, Table, occupant, refused, seat

FOR, AGAINST, UNDECIDED = Stance
LONGEST_VOTE = CARD_WAIT_SECONDS + 60


def kinds(happened):
    return [type(event) for event in happened]


def hand_in(table, role):
    return table.do(commands.Speak, table.state.turn_of(role).id, role, f"{role}: {SPEECH}")


def cast(table, **stances):
    for name, stance in stances.items():
        table.do(commands.CastVote, table.state.vote.number, Member(name, name), stance)


def at_the_closing_vote(rounds=1, **before):
    table = Table(rounds, vote_seconds=60)
    cast(table, **before)
    table.wait(LONGEST_VOTE)
    for _ in range(rounds):
        table.play_round()
    return table


def sum_up(table):
    table.do(commands.SumUp, table.turn.id, Summary("It is over."))
    return narrator_for(table.state).verdict(table.state.verdict).body


def test_blind_speeches_are_given_together_with_pro_first_whoever_was_quicker():
    table = Table(format="blind")
    assert kinds(hand_in(table, Role.CON)) == [events.SpeechSealed]
    assert (table.state.speeches, table.state.handed_in) == ((), (Role.CON,))
    assert refused(table.do, commands.Speak, 2, Role.CON, SPEECH) is Code.TURN_OVER
    assert kinds(hand_in(table, Role.PRO)) == [events.SpeechSealed, *[events.SpeechGiven] * 2, events.TurnOpened]
    assert [speech.role for speech in table.state.speeches] == [Role.PRO, Role.CON]


def test_a_miss_opens_the_other_speech_and_a_stop_never_does():
    table = Table(format="blind", judged=False)
    hand_in(table, Role.CON)
    assert kinds(table.wait(120))[:2] == [events.TurnMissed, events.SpeechGiven]
    hand_in(table, Role.CON)
    assert kinds(table.do(commands.Stop)) == [events.MatchEnded]
    assert (len(table.state.speeches), table.state.handed_in) == (1, ())


def test_a_miss_in_this_blind_round_leaves_the_last_rounds_speech_to_answer():
    table = Table(format="blind", judged=False)
    hand_in(table, Role.PRO)
    hand_in(table, Role.CON)
    table.give_up(Cause.REFUSED)
    assert table.state.speech_to_answer(Role.CON).round == 1


def test_nobody_wins_a_blind_debate_that_both_forfeit():
    table = Table(3, format="blind")
    table.wait(120)
    table.wait(120)
    assert table.state.verdict == Verdict(Reason.FORFEIT, Winner.NONE)
    assert "both sides missed" in narrator_for(table.state).verdict(table.state.verdict).body


def test_an_oxford_debate_opens_rebuts_and_closes():
    table = Table(4, format="oxford")
    tasks = [step.task for step in table.state.terms.plan if step.roles == (Role.CON,)]
    assert tasks == ["open", "rebut", "rebut", "close"]
    table.speak()
    assert table.state.speech_to_answer(Role.CON) is None
    assert narrator_for(table.state).of_turn(1, "").heading == "Round 1/4 · Pro · pro · Opening"


def test_only_those_who_voted_twice_count_and_their_last_choice_stands():
    table = at_the_closing_vote(ann=FOR, bob=FOR, cy=FOR, di=UNDECIDED, early=AGAINST)
    cast(table, ann=FOR, bob=FOR, cy=FOR, di=FOR, late=FOR, later=FOR)
    cast(table, di=AGAINST)
    table.wait(LONGEST_VOTE)
    swing = table.state.swing
    assert (swing.before, swing.after) == ({FOR: 3, AGAINST: 0, UNDECIDED: 1}, {FOR: 3, AGAINST: 1, UNDECIDED: 0})
    assert (winner_of_the_room(swing), swing.voted_once) == (Winner.CON, 3)
    assert "### Pro (pro) wins, 8.0 to 6.0\n\n**Con (con) wins the room. Swing: Pro 0, Con +1**" in sum_up(table)
    assert not any('"early"' in codec.encode(event)[1] for event in table.log)


@pytest.mark.parametrize(
    ("before", "after", "said"),
    [
        ({}, {}, "Nobody voted, so neither"),
        ({"ann": FOR}, {"bob": FOR}, "Nobody voted both times"),
        ({"ann": FOR}, {"ann": FOR}, "The room is level"),
        ({"ann": AGAINST}, {"ann": UNDECIDED}, "Pro (pro) wins the room. Swing: Pro 0, Con −1"),
    ],
)
def test_the_room_in_words(before, after, said):
    table = at_the_closing_vote(**before)
    cast(table, **after)
    table.wait(LONGEST_VOTE)
    assert said in sum_up(table)


def test_a_member_can_be_told_their_own_votes():
    table = at_the_closing_vote(ann=FOR)
    cast(table, ann=AGAINST, ben=FOR)
    assert [own_stances(table.state, name) for name in ("ann", "ben")] == [[FOR, AGAINST], [None, FOR]]


def test_who_may_vote_and_when():
    table, ann = Table(vote_seconds=60), Member("ann", "Ann")
    assert refused(table.do, commands.CastVote, 1, Member("pro", "pro"), FOR) is Code.DEBATERS_DONT_VOTE
    assert refused(table.do, commands.CastVote, 1, Member("b", "b", is_bot=True), FOR) is Code.DEBATERS_DONT_VOTE
    assert refused(table.do, commands.CastVote, 2, ann, FOR) is Code.VOTE_CLOSED
    assert [len(table.do(commands.CastVote, 1, ann, FOR)) for _ in range(2)] == [1, 0]
    table.do(commands.Pause)
    assert refused(table.do, commands.CastVote, 1, ann, AGAINST) is Code.PAUSED
    table.do(commands.Resume)
    table.wait(LONGEST_VOTE)
    assert refused(table.do, commands.CastVote, 1, ann, AGAINST) is Code.VOTE_CLOSED


def test_a_vote_runs_from_its_card_and_loses_nothing_to_a_pause_or_a_restart():
    table = Table(vote_seconds=60)
    assert (table.wait(100), table.state.vote_seconds_left(table.now)) == ([], 60)
    table.do(commands.StartVote, 1)
    table.wait(20)
    assert table.do(commands.StartVote, 1) == []
    table.do(commands.Pause)
    table.wait(1000)
    table.do(commands.Recover, 0)
    table.do(commands.Resume)
    assert table.state.vote_seconds_left(table.now) == 40
    for interruption in [(commands.Recover, 0), (commands.HoldClocks,)]:
        table.now += 500
        table.do(*interruption)
        table.do(commands.StartVote, 1)
        assert table.wait(59) == []
    assert kinds(table.wait(1)) == [events.VoteClosed, events.TurnOpened]


def test_scores_are_sealed_until_the_second_vote_closes():
    table = at_the_closing_vote(2, ann=FOR)
    assert (table.state.scorecards, kinds(table.log).count(events.ScorecardSealed)) == ((), 2)
    assert kinds(table.wait(LONGEST_VOTE)) == [events.VoteClosed, *[events.RoundScored] * 2, events.TurnOpened]
    assert table.turn.step.kind is StepKind.SUM_UP


def test_a_stop_gives_the_scores_but_counts_no_votes():
    table = at_the_closing_vote(ann=AGAINST)
    cast(table, ann=FOR)
    assert kinds(table.do(commands.Stop)) == [events.RoundScored, events.MatchEnded]
    assert "The closing vote wasn't completed" in narrator_for(table.state).verdict(table.state.verdict).body


def test_the_first_round_is_paid_for_before_the_vote_and_an_early_close_still_has_the_second():
    table = Table(3, vote_seconds=60)
    assert [role for role, _ in turns_to_come(table.state)] == [Role.PRO, Role.CON, Role.JUDGE, Role.JUDGE]
    table.shortfall = NO_MONEY
    table.wait(LONGEST_VOTE)
    table.play_round()
    assert (table.state.vote.number, table.state.round, table.state.scorecards) == (2, 1, ())
    table.wait(LONGEST_VOTE)
    assert "wins, 8.0 to 6.0" in sum_up(table)


def second_leg(first, pro="con", con="pro"):
    seats = {side: seat(Role(side), admission=Admission.INVITE) for side in ("pro", "con")}
    table = Table(1, first_leg=as_first_leg(first.state), **seats)
    table.do(commands.TakeSeat, Role.PRO, occupant(pro))
    table.do(commands.TakeSeat, Role.CON, occupant(con))
    table.play_round(pro=(8, 8, 8, 8), con=(7, 7, 7, 7))
    return table, sum_up(table)


def test_two_legs_are_added_by_debater_and_not_by_side():
    first = Table(1)
    first.play_round(pro=(8, 8, 8, 8), con=(6, 6, 6, 6))
    sum_up(first)
    table, verdict = second_leg(first)
    assert over_both_legs(table.state) == {Role.PRO: Decimal(14), Role.CON: Decimal(15)}
    assert "**Over both legs, pro wins, 15.0 to 14.0**\n\npro: 8.0 as Pro, then 7.0 as Con" in verdict
    name, payload = codec.encode(table.log[0])
    assert codec.decode(name, codec.VERSIONS[name], payload) == table.log[0]
    assert "the debaters weren't the same" in second_leg(first, con="stranger")[1]


def test_a_leg_that_was_stopped_is_not_added():
    first = Table(2)
    first.play_round()
    first.do(commands.Stop)
    assert "weren't both decided on points" in second_leg(first)[1]


def test_a_leg_with_an_unjudged_round_is_not_added():
    first = Table(2)
    first.play_round()
    first.speak(), first.speak()
    first.give_up(Cause.PROVIDER)
    sum_up(first)
    assert over_both_legs(second_leg(first)[0].state) is None


@pytest.mark.parametrize(("arena", "con"), [(True, Admission.INVITE), (False, Admission.INVITE), (True, None)])
def test_a_bot_has_met_nobody_only_once_its_wait_in_the_arena_is_over(arena, con):
    table = Table(con=con and seat("con", admission=con), arena=arena)
    assert not met_nobody(table.state)
    table.do(commands.Stop)
    assert met_nobody(table.state) is (arena and con is not None)
