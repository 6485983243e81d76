"""Takes polls and speeches straight to their handlers. The framework's layers would cost more than the answer."""

import re
from collections.abc import Awaitable, Callable

from fastapi import APIRouter, Request, Response
from fastapi.routing import APIRoute
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Receive, Scope, Send

from hustings.adapters.http.errors import ProtocolError
from hustings.bot.core.refusals import Refusal

_PATH = re.compile("/api/debate/([^/]+)/(poll|speech)")


class Shortcut:
    """The handlers stay in the router too, which describes them and refuses other methods."""

    def __init__(
        self, app: ASGIApp, playing: APIRouter, answer_failure: Callable[[Request, Exception], Awaitable[Response]]
    ) -> None:
        self._app = app
        self._answer_failure = answer_failure
        routes = (route for route in playing.routes if isinstance(route, APIRoute))
        self._routes = {(method, route.name): route for route in routes for method in route.methods or ()}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        found = _PATH.fullmatch(scope["path"])
        if found is None or (route := self._routes.get((scope.get("method", ""), found[2]))) is None:
            await self._app(scope, receive, send)
            return
        scope.update(route=route, path_params={"debate_id": found[1]})
        request = Request(scope, receive)
        query = {"wait": request.query_params.get("wait", "")} if found[2] == "poll" and scope["query_string"] else {}
        try:
            response = await route.endpoint(request, found[1], **query)
        except (ProtocolError, Refusal, ClientDisconnect) as failure:
            response = await self._answer_failure(request, failure)
        await response(scope, receive, send)
