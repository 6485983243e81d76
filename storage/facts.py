"""What the host remembers about itself between runs."""

from sqlalchemy import Connection, select

from hustings.storage.tables import FactRow, table_of
from hustings.storage.writer import Writer

FACTS = table_of(FactRow)


class Facts:
    def __init__(self, writer: Writer) -> None:
        self._writer = writer

    async def get(self, name: str) -> str | None:
        query = select(FACTS.c.value).where(FACTS.c.name == name)
        return await self._writer.first(query)

    async def put(self, name: str, value: str) -> None:
        def write(connection: Connection) -> None:
            connection.execute(FACTS.delete().where(FACTS.c.name == name))
            connection.execute(FACTS.insert(), {"name": name, "value": value})

        await self._writer.run(write)
