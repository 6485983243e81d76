"""The routes by which anyone with the right reads debates."""

from collections.abc import Mapping
from typing import Annotated

from fastapi import APIRouter, Header, Query, Request, Response

from hustings.adapters.http.health import health_of
from hustings.adapters.http.protocol import schemas, views
from hustings.adapters.http.protocol.credentials import documented_headers, reader
from hustings.adapters.http.protocol.schemas import reply
from hustings.adapters.http.protocol.stream import open_stream
from hustings.bot.core.outcomes import Status
from hustings.bot.engine.players.lobby import Lobby
from hustings.bot.engine.runtime.host import Host
from hustings.bot.engine.viewing.access import viewer_with

PAGE_SIZE = 50
MAX_PAGE_SIZE = 200


def reading_routes(host: Host, lobby: Lobby, adapters: Mapping[str, str]) -> APIRouter:
    router = APIRouter()
    seat_headers = documented_headers(required=False)

    @router.get("/api/debates", response_model=list[schemas.Debate])
    async def debates(
        status: Status | None = None,
        limit: Annotated[int, Query(ge=1, le=MAX_PAGE_SIZE)] = PAGE_SIZE,
        offset: Annotated[int, Query(ge=0, le=10**9)] = 0,
    ) -> Response:
        """Debates with an `any-bot` seat, newest first. The `Link` header names any next page."""
        rows = await host.store.log.list_public(status, limit + 1, offset)
        following = f"?limit={limit}&offset={offset + limit}" + (f"&status={status}" if status else "")
        headers = {"Link": f'<{following}>; rel="next"'} if len(rows) > limit else None
        return reply([views.debate(row) for row in rows[:limit]], headers=headers)

    @router.get("/api/debate/{debate_id}", response_model=schemas.Record, openapi_extra=seat_headers)
    async def record(request: Request, debate_id: str, token: str | None = None) -> Response:
        """One debate, whole. A chat's private debate needs a seat's headers or its watch token."""
        live = await reader(host, lobby, request, debate_id, token)
        return reply(views.record(host, live, viewer_with(host, live.outside_view.terms, token)))

    @router.get(
        "/api/debate/{debate_id}/events",
        response_class=Response,
        responses={200: {"content": {"text/event-stream": {}}}, 204: {"description": "Nothing more will come."}},
        openapi_extra=seat_headers,
    )
    async def events(
        request: Request, debate_id: str, token: str | None = None, last_event_id: Annotated[int, Header(ge=0)] = 0
    ) -> Response:
        """Server-sent events, from the start or from `Last-Event-ID`, to the end of the debate."""
        live = await reader(host, lobby, request, debate_id, token)
        return open_stream(host, live, last_event_id, token)

    @router.get(
        "/healthz",
        response_model=schemas.Health,
        responses={503: {"model": schemas.Health, "description": "The host can't store, or is a standby."}},
    )
    async def health() -> Response:
        """Whether the database takes writes, and the state of each chat adapter."""
        found = health_of(host, adapters)
        return reply(found, 503 if found.status == "unavailable" else 200, {"Cache-Control": "no-store"})

    return router
