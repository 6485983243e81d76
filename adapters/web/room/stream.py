"""One place as server-sent events. Each connection begins with the newest messages whole, so none is missed."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress
from functools import partial

from pydantic_core import to_json
from sse_starlette import EventSourceResponse, ServerSentEvent

from hustings.adapters.web.rendering import SECURITY_HEADERS
from hustings.adapters.web.room.timeline import Reader
from hustings.adapters.web.room.views import View
from hustings.bot.engine.viewing.streams import KEEPALIVE_SECONDS

LOOK_SECONDS = 0.5  # for what wakes nobody: a download, and matches in other threads
STREAMS_PER_MEMBER = 4  # a browser has six connections to a host, and needs some for posting


def open_stream(view: View, count: int) -> EventSourceResponse:
    alive = partial(_event, "alive", {})  # not a comment, which a script can't see
    return EventSourceResponse(
        _follow(view, count), headers=SECURITY_HEADERS, ping=KEEPALIVE_SECONDS, ping_message_factory=alive
    )


async def _follow(view: View, count: int) -> AsyncIterator[ServerSentEvent]:
    room, reader = view.room, Reader(view.member_id, view.place)
    readers = room.timeline.readers
    readers.append(reader)
    try:
        standing = None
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
            with suppress(TimeoutError):
                async with asyncio.timeout(LOOK_SECONDS):
                    await reader.woken.wait()
    finally:
        readers.remove(reader)


def _event(name: str, data: object) -> ServerSentEvent:
    return ServerSentEvent(to_json(data).decode(), event=name, sep="\n")
