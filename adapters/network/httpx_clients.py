"""Clients for python-telegram-bot, which uses httpx."""

import httpx
from telegram.request import HTTPXRequest

from hustings.adapters.network.proxies import Proxy
from hustings.adapters.network.routing import Routes


class _Transport(httpx.AsyncBaseTransport):
    def __init__(self, own: Proxy | None) -> None:
        self._routes = Routes(httpx, httpx.AsyncHTTPTransport, own)

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        response: httpx.Response = await self._routes.send(request)
        return response

    async def aclose(self) -> None:
        for transport in self._routes.transports.values():
            await transport.aclose()


def telegram_client(own: Proxy | None, connect_seconds: float, answer_seconds: float) -> HTTPXRequest:
    return HTTPXRequest(
        connect_timeout=connect_seconds,
        pool_timeout=connect_seconds,
        read_timeout=answer_seconds,
        write_timeout=answer_seconds,
        httpx_kwargs={"transport": _Transport(own), "trust_env": False},
    )
