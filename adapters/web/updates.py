"""Keeps a page up to date by server-sent events. Each update is whole, and its id says where to go on from."""

import asyncio
import json
from collections.abc import AsyncGenerator

from markupsafe import Markup
from sse_starlette import ServerSentEvent

from hustings.adapters.web.scene import BEAT_SECONDS, Frame, Scene
from hustings.bot.core.outcomes import Status
from hustings.bot.engine.runtime.host import Host
from hustings.bot.engine.viewing.streams import KEEPALIVE_SECONDS

GONE = ServerSentEvent("", event="gone", sep="\n")
_DONE = ServerSentEvent("", event="done", sep="\n")
_STILL_HERE = ServerSentEvent("", event="alive", sep="\n")  # not a comment, which a script can't see
_ERASING_SECONDS = 1


async def updates(host: Host, scene: Scene, cursor: str) -> AsyncGenerator[ServerSentEvent, None]:
    live = scene.live
    sent: dict[str, Markup] = {}
    with host.streams.counting(live.id):
        while not host.closing:
            changed = live.changed.next()
            # A frame may be a beat old, so a change is looked for once more before the wait.
            for _ in range(2):
                frame = await scene.frame()
                if frame.cursor != cursor or frame.parts != sent:
                    yield _update(frame, cursor, sent, host.clock.now())
                    cursor, sent = frame.cursor, frame.parts
                if frame.ended:
                    if live.outside_view.status is Status.STOPPED:  # as it is just before it is erased
                        await asyncio.sleep(_ERASING_SECONDS)
                    yield _DONE if host.closing or await host.find(live.id) else GONE
                    return
                await asyncio.sleep(BEAT_SECONDS)
            try:
                async with asyncio.timeout(KEEPALIVE_SECONDS):
                    await changed.wait()
            except TimeoutError:
                yield _STILL_HERE


def _update(frame: Frame, cursor: str, sent: dict[str, Markup], now: float) -> ServerSentEvent:
    update = {
        "entries": frame.entries_after(cursor),
        "parts": {name: html for name, html in frame.parts.items() if sent.get(name) != html},
        "age": now - frame.drawn_at,
    }
    data = json.dumps(update, ensure_ascii=False).encode(errors="replace").decode()  # without lone surrogates
    return ServerSentEvent(data, id=frame.cursor, sep="\n")
