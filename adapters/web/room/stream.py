"""One place as server-sent events. Each connection begins with the newest messages whole, so none is missed."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import suppress

from pydantic_core import to_json

from hustings.adapters.web.room.timeline import Reader
from hustings.adapters.web.room.views import View

LOOK_SECONDS = 0.5  # for what wakes nobody: a download, and matches in other threads
KEEPALIVE_SECONDS = 15
STREAMS_PER_MEMBER = 4  # a browser has six connections to a host, and needs some for posting


async def follow(view: View, count: int) -> AsyncIterator[bytes]:
    room, reader = view.room, Reader(view.member_id, view.place)
    readers = room.timeline.readers
    readers.append(reader)
    try:
        standing, keepalive_at = None, 0.0
        while not room.host.closing:
            reader.woken.clear()
            if not room.people.is_present(view.member_id):
                yield _event("revoked", {})
                return
            # The oldest gives way, since it may be a connection that died unnoticed.
            if reader not in [each for each in readers if each.member_id == view.member_id][-STREAMS_PER_MEMBER:]:
                yield _event("displaced", {})
                return
            afresh, unsent = reader.afresh, reader.unsent
            reader.afresh, reader.unsent = False, {}
            if afresh:
                yield _event("page", await view.page(None, count))
            elif unsent:
                yield _event("messages", view.messages(list(unsent.values())))
            if removed := reader.removed:
                reader.removed = []
                yield _event("removed", removed)
            if (latest := view.standing()) != standing:
                yield _event("standing", standing := latest)
            if time.monotonic() >= keepalive_at:
                keepalive_at = time.monotonic() + KEEPALIVE_SECONDS
                yield _event("alive", {})  # not a comment, which a script can't see
            with suppress(TimeoutError):
                async with asyncio.timeout(LOOK_SECONDS):
                    await reader.woken.wait()
    finally:
        readers.remove(reader)


def _event(name: str, data: object) -> bytes:
    return b"event: %b\ndata: %b\n\n" % (name.encode(), to_json(data))
