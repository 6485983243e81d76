"""Clients that use aiohttp, for HTTP and WebSocket alike: discord.py's, and our own."""

import asyncio
from base64 import b64encode
from collections.abc import Callable
from typing import Any

import aiohttp
import aiohttp_socks
import yarl
from aiohttp.connector import Connection
from aiohttp.tracing import Trace

from hustings.adapters.network.certificates import tls_context
from hustings.adapters.network.proxies import Proxy, UnusableProxy, proxy_for

HANDSHAKE_SECONDS = 20  # to the proxy, on to the service, and TLS
_SOCKS_ERRORS = (aiohttp_socks.ProxyError, aiohttp_socks.ProxyConnectionError, aiohttp_socks.ProxyTimeoutError)


class Connector(aiohttp.TCPConnector):
    """Chooses the proxy for each request, since discord.py makes its own session and Discord has several hosts."""

    def __init__(self, choose: Callable[[str], Proxy | None] = proxy_for) -> None:
        super().__init__(limit=0, ssl=tls_context())
        self._choose = choose
        self._by_socks: dict[Proxy, aiohttp.BaseConnector] = {}

    async def connect(
        self,
        req: aiohttp.ClientRequest,
        traces: list[Trace],
        timeout: aiohttp.ClientTimeout,  # noqa: ASYNC109
    ) -> Connection:
        try:
            proxy = self._choose(str(req.url))
        except UnusableProxy as error:
            raise aiohttp.ClientConnectionError(str(error)) from error
        if proxy is None:
            return await super().connect(req, traces, timeout)
        try:
            async with asyncio.timeout(HANDSHAKE_SECONDS):
                if proxy.scheme == "socks5":
                    return await self._socks(proxy).connect(req, traces, timeout)
                _address_to(proxy, req)
                return await super().connect(req, traces, timeout)
        except (*_SOCKS_ERRORS, EOFError) as error:  # which no caller knows as a network's errors
            raise aiohttp.ClientConnectionError(str(error)) from error
        except aiohttp.ClientHttpProxyError as error:
            refusal = f"{error.status} {error.message}"
        raise aiohttp.ClientConnectionError(refusal)  # unchained, because the original holds the password's header

    def _socks(self, proxy: Proxy) -> aiohttp.BaseConnector:
        if proxy not in self._by_socks:
            user, password = proxy.credentials or (None, None)
            self._by_socks[proxy] = aiohttp_socks.ProxyConnector(
                proxy.host, proxy.port, username=user, password=password, rdns=True, limit=0, ssl=tls_context()
            )
        return self._by_socks[proxy]

    async def close(self, **options: Any) -> None:
        for connector in self._by_socks.values():
            await connector.close()
        await super().close(**options)


def _address_to(proxy: Proxy, request: aiohttp.ClientRequest) -> None:
    headers = {}
    if proxy.credentials:
        headers["Proxy-Authorization"] = f"Basic {b64encode(':'.join(proxy.credentials).encode()).decode()}"
    request.update_proxy(yarl.URL(proxy.url), None, headers)
    if not request.is_ssl():  # there is no tunnel, so the proxy reads the request itself
        request.headers.update(headers)


def discord_connector(own: Proxy | None) -> Connector:
    return Connector(lambda url: proxy_for(url, own))


def session(*, direct: bool = False) -> aiohttp.ClientSession:
    """Not `trust_env`, which would also send the passwords in ~/.netrc."""
    return aiohttp.ClientSession(connector=Connector(lambda url: None if direct else proxy_for(url)))
