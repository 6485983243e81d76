"""A match's page, its updates and its report, all behind the same check."""

import re
from typing import Annotated

from fastapi import APIRouter, HTTPException, Query, Request, Response
from sse_starlette import EventSourceResponse

from hustings.adapters.web.markup import to_html
from hustings.adapters.web.parts import Parts
from hustings.adapters.web.rendering import SECURITY_HEADERS, page
from hustings.adapters.web.scene import Scenes
from hustings.adapters.web.updates import GONE, updates
from hustings.bot.core.terms import short_id
from hustings.bot.core.visibility import Viewer
from hustings.bot.engine.runtime.host import Host
from hustings.bot.engine.runtime.live_match import LiveMatch
from hustings.bot.engine.viewing.access import page_path, until_withdrawn, viewer_with
from hustings.bot.engine.viewing.reports import report_of

_ID = re.compile("[a-z0-9-]{1,64}")


def match_routes(host: Host) -> APIRouter:
    router = APIRouter(prefix="/watch/{match_id}")
    scenes = Scenes(host)
    host.renderings.on_erasure.add(to_html.cache_clear)

    async def admit(match_id: str, token: str | None) -> tuple[LiveMatch, Viewer]:
        """A wrong token and an unknown id look alike."""
        live = await host.find(match_id) if _ID.fullmatch(match_id) else None
        if live is None or not (viewer := viewer_with(host, live.outside_view.terms, token)).may_read(
            live.outside_view.terms
        ):
            raise HTTPException(404)
        return live, viewer

    @router.get("")
    async def match_page(request: Request, match_id: str, token: str | None = None) -> Response:
        live, viewer = await admit(match_id, token)
        frame = await scenes.of(live, viewer).frame()
        parts, token = Parts(live.seen_by(viewer)), token if viewer.is_trusted else None
        return page(
            request,
            "match.jinja",
            parts.words,
            state=parts.state,
            narrator=parts.narrator,
            heading=parts.narrator.opening().heading,
            frame=frame,
            age=round(host.clock.now() - frame.drawn_at, 1),
            events=page_path(live.id, token, "/events"),
            report=page_path(live.id, token, "/report"),
        )

    @router.get("/events")
    async def events(
        match_id: str, token: str | None = None, after: Annotated[str, Query(pattern="^[0-9]{1,9}s?$")] = "0"
    ) -> Response:
        try:
            live, viewer = await admit(match_id, token)
        except HTTPException:
            return EventSourceResponse(iter([GONE]), headers=SECURITY_HEADERS)  # a script can't see a stream's status
        if not host.streams.has_room(live.id):
            return Response(status_code=429, headers=SECURITY_HEADERS | {"Retry-After": "10"})
        shown = updates(host, scenes.of(live, viewer), after)
        stream = until_withdrawn(host, live.outside_view.terms, token if viewer.is_trusted else None, shown)
        return EventSourceResponse(stream, headers=SECURITY_HEADERS, ping=0)

    @router.get("/report")
    async def download(match_id: str, token: str | None = None) -> Response:
        live, viewer = await admit(match_id, token)
        text = await report_of(host, live, viewer)
        named = {"Content-Disposition": f'attachment; filename="report-{short_id(live.id)}.md"'}
        return Response(text, headers=SECURITY_HEADERS | named, media_type="text/markdown")

    return router
