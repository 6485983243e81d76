"""The terms of a tie's two legs."""

import uuid
from dataclasses import replace

from hustings.bot.core import decide
from hustings.bot.core.judging.two_legs import as_first_leg, opposite_seats
from hustings.bot.core.seats import Member, Seat, SeatKind
from hustings.bot.core.state import Match
from hustings.bot.core.terms import ARENA, Terms, Unrated
from hustings.bot.engine.money.estimates import Amount, likely_for_match
from hustings.bot.engine.runtime.host import Host
from hustings.bot.engine.setup.requests import DebateRequest
from hustings.bot.engine.setup.seats.seating import Asker, Seating
from hustings.bot.engine.setup.terms import terms_for
from hustings.bot.formats.public_names import ARENA_FORMAT
from hustings.bot.locales import Words

RETURN_SECONDS = 180  # for both bots to join the second leg


def second_leg_id(first_id: str) -> str:
    """Derived, so that a restart can't open it twice."""
    return f"debate-{uuid.uuid5(uuid.NAMESPACE_OID, first_id)}"


def first_leg(host: Host, match_id: str, motion: str) -> Terms:
    """Its seats need invites, and none is issued, so only the queue can fill them."""
    request = DebateRequest(motion, pro="bot", con="bot", format=ARENA_FORMAT)
    terms = terms_for(request, Asker(), host.models, host.policy)
    return replace(terms, id=match_id, arena=True, unrated=Unrated.ARENA_LEG, label=_label(terms, 1))


def second_leg(first: Match) -> Terms:
    def exchanged(seat: Seat) -> Seat:
        other = first.seats[opposite_seats(first.format).get(seat.role, seat.role)]
        occupant = None if other.kind is SeatKind.BOT else other.occupant
        return replace(other, role=seat.role, occupant=occupant, seated_at=None)

    return replace(
        first.terms,
        id=second_leg_id(first.id),
        seats=tuple(map(exchanged, first.terms.seats)),
        lobby_seconds=RETURN_SECONDS,
        first_leg=as_first_leg(first),
        sequel=1,
        label=_label(first.terms, 2),
    )


def house_seat(host: Host, model: str, empty: Seat) -> Seat:
    operator = Asker(operator=Member(ARENA, ARENA))  # who named it, so it need not be on offer to others
    return Seating(host.models, host.policy, operator, None, empty.min_length, empty.max_length).seat(empty.role, model)


def likely_for_both(host: Host, terms: Terms, house: Seat | None = None) -> Amount:
    seats = tuple(house if house and seat.role == house.role else seat for seat in terms.seats)
    one = likely_for_match(host.models, decide.create(replace(terms, seats=seats), host.clock.now())[1])
    return one + one


def _label(terms: Terms, number: int) -> str:
    return Words(terms.language)("arena.leg", number=number)
