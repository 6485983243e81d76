"""The pages that need no room: the front page, and one for each match."""

from fastapi import APIRouter

from hustings.adapters.web.rendering import static_routes
from hustings.bot.engine.host import Host
from hustings.bot.engine.policy import Address


def page_routes(host: Host, address: Address, *, local: bool) -> APIRouter:
    router = APIRouter()
    router.include_router(static_routes())
    return router
