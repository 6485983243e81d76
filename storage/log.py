"""The event log."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field

from sqlalchemy import ColumnElement, Connection, FromClause, bindparam, exists, func, select

from hustings.bot.core.events import Event
from hustings.bot.core.outcomes import Status
from hustings.bot.core.seats import NO_WINNER
from hustings.bot.core.state import Match
from hustings.storage import codec
from hustings.storage.appends import Append, write_appends
from hustings.storage.connection.scrubbing import Scrubber
from hustings.storage.history.recalls import drop_recalls, recalling
from hustings.storage.keys import KEYS, Key, Purpose, read_keys
from hustings.storage.records.inbox import mark_handled
from hustings.storage.records.ledger import CALLS
from hustings.storage.records.material import Excerpt, Stored, read_excerpts, read_material
from hustings.storage.records.summaries import MATCHES_A_READ
from hustings.storage.tables import MATCHES, EventRow, MatchRow, table_of
from hustings.storage.writer import Writer

EVENTS = table_of(EventRow)
_LIVE = MATCHES.c.status.in_([Status.WAITING, Status.ACTIVE])
# What timed out with a winner, or after its start, was forfeited.
_FINISHED = MATCHES.c.status.in_([Status.COMPLETED, Status.TIMEOUT]) & (
    (MATCHES.c.status == Status.COMPLETED)
    | (MATCHES.c.winner != NO_WINNER)
    | exists().where(EVENTS.c.match_id == MATCHES.c.id, EVENTS.c.type == "match_started")
)
_EVENTS_OF = (
    select(EVENTS.c.match_id, EVENTS.c.type, EVENTS.c.version, EVENTS.c.payload)
    .where(EVENTS.c.match_id.in_(bindparam("ids")))
    .order_by(EVENTS.c.match_id, EVENTS.c.seq)
)
_FEW = 2000


@dataclass(frozen=True, slots=True)
class Record:
    events: list[Event]
    keys: tuple[Key, ...]
    excerpts: dict[str, Excerpt] = field(default_factory=dict)  # of its material, by digest, if it is live


class Log:
    def __init__(self, writer: Writer, scrubber: Scrubber) -> None:
        self._writer = writer
        self._scrubber = scrubber

    @property
    def downtime(self) -> float:
        """The seconds for which nothing could be appended, since the host started."""
        return self._writer.outages.seconds

    def append(
        self,
        state: Match,
        first_seq: int,
        events: Sequence[Event],
        keys: Sequence[Key] | None = None,
        update: str | None = None,
        material: Sequence[Stored] = (),
    ) -> asyncio.Future[None]:
        """Commit events, the state that they lead to, their material and any new set of keys: all or nothing.

        The chat `update` that asked for them counts as handled in the same commit, so it can't act twice.
        """
        return self._writer.run_together(write_appends, Append(state, first_seq, events, keys, update, material))

    async def erase(self, match_id: str, update: str | None = None) -> None:
        """All that belongs to the match goes with its row. The `update` that asks may itself quote the topic."""

        def write(connection: Connection) -> None:
            connection.execute(MATCHES.delete().where(MATCHES.c.id == match_id))
            drop_recalls(connection, [match_id])
            if update:
                mark_handled(connection, update)

        await self._writer.run(write)

    async def excerpts(self, match_id: str) -> dict[str, Excerpt]:
        """A match that has ended holds none in memory."""
        return await self._writer.run(lambda connection: read_excerpts(connection, [match_id])[match_id])

    async def recalling(self, match_id: str) -> list[str]:
        """The meetings that were told of this one's decision."""
        return await self._writer.run(lambda connection: recalling(connection, [match_id]))

    async def scrub(self) -> None:
        """Have what was erased leave the database's files, now or as soon as no reader holds it there."""
        await self._scrubber.scrub()

    async def load(self, match_id: str) -> Record | None:
        (record,) = await self._writer.run(lambda connection: _read_records(connection, [match_id]))
        return record if record.events else None

    async def load_live(self) -> list[Record]:
        def read(connection: Connection) -> list[Record]:
            ids = connection.scalars(select(MATCHES.c.id).where(_LIVE).order_by(MATCHES.c.created_at)).all()
            batches = (ids[start : start + MATCHES_A_READ] for start in range(0, len(ids), MATCHES_A_READ))
            return [record for batch in batches for record in _with_excerpts(connection, batch)]

        return await self._writer.run(read)

    async def material_of(self, match_id: str) -> dict[str, Stored]:
        """By digest."""
        return await self._writer.run(lambda connection: read_material(connection, match_id))

    async def invited_to(self, digest: str) -> str | None:
        query = select(KEYS.c.match_id).where(KEYS.c.digest == digest, KEYS.c.purpose == Purpose.INVITE)
        return await self._writer.first(query)

    async def latest_in(self, community: str, chat: str) -> str | None:
        """The newest live match of a chat or, if none is live, its newest."""

        def newest(connection: Connection, among: FromClause) -> str | None:
            query = select(among.c.id).where(among.c.community == community, among.c.chat == chat)
            return connection.scalars(query.order_by(among.c.created_at.desc()).limit(1)).first()

        return await self._writer.run(
            lambda connection: newest(connection, live_matches(connection)) or newest(connection, MATCHES)
        )

    async def recent_in(self, community: str, chat: str, limit: int) -> list[str]:
        """A chat's latest matches, newest first."""
        query = select(MATCHES.c.id).where(MATCHES.c.community == community, MATCHES.c.chat == chat)
        query = query.order_by(MATCHES.c.created_at.desc()).limit(limit)
        return await self._writer.run(lambda connection: list(connection.scalars(query)))

    async def topics_started_by(self, community: str, member: str) -> set[str]:
        """Of the matches in which a model was called, since it is the ledger that names their starters."""
        is_theirs = select(CALLS.c.id).where(CALLS.c.match_id == MATCHES.c.id, CALLS.c.member == member).exists()
        query = select(MATCHES.c.topic).where(MATCHES.c.community == community, is_theirs)
        return await self._writer.run(lambda connection: set(connection.scalars(query)))

    async def stored_among(self, match_ids: Sequence[str]) -> set[str]:
        query = select(MATCHES.c.id).where(MATCHES.c.id.in_(match_ids))
        return await self._writer.run(lambda connection: set(connection.scalars(query)))

    async def with_short_id(self, community: str, short: str) -> str | None:
        ends_so = MATCHES.c.id.endswith(short, autoescape=True)
        return await self._writer.first(select(MATCHES.c.id).where(MATCHES.c.community == community, ends_so).limit(1))

    async def list_public(
        self, status: str | None, limit: int, offset: int, *, with_forfeits: bool = False
    ) -> list[MatchRow]:
        """`with_forfeits` counts them as completed."""
        wanted = _FINISHED if with_forfeits and status == Status.COMPLETED else MATCHES.c.status == status

        def read(connection: Connection) -> list[MatchRow]:
            among = _with_status(connection, wanted) if status else MATCHES
            query = select(among).where(among.c.public.is_(True)).order_by(among.c.created_at.desc(), among.c.id.desc())
            return [MatchRow(**row) for row in connection.execute(query.limit(limit).offset(offset)).mappings()]

        return await self._writer.run(read)


def live_matches(connection: Connection) -> FromClause:
    return _with_status(connection, _LIVE)


def _with_status(connection: Connection, condition: ColumnElement[bool]) -> FromClause:
    """If they are few they are fetched first. SQLite can't tell, and would walk all of history in search of them."""
    some = select(MATCHES.c.status).where(condition).limit(_FEW).subquery()
    few = connection.execute(select(func.count()).select_from(some)).scalar_one() < _FEW
    matches = MATCHES.select().where(condition)
    return (matches.limit(_FEW) if few else matches).subquery()  # one with a limit is not merged into its query


def _read_records(connection: Connection, match_ids: Sequence[str]) -> list[Record]:
    keys = read_keys(connection, match_ids)
    records = {match_id: Record([], tuple(keys[match_id])) for match_id in match_ids}
    for match_id, name, version, payload in connection.execute(_EVENTS_OF, {"ids": match_ids}).all():
        records[match_id].events.append(codec.decode(name, version, payload))
    return list(records.values())


def _with_excerpts(connection: Connection, match_ids: Sequence[str]) -> list[Record]:
    excerpts, records = read_excerpts(connection, match_ids), _read_records(connection, match_ids)
    return [Record(each.events, each.keys, excerpts[key]) for key, each in zip(match_ids, records, strict=True)]
