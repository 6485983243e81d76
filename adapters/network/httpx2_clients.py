"""Clients for the libraries that use httpx2: the Anthropic and OpenAI SDKs, and the model hub's."""

from collections.abc import Callable

import httpx2
from socksio import SOCKSError

from hustings.adapters.network.routing import NOT_SOCKS, PROXY_WANTS_PASSWORD, WRONG_PASSWORD, Routes

SILENCE_SECONDS = 30


class _AsyncTransport(httpx2.AsyncBaseTransport):
    def __init__(self) -> None:
        self._routes = Routes(httpx2, httpx2.AsyncHTTPTransport)

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        response: httpx2.Response = await self._routes.send(request)
        return response

    async def aclose(self) -> None:
        for transport in self._routes.transports.values():
            await transport.aclose()


class _BlockingTransport(httpx2.BaseTransport):
    def __init__(self) -> None:
        self._routes = Routes(httpx2, httpx2.HTTPTransport)

    def handle_request(self, request: httpx2.Request) -> httpx2.Response:
        try:
            response = self._routes.to(request.url).handle_request(request)
        except SOCKSError:
            refusal = NOT_SOCKS
        else:
            if response.status_code != PROXY_WANTS_PASSWORD:
                return response
            response.close()
            refusal = WRONG_PASSWORD
        raise httpx2.ProxyError(refusal)

    def close(self) -> None:
        for transport in self._routes.transports.values():
            transport.close()


def async_client(timeout: httpx2.Timeout | None = None) -> httpx2.AsyncClient:
    """To give an SDK as `http_client`. Making it never fails: a bad proxy fails the first call that needs it."""
    return httpx2.AsyncClient(transport=_AsyncTransport(), timeout=timeout, follow_redirects=True, trust_env=False)


def blocking_client(before_each: Callable[[httpx2.Request], None]) -> httpx2.Client:
    hooks = {"request": [before_each]}
    return httpx2.Client(
        transport=_BlockingTransport(),
        timeout=SILENCE_SECONDS,
        follow_redirects=True,
        trust_env=False,
        event_hooks=hooks,
    )
