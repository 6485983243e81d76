"""The debates that were won or drawn, read from the log. Nothing more is stored, so an erased match leaves nothing."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

from pydantic import TypeAdapter
from sqlalchemy import JSON, ColumnElement, Connection, case, cast, func, select

from hustings.bot.core.events import SeatTaken
from hustings.bot.core.outcomes import Status, Winner
from hustings.bot.core.seats import Role, Seat
from hustings.bot.core.terms import Kind
from hustings.storage.log import EVENTS, MATCHES
from hustings.storage.writer import Writer

BATCH = 50  # matches in one read, so that no commit waits long behind it

_SEATS, _TAKEN = TypeAdapter(tuple[Seat, ...]), TypeAdapter(SeatTaken)
_DECIDED = (MATCHES.c.kind == Kind.DEBATE) & MATCHES.c.winner.in_([Winner.PRO, Winner.CON, Winner.DRAW])


@dataclass(frozen=True, slots=True)
class Scope:
    """A community's debates, or with none those that had no chat; or else the public ones, wherever they were held."""

    community: str | None = None
    public: bool = False

    @property
    def condition(self) -> ColumnElement[bool]:
        return _DECIDED & (MATCHES.c.public.is_(True) if self.public else MATCHES.c.community == self.community)


PUBLIC = Scope(public=True)


@dataclass(slots=True)
class Result:
    match_id: str
    ended_at: float
    winner: Winner
    forfeit: bool
    seats: dict[Role, Seat]
    unjudged: bool = False  # in any round


def decided_ids(connection: Connection, scope: Scope) -> str:
    """With spaces between them: one text is far quicker to fetch, and to compare with the last."""
    return connection.scalar(select(func.aggregate_strings(MATCHES.c.id, " ")).where(scope.condition)) or ""


def read_results(connection: Connection, match_ids: Sequence[str]) -> list[Result]:
    summaries = select(MATCHES.c.id, MATCHES.c.updated_at, MATCHES.c.winner, MATCHES.c.status)
    results = {
        match_id: Result(match_id, ended_at, Winner(winner), status == Status.TIMEOUT, {})
        for match_id, ended_at, winner, status in connection.execute(summaries.where(MATCHES.c.id.in_(match_ids)))
    }
    piece = _part(connection.dialect.name)
    parts = select(EVENTS.c.match_id, EVENTS.c.type, piece).where(EVENTS.c.match_id.in_(match_ids), piece.is_not(None))
    for match_id, name, part in connection.execute(parts.order_by(EVENTS.c.match_id, EVENTS.c.seq)).all():
        result = results[match_id]
        if name == "match_created":
            result.seats = {seat.role: seat for seat in _SEATS.validate_json(part)}
        elif name == "seat_taken":
            taken = _TAKEN.validate_json(part)
            result.seats[taken.role] = replace(result.seats[taken.role], occupant=taken.occupant)
        else:
            result.unjudged = True
    return list(results.values())


@cache
def _part(dialect: str) -> ColumnElement[str]:
    """The little that a result needs of an event. Folding whole matches would take many times as long."""

    def within(*path: str) -> ColumnElement[str]:
        if dialect == "sqlite":
            return func.json_extract(EVENTS.c.payload, ".".join(("$", *path)))
        readable = func.replace(EVENTS.c.payload, r"\u0000", r"\ufffd")  # PostgreSQL's JSON functions refuse it
        return func.json_extract_path_text(cast(readable, JSON), *path)

    return case(
        (EVENTS.c.type == "match_created", within("terms", "seats")),
        (EVENTS.c.type == "seat_taken", EVENTS.c.payload),
        (EVENTS.c.type == "round_scored", within("scorecard", "unjudged")),
    )


def communities(connection: Connection) -> list[str]:
    named = select(MATCHES.c.community).where(MATCHES.c.community.is_not(None))
    return sorted(connection.scalars(named.distinct()))  # here, since a server's order depends on its locale


class Results:
    def __init__(self, writer: Writer) -> None:
        self._writer = writer

    async def ids(self, scope: Scope) -> str:
        return await self._writer.run(lambda connection: decided_ids(connection, scope))

    async def read(self, match_ids: Sequence[str]) -> list[Result]:
        return await self._writer.run(lambda connection: read_results(connection, match_ids))

    async def communities(self) -> list[str]:
        return await self._writer.run(communities)
