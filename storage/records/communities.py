"""What each community's admins have chosen, as JSON."""

from sqlalchemy import Connection

from hustings.storage.tables import CommunityRow, table_of
from hustings.storage.writer import Writer

COMMUNITIES = table_of(CommunityRow)


class Communities:
    def __init__(self, writer: Writer) -> None:
        self._writer = writer

    async def all(self) -> dict[str, str]:
        return await self._writer.run(
            lambda connection: {row.community: row.preferences for row in connection.execute(COMMUNITIES.select())}
        )

    async def put(self, community: str, preferences: str) -> None:
        def write(connection: Connection) -> None:
            connection.execute(COMMUNITIES.delete().where(COMMUNITIES.c.community == community))
            connection.execute(COMMUNITIES.insert(), {"community": community, "preferences": preferences})

        await self._writer.run(write)
