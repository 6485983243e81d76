"""Updates from a chat platform, stored before they are confirmed and handled exactly once."""

from collections.abc import Mapping

from sqlalchemy import Connection, select

from hustings.storage.connection.scrubbing import Scrubber
from hustings.storage.tables import UpdateRow, table_of
from hustings.storage.writer import Writer

UPDATES = table_of(UpdateRow)
REMEMBERED_SECONDS = 2 * 24 * 3600  # twice as long as Telegram may deliver one again


class Inbox:
    def __init__(self, writer: Writer, scrubber: Scrubber) -> None:
        self._writer = writer
        self._scrubber = scrubber

    async def add(self, platform: str, payloads: Mapping[str, str], now: float) -> None:
        """By id. One that has been seen before is left out."""

        def write(connection: Connection) -> None:
            old = UPDATES.c.received_at < now - REMEMBERED_SECONDS
            connection.execute(UPDATES.delete().where(old, UPDATES.c.payload.is_(None)))
            seen = set(connection.scalars(select(UPDATES.c.id).where(UPDATES.c.id.in_(payloads))))
            rows = [
                {"id": update_id, "platform": platform, "received_at": now, "position": position, "payload": payload}
                for position, (update_id, payload) in enumerate(payloads.items())
                if update_id not in seen
            ]
            if rows:
                connection.execute(UPDATES.insert(), rows)

        await self._writer.run(write)

    async def waiting(self, platform: str) -> dict[str, str]:
        """The payloads yet to be handled, by id, oldest first."""
        query = UPDATES.select().where(UPDATES.c.platform == platform, UPDATES.c.payload.is_not(None))
        query = query.order_by(UPDATES.c.received_at, UPDATES.c.position)
        return await self._writer.run(lambda connection: {row.id: row.payload for row in connection.execute(query)})

    async def finish(self, update_id: str) -> None:
        await self._writer.run(lambda connection: mark_handled(connection, update_id))
        self._scrubber.owe()  # it may quote a match that has been erased

    async def withdraw(self, update_id: str) -> None:
        """Forget one that was not handled."""
        statement = UPDATES.delete().where(UPDATES.c.id == update_id, UPDATES.c.payload.is_not(None))
        await self._writer.run(lambda connection: connection.execute(statement))


def mark_handled(connection: Connection, update_id: str) -> None:
    connection.execute(UPDATES.update().where(UPDATES.c.id == update_id).values(payload=None))
