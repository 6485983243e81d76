"""The `agents` mode of a brainstorm: which agent plays which role, as remembered or as the sponsor picks."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from hustings.bot.core.commands import TakeSeat
from hustings.bot.core.refusals import Code, Refusal
from hustings.bot.core.seats import Admission, Seat, SeatId, SeatKind
from hustings.bot.core.state import Match
from hustings.bot.engine.players.agent_access import agent_as_occupant
from hustings.bot.formats.public_names import ADVISERS

FEWEST_AGENTS = 2
MOST_CANDIDATES = 20  # each is a button


def cast(
    roles: Sequence[SeatId], candidates: Sequence[str], taken: Collection[str], remembered: Mapping[SeatId, str]
) -> dict[SeatId, str]:
    """Those of the roles that need no asking. `taken` are the agents that advise already."""
    free = {name.casefold(): name for name in candidates if name not in taken}
    settled = {role: free.pop(name) for role in roles if (name := remembered.get(role, "").casefold()) in free}
    for role in roles:
        left = _free(candidates, [*taken, *settled.values()])
        if role not in settled and role in ADVISERS and len(left) > 1:
            break
        settled.setdefault(role, left[0])
    return settled


def open_question(state: Match) -> tuple[SeatId, list[str]] | None:
    """The role to be picked next, and the agents that it may go to."""
    roles = _unpicked(state)
    return (
        (roles[0], _free(state.terms.candidates, advising(state.seats.values()))) if roles and not state.ended else None
    )


def picks(state: Match, role: SeatId, name: str, now: float) -> list[TakeSeat]:
    """This pick, and those that it leaves no choice in."""
    question = open_question(state)
    if question is None or question[0] != role or name not in question[1]:
        raise Refusal(Code.ENDED if state.ended else Code.ALREADY_ANSWERED)
    settled = cast(_unpicked(state), state.terms.candidates, advising(state.seats.values()), {role: name})
    return [TakeSeat(now, each, agent_as_occupant(agent)) for each, agent in settled.items()]


def roles_to_remember(state: Match) -> dict[SeatId, str]:
    """Once two different agents have the two roles."""
    seats = (state.seats.get(role) for role in ADVISERS)
    roles = {seat.role: seat.name for seat in seats if seat and seat.kind is SeatKind.AGENT and seat.occupant}
    return roles if len(set(roles.values())) == len(ADVISERS) else {}


def advising(seats: Iterable[Seat]) -> list[str]:
    """An agent in the chair may advise too, in a conversation of its own."""
    return [seat.name for seat in seats if seat.kind is SeatKind.AGENT and seat.occupant and seat.role in ADVISERS]


def _free(candidates: Sequence[str], taken: Collection[str]) -> list[str]:
    """With none left, the first plays again, in a conversation of its own."""
    return [name for name in candidates if name not in taken] or list(candidates[:1])


def _unpicked(state: Match) -> list[SeatId]:
    return [seat.role for seat in state.seats.values() if seat.admission is Admission.PICKED and not seat.occupant]
