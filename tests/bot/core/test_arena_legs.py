"""What sets a leg in the arena apart from any other debate between bots."""

import pytest

from hustings.bot.core import commands
from hustings.bot.core.judging.two_legs import as_first_leg, second_leg_due, walkover
from hustings.bot.core.outcomes import Summary
from hustings.bot.core.refusals import Code, Refusal
from hustings.bot.core.seats import Admission, SeatKind
from hustings.bot.core.terms import ARENA
from tests.support.table import Table, occupant, seat


def test_it_is_public_the_arena_pays_and_only_there_may_a_model_take_a_bots_seat():
    leg, other = (Table(con=seat("con", admission=Admission.INVITE), arena=arena) for arena in (True, False))
    assert [(each.state.terms.public, each.state.terms.paying_community) for each in (leg, other)] == [
        (True, ARENA),
        (False, None),
    ]
    house = (seat("con", SeatKind.MODEL),)
    leg.do(commands.FillSeats, house)
    assert leg.state.seats["con"].kind is SeatKind.MODEL
    with pytest.raises(Refusal) as refused:
        other.do(commands.FillSeats, house)
    assert refused.value.code is Code.NOTHING_TO_FILL


def played_out(**terms):
    leg = Table(1, **terms)
    leg.play_round()
    leg.do(commands.SumUp, leg.turn.id, Summary("Pro was clearer."))
    return leg.state


def test_only_a_first_leg_that_was_played_out_has_a_second():
    first, stopped = played_out(arena=True), Table(arena=True)
    stopped.do(commands.Stop)
    second = played_out(arena=True, first_leg=as_first_leg(first))
    assert [second_leg_due(each) for each in (first, second, stopped.state, played_out())] == [True] + [False] * 3


@pytest.mark.parametrize(("arena", "comes", "winner"), [(True, "con", "con"), (True, None, None), (False, "con", None)])
def test_a_bot_that_is_alone_in_the_second_leg_wins_once_its_lobby_has_run_out(arena, comes, winner):
    seats = {side: seat(side, admission=Admission.INVITE) for side in ("pro", "con")}
    leg = Table(arena=arena, first_leg=as_first_leg(played_out(arena=arena)), **seats)
    if comes:
        leg.do(commands.TakeSeat, comes, occupant("pro"))
    assert walkover(leg.state) is None
    leg.wait(3600)
    assert (leg.state.ended, walkover(leg.state)) == (True, winner)
