"""A row for each rated debate. It has no word of the debate, and stays when the match is erased."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, exists, func, select

from hustings.bot.core.judging.rating import debater_in
from hustings.bot.core.seats import SeatKind
from hustings.bot.core.state import Match
from hustings.bot.formats.public_names import SIDES, role_of, winning_side
from hustings.storage.tables import MatchRow, ResultRow, table_of
from hustings.storage.writer import Writer

BATCH = 5000  # rows in one read, so that no commit waits long behind it
ERASED_AT_ONCE = 200
MEMBER = "member"

RESULTS = table_of(ResultRow)
_KINDS = {SeatKind.PERSON: MEMBER, SeatKind.CHAT_BOT: "bot"}
_OF_A_SIDE = ("kind", "identity", "name")
RESULT_COLUMNS = ("id", "match_id", "winner", *(f"{side}_{part}" for side in SIDES for part in _OF_A_SIDE))


@dataclass(frozen=True, slots=True)
class Scope:
    """A community's debates, or with none those that had no chat; or else the public ones, wherever they were held."""

    community: str | None = None
    public: bool = False

    @property
    def condition(self) -> ColumnElement[bool]:
        return RESULTS.c.public.is_(True) if self.public else RESULTS.c.community == self.community


PUBLIC = Scope(public=True)


class Debater(NamedTuple):
    kind: str
    identity: str  # private
    name: str


class Result(NamedTuple):
    id: int  # results are rated in this order
    match_id: str
    winner: str  # a `Winner`
    pro: Debater
    con: Debater


_shared = lru_cache(4096)(Debater)  # there are many results, between few debaters


def insert_results(connection: Connection, rated: Sequence[Match]) -> None:
    last = connection.scalar(select(func.max(RESULTS.c.id))) or 0
    connection.execute(RESULTS.insert(), [_row(number, state) for number, state in enumerate(rated, last + 1)])


def _row(number: int, state: Match) -> dict[str, Any]:
    origin = state.terms.origin
    row = {
        "id": number,
        "match_id": state.id,
        "community": origin and origin.community,
        "public": state.terms.public,
        "ended_at": state.updated_at,
        "winner": state.verdict and winning_side(state.format, state.verdict).value,
    }
    for seat in map(state.seats.__getitem__, state.format.debaters):
        debater = _KINDS.get(seat.kind, seat.kind.value), debater_in(seat), seat.name
        row |= {
            f"{role_of(state.format, seat.role)}_{part}": value for part, value in zip(_OF_A_SIDE, debater, strict=True)
        }
    return row


def as_result(row: Sequence[Any]) -> Result:
    return Result(row[0], row[1], row[2], _shared(*row[3:6]), _shared(*row[6:]))


def read_results(connection: Connection, scope: Scope, after: int = 0, limit: int | None = None) -> list[Result]:
    query = select(*RESULTS.c[RESULT_COLUMNS]).where(scope.condition, RESULTS.c.id > after)
    return [as_result(row) for row in connection.execute(query.order_by(RESULTS.c.id).limit(limit)).all()]


def communities(connection: Connection) -> list[str]:
    named = select(RESULTS.c.community).where(RESULTS.c.community.is_not(None))
    return sorted(connection.scalars(named.distinct()))  # here, since a server's order depends on its locale


class Results:
    def __init__(self, writer: Writer) -> None:
        self.rewrites = 0  # how often rows were changed or erased, which outdates what was read
        self._writer = writer

    async def after(self, scope: Scope, last_id: int = 0) -> list[Result]:
        """The next batch."""
        return await self._writer.run(lambda connection: read_results(connection, scope, last_id, BATCH))

    async def since(self, at: float) -> list[ResultRow]:
        query = RESULTS.select().where(RESULTS.c.ended_at >= at)
        return await self._writer.run(
            lambda connection: [ResultRow(**row) for row in connection.execute(query).mappings()]
        )

    async def communities(self) -> list[str]:
        return await self._writer.run(communities)

    async def rename(self, community: str, names: dict[str, str]) -> None:
        """`names` are by identity."""

        def write(connection: Connection) -> None:
            for identity, name in names.items():
                for side in SIDES:
                    theirs = Scope(community).condition & (RESULTS.c[f"{side}_identity"] == identity)
                    connection.execute(RESULTS.update().where(theirs).values({f"{side}_name": name}))

        await self._writer.run(write)
        self.rewrites += 1

    async def erase_expired(self, before: float) -> list[str]:
        """One batch, of debates that are gone. Gives their ids."""
        kept = exists().where(table_of(MatchRow).c.id == RESULTS.c.match_id)
        batch = select(RESULTS.c.id, RESULTS.c.match_id).where(RESULTS.c.ended_at < before, ~kept)

        def write(connection: Connection) -> list[str]:
            if rows := connection.execute(batch.limit(ERASED_AT_ONCE)).all():
                connection.execute(RESULTS.delete().where(RESULTS.c.id.in_([row.id for row in rows])))
            return [row.match_id for row in rows]

        erased = await self._writer.run(write)
        self.rewrites += bool(erased)
        return erased
