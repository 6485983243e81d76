"""Who may seat an agent, and who may let it act. An agent has a shell, and a match's text reaches it."""

import re
from collections.abc import Iterable, Mapping

from hustings.bot.core.input.limits import NAME_CHARACTERS
from hustings.bot.core.refusals import Code, Refusal
from hustings.bot.core.seats import Admission, Member, Occupant, Seat, SeatKind
from hustings.bot.core.terms import Origin
from hustings.bot.engine.players.credentials import new_identifier
from hustings.bot.engine.ports import Agent

PREFIX = "agent:"
# Nothing that could end the quotes or the code block that a refusal puts it in.
_WRITTEN = re.compile(rf"""{PREFIX} ?([^\s"'`\\]{{1,{NAME_CHARACTERS}}})""", re.IGNORECASE)


def agent_name(written: str) -> str | None:
    found = _WRITTEN.fullmatch(written)
    return found[1].casefold() if found else None


def agent_as_occupant(name: str) -> Occupant:
    return Occupant(new_identifier(name, "agent"), name, PREFIX + name)


def serves(agent: Agent, origin: Origin) -> bool:
    return not origin.names.isdisjoint(agent.chats)


def check_allowed(agent: Agent, origin: Origin) -> None:
    if not serves(agent, origin):
        lines = f'{heading_of(agent)}\nchats = ["{origin.platform}:{origin.parent or origin.chat}"]'
        raise Refusal(Code.AGENT_NOT_ALLOWED, name=agent.name, setting=lines)


def admits_strangers(seats: Iterable[Seat]) -> bool:
    return any(seat.admission in (Admission.OPEN, Admission.ANY_BOT) for seat in seats)


def check_company(seats: Iterable[Seat], agents: Mapping[str, Agent]) -> None:
    seats = list(seats)
    names = [agent_name(seat.identity) for seat in seats if seat.kind is SeatKind.AGENT]
    for agent in (agents.get(name, Agent(name)) for name in names if name):
        if admits_strangers(seats) and not agent.strangers:
            raise no_strangers(agent)


def no_strangers(agent: Agent) -> Refusal:
    return Refusal(Code.AGENT_AND_STRANGERS, name=agent.name, setting=heading_of(agent))


def check_is_approver(agents: Mapping[str, Agent], seat: Seat, member: Member) -> None:
    name = agent_name(seat.identity) or ""
    agent = agents.get(name, Agent(name))
    if {member.id, member.id.partition(":")[2]}.isdisjoint(agent.approvers):
        raise Refusal(Code.NOT_AN_APPROVER, setting=f'{heading_of(agent)}\napprovers = ["{member.id}"]')


def heading_of(agent: Agent) -> str:
    return f"[agents.{agent.name}]" if re.fullmatch(r"[\w-]+", agent.name, re.ASCII) else f'[agents."{agent.name}"]'
