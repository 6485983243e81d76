"""Fills the seats of a brainstorm that were not named: with agents, one model, or people."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from hustings.bot.core.input.languages import AUTO
from hustings.bot.core.refusals import Code, Refusal
from hustings.bot.core.seats import Seat, SeatId, SeatKind
from hustings.bot.core.terms import Mode
from hustings.bot.engine.players.agent_access import PREFIX, admits_strangers, no_strangers
from hustings.bot.engine.setup.seats.advisers import Adviser
from hustings.bot.engine.setup.seats.agent_roles import FEWEST_AGENTS, MOST_CANDIDATES, advising, cast
from hustings.bot.engine.setup.seats.seating import Seating, keyword, tidy
from hustings.bot.formats.public_names import ADVISERS, Role, adviser_id


@dataclass(frozen=True, slots=True)
class Filling:
    seats: dict[SeatId, Seat]
    mode: Mode | None = None
    candidates: tuple[str, ...] = ()
    too_few_agents: int | None = None


def fill_seats(named: Mapping[SeatId, str | None], written_mode: str | None, seating: Seating) -> Filling:
    word = keyword(written_mode) or AUTO
    if word not in (AUTO, *Mode):
        raise Refusal(Code.NOT_ONE_OF, field="mode", choices=", ".join([AUTO, *Mode]))
    seats = {role: seating.seat(role, tidy(written)) for role, written in named.items() if tidy(written)}
    unnamed = [role for role in named if role not in seats]
    if not unnamed:
        return Filling(seats)
    candidates, too_few = _candidates(seats, seating), None
    if word in (AUTO, Mode.AGENTS) and len(candidates) >= FEWEST_AGENTS:
        seats |= _with_agents(unnamed, seats, candidates, seating)
        has_agents = any(seats[role].kind is SeatKind.AGENT for role in unnamed)
        return Filling({role: seats[role] for role in named}, Mode.AGENTS if has_agents else Mode.SIMULATED, candidates)
    found = seating.asker.agents.values()
    if word == Mode.AGENTS and len(found) >= FEWEST_AGENTS:
        raise no_strangers(next(agent for agent in found if not agent.strangers))
    if word == Mode.AGENTS or (word == AUTO and len(found) == 1 and not seats.keys() & ADVISERS):
        too_few = len(found)
    mode = Mode(word) if word in (Mode.SIMULATED, Mode.MANUAL) else _without_agents(seating)
    seats |= {role: seating.seat(role, _filler(mode, seating)) for role in unnamed}
    return Filling({role: seats[role] for role in named}, mode, too_few_agents=too_few)


def adviser_seats(advisers: Sequence[Adviser], mode: Mode | None, seating: Seating) -> dict[SeatId, Seat]:
    """One with no seat named is the default model, or a person where people fill the seats or there is no model."""
    seats = {}
    for number, adviser in enumerate(advisers, 1):
        written = adviser.seat or _filler(mode if mode is Mode.MANUAL else _without_agents(seating), seating)
        seats[adviser_id(number)] = replace(seating.seat("advisers", written), role=adviser_id(number))
    return seats


def _candidates(seats: Mapping[SeatId, Seat], seating: Seating) -> tuple[str, ...]:
    strangers = admits_strangers(seats.values())
    return tuple(agent.name for agent in seating.asker.agents.values() if agent.strangers or not strangers)[
        :MOST_CANDIDATES
    ]


def _with_agents(
    roles: list[SeatId], seats: Mapping[SeatId, Seat], candidates: tuple[str, ...], seating: Seating
) -> dict[SeatId, Seat]:
    filled: dict[SeatId, Seat] = {}
    if Role.CHAIR in roles and _lack_of_model(seating) is None:
        filled[Role.CHAIR] = seating.seat(Role.CHAIR, seating.models.default_seat())
    for_agents = [role for role in roles if role not in filled]
    settled = cast(for_agents, candidates, advising(seats.values()), seating.asker.agent_roles)
    for role in for_agents:
        filled[role] = seating.seat(role, PREFIX + settled[role]) if role in settled else seating.to_be_picked(role)
    return filled


def _lack_of_model(seating: Seating) -> Code | None:
    try:
        seating.models.default_seat()
    except Refusal as refusal:
        return refusal.code
    return None


def _without_agents(seating: Seating) -> Mode:
    return Mode.MANUAL if _lack_of_model(seating) is Code.NO_MODEL and not seating.asker.operator else Mode.SIMULATED


def _filler(mode: Mode, seating: Seating) -> str:
    if mode is Mode.SIMULATED:
        return seating.models.default_seat()
    return "me" if seating.asker.operator else "open"
