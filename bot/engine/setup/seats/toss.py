"""Tosses a coin for sides, where a debate asks for that."""

import secrets

from hustings.bot.core.judging.two_legs import opposite_seats
from hustings.bot.core.refusals import Code, Refusal
from hustings.bot.core.terms import Terms
from hustings.bot.engine.setup.seats.seating import keyword

SIDES_CHOICES = ("fixed", "random")
_IS_RANDOM = {"": False, "fixed": False, "固定": False, "random": True} | dict.fromkeys(
    ("随机", "隨機", "抽签", "抽籤"), True
)


def wants_toss(written: object) -> bool:
    if (said := keyword(written)) not in _IS_RANDOM:
        raise Refusal(Code.NOT_ONE_OF, field="sides", choices=", ".join(SIDES_CHOICES))
    return _IS_RANDOM[said]


def sides_exchange(terms: Terms) -> bool:
    """Tosses for the terms as they were asked for. It refuses where a coin could settle nothing."""
    if not opposite_seats(terms.format):
        raise Refusal(Code.TOSS_UNEQUAL)
    debaters = [seat for seat in terms.seats if seat.role in terms.format.debaters]
    anyone_named = any(seat.occupant or seat.reserved_for for seat in debaters)
    if not anyone_named and len({seat.admission for seat in debaters}) == 1:
        raise Refusal(Code.TOSS_WITHOUT_NAMES)
    return secrets.choice((False, True))
