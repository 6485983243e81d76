"""Opens a match on the host, with the invites for its `bot` seats."""

from dataclasses import dataclass, replace

from hustings.bot.core.input.languages import AUTO
from hustings.bot.core.refusals import Code, Refusal
from hustings.bot.core.seats import Admission, SeatId, SeatKind
from hustings.bot.core.terms import Mode, Terms
from hustings.bot.engine.material.intake import read_for
from hustings.bot.engine.memory.recall import with_memory
from hustings.bot.engine.players.agent_access import agent_name, serves
from hustings.bot.engine.players.credentials import issue, with_key
from hustings.bot.engine.ports import Agents, Models
from hustings.bot.engine.runtime.host import Host
from hustings.bot.engine.runtime.live_match import LiveMatch
from hustings.bot.engine.setup.requests import BrainstormRequest, Request
from hustings.bot.engine.setup.seats.advisers import seats_named_in
from hustings.bot.engine.setup.seats.seating import Asker, keyword, listed_seats, tidy
from hustings.bot.engine.setup.terms import terms_for
from hustings.bot.formats.public_names import Role
from hustings.storage.keys import Purpose


@dataclass(frozen=True, slots=True)
class Booking:
    live: LiveMatch
    invites: dict[SeatId, str]


async def book(host: Host, request: Request, asker: Asker) -> Booking:
    terms = terms_for(request, await with_agents(asker, request, host.agents), host.models, host.policy)
    await check_language(host.models, terms)
    terms, material = await read_for(host, request, terms, by_operator=asker.operator is not None)
    terms = await with_memory(host, replace(terms, followed=asker.followed), asker.chats_seen)
    invited = [seat.role for seat in terms.seats if seat.admission is Admission.INVITE and not seat.follows]
    invites = {role: issue(role, Purpose.INVITE, host.clock.now()) for role in invited}
    live = await host.create(terms, tuple(key for _, key in invites.values()), asker.update, material)
    return Booking(live, {role: code for role, (code, _) in invites.items()})


async def check_language(models: Models, terms: Terms) -> None:
    for seat in terms.seats:
        if seat.kind is SeatKind.MODEL:
            await models.get(seat.identity).check_language(terms.language)


async def with_agents(asker: Asker, request: Request, agents: Agents) -> Asker:
    """Looking for them runs programs, so it is done only for somebody who may seat one, and might."""
    origin = asker.origin
    seats = {role: tidy(getattr(request, role)) for role in Role if hasattr(request, role)}
    written_seats = (*seats.values(), *seats_named_in(getattr(request, "advisers", None)))
    named = {name for written in written_seats for each in listed_seats(written) if (name := agent_name(each))}
    by_mode = isinstance(request, BrainstormRequest) and keyword(request.mode) in ("", AUTO, Mode.AGENTS)
    allowed = {name for name, agent in agents.configured.items() if origin and serves(agent, origin)}
    if not ((asker.operator or allowed) and (named or (by_mode and not all(seats.values())))):
        return asker
    found = await agents.found()
    if missing := sorted((named & allowed) - found.keys()):
        raise Refusal(Code.UNKNOWN_AGENT, name=missing[0])
    return replace(asker, agents={name: agent for name, agent in found.items() if asker.operator or name in allowed})


def empty_bot_seats(live: LiveMatch) -> list[SeatId]:
    seats = live.state.seats.values()
    roles = [seat.role for seat in seats if seat.admission is Admission.INVITE and not (seat.occupant or seat.follows)]
    if live.state.ended or not roles:
        raise Refusal(Code.NO_EMPTY_BOT_SEAT)
    return roles


async def renew_invites(host: Host, live: LiveMatch) -> dict[SeatId, str]:
    """Fresh invites for the empty `bot` seats. Their old ones stop working."""
    return {role: await _renew_invite(host, live, role) for role in empty_bot_seats(live)}


async def _renew_invite(host: Host, live: LiveMatch, role: SeatId) -> str:
    code, key = issue(role, Purpose.INVITE, host.clock.now())
    await live.submit(None, lambda keys: with_key(keys, key))
    return code
