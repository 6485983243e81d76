"""The open database, as one object."""

from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

from hustings.storage.claims import Claims
from hustings.storage.communities import Communities
from hustings.storage.cursors import Cursors
from hustings.storage.database import connect
from hustings.storage.facts import Facts
from hustings.storage.inbox import Inbox
from hustings.storage.ledger import Ledger
from hustings.storage.log import Log
from hustings.storage.results import Results
from hustings.storage.room import RoomMembers, RoomMessages
from hustings.storage.writer import Writer


@dataclass(frozen=True, slots=True)
class Store:
    log: Log
    ledger: Ledger
    cursors: Cursors
    claims: Claims
    communities: Communities
    facts: Facts
    inbox: Inbox
    room_members: RoomMembers
    room_messages: RoomMessages
    results: Results
    _writer: Writer

    @property
    def writable(self) -> bool:
        return self._writer.writable


@asynccontextmanager
async def open_store(path: Path | None) -> AsyncIterator[Store]:
    with connect(path) as connection:
        async with aclosing(Writer(connection)) as writer:
            yield Store(
                Log(writer),
                Ledger(writer),
                Cursors(writer),
                Claims(writer),
                Communities(writer),
                Facts(writer),
                Inbox(writer),
                RoomMembers(writer),
                RoomMessages(writer),
                Results(writer),
                writer,
            )
