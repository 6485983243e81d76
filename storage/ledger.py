"""The tokens and cost of every model call."""

from dataclasses import dataclass
from decimal import Decimal

from hustings.storage.tables import CallRow, table_of
from hustings.storage.writer import Writer

CALLS = table_of(CallRow)
PICODOLLARS = 10**12


@dataclass(frozen=True, slots=True)
class Spend:
    calls: int
    tokens: int
    usd: Decimal  # of the calls whose cost is known
    unpriced_calls: int


class Ledger:
    def __init__(self, writer: Writer) -> None:
        self._writer = writer

    async def begin(self, call: CallRow) -> None:
        """Written before the request is sent, so that a call cut off by a crash is still on record."""
        values = call.model_dump()
        await self._writer.run(lambda connection: connection.execute(CALLS.insert(), values))

    async def finish(self, call: CallRow) -> None:
        statement = CALLS.update().where(CALLS.c.id == call.id).values(call.model_dump())
        await self._writer.run(lambda connection: connection.execute(statement))

    async def calls(self, match_id: str) -> list[CallRow]:
        query = CALLS.select().where(CALLS.c.match_id == match_id).order_by(CALLS.c.started_at)
        return await self._writer.run(
            lambda connection: [CallRow(**row) for row in connection.execute(query).mappings()]
        )

    async def spend(self, match_id: str) -> Spend:
        calls = await self.calls(match_id)
        return Spend(
            calls=len(calls),
            tokens=sum(c.input_tokens + c.output_tokens + c.cache_read_tokens + c.cache_write_tokens for c in calls),
            usd=Decimal(sum(call.picodollars or 0 for call in calls)) / PICODOLLARS,
            unpriced_calls=sum(call.picodollars is None for call in calls),
        )
