"""Writes a little now and then, so that even an idle host knows how its database is, and keeps its lock."""

import asyncio
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from hustings.bot.core.refusals import Refusal
from hustings.storage.connection.scrubbing import Scrubber
from hustings.storage.records.metadata import Metadata
from hustings.storage.writer import Writer

PROBE_SECONDS = 2.0
MENDING_SECONDS = 0.5
ROOM_BYTES = 128 * 1024  # a disk with less to spare would be full again at once
_NAME = "probe"


@asynccontextmanager
async def probing(writer: Writer, scrubber: Scrubber) -> AsyncIterator[None]:
    task = asyncio.create_task(_keep_probing(writer, scrubber))
    try:
        yield
    finally:
        task.cancel()
        await asyncio.wait([task])


async def _keep_probing(writer: Writer, scrubber: Scrubber) -> None:
    facts = Metadata(writer)
    while not writer.superseded.done():
        await asyncio.sleep(MENDING_SECONDS if writer.outages.ongoing else PROBE_SECONDS)
        with suppress(Refusal):  # the writer has noted it
            if writer.outages.ongoing:
                await writer.mend()
                await facts.put(_NAME, secrets.token_hex(ROOM_BYTES // 2))
                writer.outages.end()
            await facts.put(_NAME, secrets.token_hex(4))  # a value that is unchanged may not be written
            await scrubber.catch_up()
