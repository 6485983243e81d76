"""The event log, and the summary row that each commit keeps in step with it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, bindparam, select

from hustings.bot.core.events import Event
from hustings.bot.core.outcomes import Status
from hustings.bot.core.state import Match
from hustings.storage import codec
from hustings.storage.inbox import mark_handled
from hustings.storage.keys import KEYS, Key, Purpose, read_keys, replace_keys
from hustings.storage.tables import CursorRow, EventRow, MatchRow, table_of
from hustings.storage.writer import Writer

MATCHES = table_of(MatchRow)
EVENTS = table_of(EventRow)
_LIVE = MATCHES.c.status.in_([Status.WAITING, Status.ACTIVE])
_INSERT_EVENTS = EVENTS.insert()
_UPDATE_SUMMARY = MATCHES.update().where(MATCHES.c.id == bindparam("match_id"))


@dataclass(frozen=True, slots=True)
class Record:
    events: list[Event]
    keys: tuple[Key, ...]


class Log:
    def __init__(self, writer: Writer) -> None:
        self._writer = writer

    async def append(
        self,
        state: Match,
        first_seq: int,
        events: Sequence[Event],
        keys: Sequence[Key] | None = None,
        update: str | None = None,
    ) -> None:
        """Commit events, the state that they lead to and any new set of keys: all or nothing.

        The chat `update` that asked for them counts as handled in the same commit, so it can't act twice.
        """
        rows = [
            {"match_id": state.id, "seq": seq, "type": name, "version": codec.VERSION, "payload": payload}
            for seq, (name, payload) in enumerate(map(codec.encode, events), first_seq)
        ]

        def write(connection: Connection) -> None:
            if first_seq == 1:
                _insert_match(connection, state)
            else:
                connection.execute(_UPDATE_SUMMARY, {"match_id": state.id, **_progress(state)})
            if rows:
                connection.execute(_INSERT_EVENTS, rows)
            if keys is not None:
                replace_keys(connection, state.id, keys)
            if update:
                mark_handled(connection, update)

        await self._writer.run(write)

    async def erase(self, match_id: str, update: str | None = None) -> None:
        """All that belongs to the match goes with its row. The `update` that asks may itself quote the topic."""

        def write(connection: Connection) -> None:
            connection.execute(MATCHES.delete().where(MATCHES.c.id == match_id))
            if update:
                mark_handled(connection, update)

        await self._writer.run(write)

    async def scrub(self) -> None:
        """Empty the write-ahead log, which keeps old pages, and have all that is deleted from now on overwritten."""

        def checkpoint(connection: Connection) -> None:
            connection.exec_driver_sql("PRAGMA secure_delete=ON").close()
            # This is refused after another job in the same commit, and the writer then runs it alone.
            connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").close()

        await self._writer.run(checkpoint)

    async def load(self, match_id: str) -> Record | None:
        record = await self._writer.run(lambda connection: _read_record(connection, match_id))
        return record if record.events else None

    async def load_live(self) -> list[Record]:
        def read(connection: Connection) -> list[Record]:
            ids = connection.scalars(select(MATCHES.c.id).where(_LIVE).order_by(MATCHES.c.created_at)).all()
            return [_read_record(connection, match_id) for match_id in ids]

        return await self._writer.run(read)

    async def invited_to(self, digest: str) -> str | None:
        query = select(KEYS.c.match_id).where(KEYS.c.digest == digest, KEYS.c.purpose == Purpose.INVITE)
        return await self._writer.first(query)

    async def latest_in(self, community: str, chat: str) -> str | None:
        """The newest live match of a chat or, if none is live, its newest."""
        query = select(MATCHES.c.id).where(MATCHES.c.community == community, MATCHES.c.chat == chat)
        query = query.order_by(MATCHES.c.created_at.desc()).limit(1)
        return await self._writer.first(query.where(_LIVE)) or await self._writer.first(query)

    async def list_public(self, status: str | None, limit: int, offset: int) -> list[MatchRow]:
        query = MATCHES.select().where(MATCHES.c.public.is_(True))
        if status:
            query = query.where(MATCHES.c.status == status)
        query = query.order_by(MATCHES.c.created_at.desc(), MATCHES.c.id).limit(limit).offset(offset)
        return await self._writer.run(
            lambda connection: [MatchRow(**row) for row in connection.execute(query).mappings()]
        )


def summarise(state: Match) -> MatchRow:
    terms, origin = state.terms, state.terms.origin
    return MatchRow(
        id=terms.id,
        kind=terms.kind,
        topic=terms.topic,
        public=terms.public,
        community=origin.community if origin else None,
        chat=origin.chat if origin else None,
        rounds=terms.rounds,
        created_at=state.created_at,
        **_progress(state),
    )


def _progress(state: Match) -> dict[str, Any]:
    winner = state.verdict.winner.value if state.verdict else None
    return {"round": state.round, "status": state.status.value, "winner": winner, "updated_at": state.updated_at}


def _insert_match(connection: Connection, state: Match) -> None:
    connection.execute(MATCHES.insert(), summarise(state).model_dump())
    if origin := state.terms.origin:  # in this commit, so that no match is ever hidden from its chat
        cursor = CursorRow(match_id=state.id, platform=origin.platform, place=None, seq=0, done=False)
        connection.execute(table_of(CursorRow).insert(), cursor.model_dump())


def _read_record(connection: Connection, match_id: str) -> Record:
    rows = connection.execute(EVENTS.select().where(EVENTS.c.match_id == match_id).order_by(EVENTS.c.seq))
    events = [codec.decode(row.type, row.version, row.payload) for row in rows]
    return Record(events, read_keys(connection, match_id))
