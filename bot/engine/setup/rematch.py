"""Asks for an ended debate again, with the sides exchanged."""

from dataclasses import replace

from hustings.bot.core.input.languages import AUTO
from hustings.bot.core.judging.two_legs import opposite_seats
from hustings.bot.core.refusals import Code, Refusal
from hustings.bot.core.seats import Member, Seat, SeatKind
from hustings.bot.core.state import Match
from hustings.bot.core.terms import Kind, Unrated
from hustings.bot.engine.setup.practice import Practice
from hustings.bot.engine.setup.requests import DebateRequest
from hustings.bot.engine.setup.seats.seating import NO_JUDGE, Asker
from hustings.bot.formats.public_names import Role, seats_of


def rematch(first: Match, asker: Asker) -> tuple[DebateRequest, Asker]:
    """What to pass to `book`, which checks the seats and the budget as for any debate that this asker starts.

    A member other than the asker must accept their seat. An outside bot gets an invite, even if it came by
    `any-bot`, since nothing else puts it on a given side. Raises Refusal unless this is a debate that was held.
    """
    terms = first.terms
    if terms.kind is not Kind.DEBATE or not all(seat.occupant for seat in first.seats.values()):
        raise Refusal(Code.NOTHING_TO_REMATCH)
    if not first.ended:
        raise Refusal(Code.REMATCH_TOO_SOON)
    if terms.level:
        was_pro = any(first.seats[role].kind is SeatKind.PERSON for role in seats_of(first.format, Role.PRO))
        practice = Practice(terms.level, Role.CON if was_pro else Role.PRO)
        language = terms.language_tag if terms.language_chosen else AUTO
        return DebateRequest(terms.topic, format=first.format.name, language=language, practice=practice), asker
    if not opposite_seats(first.format):
        raise Refusal(Code.SIDES_UNEQUAL)
    members = {
        _written(seat): Member(seat.identity, seat.name, is_bot=seat.kind is SeatKind.CHAT_BOT)
        for seat in first.seats.values()
        if seat.kind.gets_a_card
    }
    request = DebateRequest(
        terms.topic,
        pro=_side_as_written(first, Role.CON),
        con=_side_as_written(first, Role.PRO),
        judge=",".join(_written(first.seats[role]) for role in first.judges) or NO_JUDGE,
        language=terms.language_tag if terms.language_chosen else AUTO,
        rated=terms.unrated is not Unrated.CASUAL,
        research=False,  # it keeps the sources of the first leg
        first_leg=first,
    )
    return request, replace(asker, mentioned=members)


def _side_as_written(first: Match, side: Role) -> str:
    return ",".join(_written(first.seats[role]) for role in seats_of(first.format, side))


def _written(seat: Seat) -> str:
    if seat.kind.gets_a_card:
        return f"@{seat.role}"
    return "bot" if seat.kind is SeatKind.BOT else seat.identity
