"""Taking, leaving and declining a seat."""

from hustings.bot.core import decide
from hustings.bot.core.commands import DeclineSeat, LeaveSeat, TakeSeat
from hustings.bot.core.refusals import Code
from hustings.bot.core.seats import Admission, Member, SeatKind
from hustings.bot.formats.public_names import Role
from tests.support.table import occupant, refused, seat, terms


def lobby(pro, con):
    """Each is an admission, or the name that the seat is kept under."""

    def person(role, how):
        if isinstance(how, Admission):
            return seat(role, SeatKind.PERSON, how)
        return seat(role, SeatKind.PERSON, Admission.NAMED, reserved_for=Member(how, how))

    return decide.create(terms(pro=person(Role.PRO, pro), con=person(Role.CON, con)), 0)[1]


def after(state, *commands):
    for command in commands:
        state = decide.decide(state, command)[1]
    return state


def test_nobody_comes_to_hold_both_sides():
    takes_pro, takes_con = (TakeSeat(1, role, occupant("ben"), ("@ben",)) for role in (Role.PRO, Role.CON))
    assert refused(after, lobby("@ben", Admission.OPEN), takes_con) is Code.ALREADY_SEATED
    assert refused(after, after(lobby("@ben", "ben"), takes_pro), takes_con) is Code.ALREADY_SEATED


def test_a_seat_that_is_left_is_open_again_and_the_starters_is_kept_for_them():
    state = after(lobby(Admission.OPEN, Admission.OPEN), TakeSeat(1, Role.PRO, occupant("ann")), LeaveSeat(2, ("ann",)))
    assert refused(after, state, LeaveSeat(3, ("ann",))) is Code.NOT_SEATED
    state = after(state, TakeSeat(3, Role.CON, occupant("ann")), TakeSeat(4, Role.PRO, occupant("ben")))
    assert refused(after, state, LeaveSeat(5, ("ann",))) is Code.ALREADY_BEGUN
    state = after(lobby(Admission.FIXED, Admission.OPEN), LeaveSeat(1, ("pro",)))
    assert refused(after, state, TakeSeat(2, Role.PRO, occupant("ben"))) is Code.SEAT_RESERVED
    assert after(state, TakeSeat(2, Role.PRO, occupant("pro"))).seats[Role.PRO].name == "pro"


def test_only_the_invited_decline_and_only_before_the_start():
    state, declines = lobby(Admission.FIXED, "ben"), DeclineSeat(2, ("ben",), "Ben")
    assert refused(after, state, DeclineSeat(1, ("eve",), "Eve")) is Code.NOT_INVITED
    assert refused(after, state, TakeSeat(1, Role.CON, occupant("ben")), declines) is Code.ALREADY_BEGUN
    verdict = after(state, declines).verdict
    assert (verdict.declined, verdict.stopped_by) == (True, "Ben")
