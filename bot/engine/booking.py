"""Opens a match on the host, with the invites for its `bot` seats."""

from dataclasses import dataclass

from hustings.bot.core.refusals import Code, Refusal
from hustings.bot.core.seats import Admission, Role, SeatKind
from hustings.bot.engine.credentials import issue, with_key
from hustings.bot.engine.host import Host
from hustings.bot.engine.live import LiveMatch
from hustings.bot.engine.requests import BrainstormRequest, DebateRequest, terms_for
from hustings.bot.engine.seating import Asker
from hustings.storage.keys import Purpose


@dataclass(frozen=True, slots=True)
class Booking:
    live: LiveMatch
    invites: dict[Role, str]


async def book(host: Host, request: DebateRequest | BrainstormRequest, asker: Asker) -> Booking:
    terms = terms_for(request, asker, host.models, host.policy)
    for seat in terms.seats:
        if seat.kind is SeatKind.MODEL:
            await host.models.get(seat.identity).check_language(terms.language)
    invited = [seat.role for seat in terms.seats if seat.admission is Admission.INVITE]
    invites = {role: issue(role, Purpose.INVITE, host.clock.now()) for role in invited}
    live = await host.create(terms, tuple(key for _, key in invites.values()), asker.update)
    return Booking(live, {role: code for role, (code, _) in invites.items()})


def empty_bot_seats(live: LiveMatch) -> list[Role]:
    seats = live.state.seats.values()
    roles = [seat.role for seat in seats if seat.admission is Admission.INVITE and not seat.occupant]
    if live.state.ended or not roles:
        raise Refusal(Code.NO_EMPTY_BOT_SEAT)
    return roles


async def renew_invites(host: Host, live: LiveMatch) -> dict[Role, str]:
    """Fresh invites for the empty `bot` seats. Their old ones stop working."""
    return {role: await _renew_invite(host, live, role) for role in empty_bot_seats(live)}


async def _renew_invite(host: Host, live: LiveMatch, role: Role) -> str:
    code, key = issue(role, Purpose.INVITE, host.clock.now())
    await live.submit(None, lambda keys: with_key(keys, key))
    return code
