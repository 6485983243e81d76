"""Checks the port, and that the public URL leads to it."""

import asyncio
import errno
import secrets
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from http import HTTPStatus
from urllib.parse import urlsplit

import aiohttp
from aiohttp import web

from hustings.adapters.http.access import HttpSetup, is_loopback
from hustings.adapters.http.server.runner import INSTANCE_HEADER, listen
from hustings.adapters.network import aiohttp_clients
from hustings.adapters.network.failures import Failure, diagnose, diagnose_silence
from hustings.bot.app.config.settings import Settings
from hustings.bot.core.refusals import SetupError
from hustings.bot.doctor.check import Check, known
from hustings.bot.engine.health_check import Finding, failed, off, ok, warning
from hustings.bot.locales import Words

LOCAL_SECONDS = 6  # a host that has just started is busy with imports


@dataclass(frozen=True, slots=True)
class _Answer:
    status: int
    instance: str | None
    location: str | None
    health: str | None
    adapters: dict[str, str]


def network_checks(settings: Settings) -> Iterator[Check]:
    setup, port = settings.http, asyncio.Lock()  # or one check would find the other on the port
    yield Check("port", partial(_check_port, setup, port))
    if setup.public_url:
        silent = failed("url_silent", url=setup.public_url, local=_own_url(setup))
        silent = _naming_any_proxy(diagnose_silence(setup.public_url), setup.public_url, silent)
        yield Check("public_url", partial(_check_public_url, setup, setup.public_url, port), silent)
    elif is_loopback(setup.host):
        yield known("public_url", off("url_unset"))
    else:
        yield known("public_url", warning("url_wanted", host=setup.host, url=setup.address.url))
    if not setup.is_local and not setup.api_token:
        yield known("api_token", warning("no_api_token"))


async def _check_port(setup: HttpSetup, port: asyncio.Lock) -> AsyncIterator[Finding]:
    try:
        async with port:
            listen(setup).close()
    except SetupError as error:
        if not _is_taken(error):
            key = "port_refused" if isinstance(error.__context__, PermissionError) else "no_address"
            yield failed(key, host=setup.host, port=setup.port)
        elif running := await _running_host(setup):
            yield ok("port_ours", url=setup.local_url)
            if running.health == "unavailable":
                yield failed("host_not_storing")
            for name, state in running.adapters.items():
                if state != "ok":
                    yield warning("host_stalled" if state == "stalled" else "host_not_connected", platform=name.title())
        else:
            yield failed("port_taken", port=setup.port)
    else:
        yield ok("port_free", url=setup.local_url)


def _is_taken(error: SetupError) -> bool:
    return isinstance(error.__context__, OSError) and error.__context__.errno == errno.EADDRINUSE


async def _check_public_url(setup: HttpSetup, url: str, port: asyncio.Lock) -> AsyncIterator[Finding]:
    where = {"url": url, "local": _own_url(setup)}
    try:
        async with port, _on_the_port(setup) as instance:
            answer = await _health(url) if instance else None
    except (aiohttp.ClientError, OSError, UnicodeError) as error:
        key = "url_certificate" if isinstance(error, aiohttp.ClientSSLError) else "url_unreachable"
        yield _naming_any_proxy(diagnose(error, url), url, failed(key, cause=error, **where))
        return
    if answer is None:
        yield off("url_unchecked")
    elif answer.instance == instance and (answer.health or answer.status in (200, 429)):
        yield warning("url_private", **where) if _is_this_machine(url) else ok("url_reaches", **where)
    elif answer.instance == instance:
        yield failed("url_wrong_path", **where)
    elif answer.instance:
        yield failed("url_other_host", **where)
    elif answer.location:
        yield failed("url_redirects", target=answer.location.partition("/healthz")[0], **where)
    else:
        elsewhere = failed("url_elsewhere", status=answer.status, **where)
        may_be_a_proxy = answer.status == HTTPStatus.PROXY_AUTHENTICATION_REQUIRED or answer.status >= 500
        yield _naming_any_proxy(diagnose(f"HTTP {answer.status}", url), url, elsewhere) if may_be_a_proxy else elsewhere


def _naming_any_proxy(failure: Failure, url: str, usual: Finding) -> Finding:
    """Through a proxy, the fault may be the proxy's or still the tunnel's, so both cures are given."""
    if not failure.setting:
        return usual

    def cure(words: Words) -> str:
        return f"{words(f'cure.{usual.key}', **usual.values)} {failure.cure(words)}"

    return failed("route", service=url, what=failure.what, cure=cure)


@asynccontextmanager
async def _on_the_port(setup: HttpSetup) -> AsyncIterator[str | None]:
    """Gives the mark that answers from our port carry: a running host's, or else that of a listener of our own."""
    try:
        listener = listen(setup)
    except SetupError as error:
        running = await _running_host(setup) if _is_taken(error) else None
        yield running.instance if running else None
        return
    instance = secrets.token_hex(8)

    async def answer(request: web.BaseRequest) -> web.Response:
        # A bot that is waiting for the host to come back must be told to try again.
        return web.Response(status=200 if request.path == "/healthz" else 503, headers={INSTANCE_HEADER: instance})

    runner = web.ServerRunner(web.Server(answer, access_log=None), shutdown_timeout=0.1)
    with listener:
        await runner.setup()
        try:
            await web.SockSite(runner, listener).start()
            yield instance
        finally:
            await runner.cleanup()


async def _running_host(setup: HttpSetup) -> _Answer | None:
    with suppress(aiohttp.ClientError, OSError):
        async with asyncio.timeout(LOCAL_SECONDS):
            answer = await _health(_own_url(setup), direct=True)
            return answer if answer.instance else None
    return None


async def _health(url: str, *, direct: bool = False) -> _Answer:
    fresh = {"check": secrets.token_hex(8)}  # so that no cache can answer
    async with (
        aiohttp_clients.session(direct=direct) as session,
        session.get(f"{url}/healthz", params=fresh, allow_redirects=False) as response,
    ):
        instance = response.headers.get(INSTANCE_HEADER)
        has_health = instance and response.content_type == "application/json"
        body = await response.json() if has_health else {}
        location = response.headers.get("Location")
        return _Answer(response.status, instance, location, body.get("status"), body.get("adapters", {}))


def _own_url(setup: HttpSetup) -> str:
    return replace(setup, host={"0.0.0.0": "127.0.0.1", "::": "::1"}.get(setup.host, setup.host)).local_url


def _is_this_machine(url: str) -> bool:
    return is_loopback(urlsplit(url).hostname or "")
