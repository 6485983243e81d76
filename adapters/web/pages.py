"""The pages that need no room: the front page, one for each match, and one for what can't be shown."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request, Response

from hustings.adapters.web.bot_page import bot_routes
from hustings.adapters.web.event_page import event_routes
from hustings.adapters.web.listings import public_listings
from hustings.adapters.web.match_page import match_routes
from hustings.adapters.web.rendering import ROOM_HINT_COOKIE, page, static_routes, words_for
from hustings.adapters.web.standings_page import standings_routes
from hustings.bot.engine.policy import Address
from hustings.bot.engine.runtime.host import Host

PAGE_SIZE = 20


class _Pages(APIRouter):
    def __init__(self, language: str) -> None:
        super().__init__()
        self._language = language

    def error_page(self, request: Request, status: int) -> Response:
        missing = "no_match" if request.scope["path"].startswith("/watch/") else "no_page"
        cause = "fault" if status >= 500 else missing
        return page(request, "error.jinja", words_for(request, self._language), status=status, cause=cause)


def page_routes(host: Host, address: Address, *, local: bool) -> APIRouter:
    router = _Pages(host.policy.language)
    router.include_router(static_routes())
    router.include_router(match_routes(host))
    router.include_router(standings_routes(host))
    router.include_router(bot_routes(host))
    router.include_router(event_routes(host))

    @router.get("/")
    async def front_page(
        request: Request,
        status: Literal["waiting", "active", "completed"] | None = None,
        number: Annotated[int, Query(alias="page", ge=1, le=10**6)] = 1,
        lang: str | None = None,
    ) -> Response:
        words = words_for(request, host.policy.language)
        rows = await host.store.log.list_public(status, PAGE_SIZE + 1, (number - 1) * PAGE_SIZE, with_forfeits=True)
        listings = await public_listings(host, (row.id for row in rows[:PAGE_SIZE]), words)
        return page(
            request,
            "front.jinja",
            words,
            matches=list(listings.values()),
            more=len(rows) > PAGE_SIZE,
            query={"status": status, "page": number, "lang": lang and words.language},
            url=address.url,
            has_arena=host.policy.arena,
            has_room=local or ROOM_HINT_COOKIE in request.cookies,
        )

    return router
