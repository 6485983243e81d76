"""The communities that the operator has switched on."""

from sqlalchemy import Connection

from hustings.storage.tables import ClaimRow, table_of
from hustings.storage.writer import Writer

CLAIMS = table_of(ClaimRow)


class Claims:
    def __init__(self, writer: Writer) -> None:
        self._writer = writer

    async def exists(self, community: str) -> bool:
        return await self._writer.run(lambda connection: _exists(connection, community))

    async def add(self, claim: ClaimRow) -> None:
        def write(connection: Connection) -> None:
            if not _exists(connection, claim.community):
                connection.execute(CLAIMS.insert(), claim.model_dump())

        await self._writer.run(write)


def _exists(connection: Connection, community: str) -> bool:
    return connection.execute(CLAIMS.select().where(CLAIMS.c.community == community)).first() is not None
