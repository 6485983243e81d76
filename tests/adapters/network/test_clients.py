"""Every kind of client keeps the same rules, against a real proxy and a real TLS server on loopback."""

import asyncio
import os
import socket
import ssl
import sys
from contextlib import asynccontextmanager
from pathlib import Path

import aiohttp
import certifi
import httpx2
import pytest
import truststore
from aiohttp import web
from telegram.error import NetworkError

from hustings.adapters.network import aiohttp_clients, certificates, httpx2_clients, routing
from hustings.adapters.network.failures import diagnose
from hustings.adapters.network.httpx2_clients import async_client, blocking_client
from hustings.adapters.network.httpx_clients import telegram_client
from hustings.bot.locales import Words
from tests.support.proxy import FAR, ForwardProxy, certified, far


async def by_sdk(url):
    async with async_client() as client:
        return (await client.get(url)).text


async def by_hub(url):
    with blocking_client(lambda request: None) as client:
        return (await asyncio.to_thread(client.get, url)).text


async def by_telegram(url):
    async with telegram_client(None, 5, 5) as client:
        return (await client.do_request(url, "GET"))[1].decode()


async def by_aiohttp(url):
    async with aiohttp_clients.session() as session, session.get(url) as response:
        return await response.text()


async def by_websocket(url):
    async with aiohttp_clients.session() as session, session.ws_connect(url.replace("http", "ws", 1)) as line:
        return await line.receive_str()


@pytest.fixture(params=[by_sdk, by_hub, by_telegram, by_aiohttp, by_websocket])
def get(request):
    return request.param


@asynccontextmanager
async def greeting(tls=None):
    async def greet(request):
        if not (line := web.WebSocketResponse()).can_prepare(request):
            return web.Response(text="hello")
        await line.prepare(request)
        await line.send_str("hello")
        await line.close()
        return line

    runner = web.ServerRunner(web.Server(greet), shutdown_timeout=0.1)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0, ssl_context=tls).start()
    try:
        yield f"{'https' if tls else 'http'}://127.0.0.1:{runner.addresses[0][1]}"
    finally:
        await runner.cleanup()


@pytest.fixture(scope="module")
def authority(tmp_path_factory):
    return certified(tmp_path_factory.mktemp("roots"), FAR, "127.0.0.1")


@pytest.fixture
async def secure(authority):
    os.environ["SSL_CERT_FILE"] = authority[1]
    async with greeting(authority[0]) as url:
        yield url


async def failure_of(get, url):
    """Each caller catches its own library's errors, and no others."""
    with pytest.raises((httpx2.TransportError, NetworkError, aiohttp.ClientError)) as raised:
        await get(url)
    return diagnose(raised.value, url)


@pytest.mark.parametrize("scheme", ["http", "https", "socks"])
async def test_through_a_proxy_with_a_password(get, secure, authority, scheme):
    tls = authority[0] if scheme == "https" else None
    async with ForwardProxy(("ann", "p@ss")).running(tls) as proxy, greeting() as plain:
        os.environ.update(ALL_PROXY=f"{scheme}://ann:p%40ss@{proxy.address}/", NO_PROXY="localhost,fd12:3456::/48")
        assert [await get(far(secure)), await get(far(plain)), await get(plain), await get(secure)] == ["hello"] * 4
    assert proxy.asked == [(scheme.replace("https", "http"), FAR)] * 2


@pytest.mark.parametrize("scheme", ["http", "socks5"])
@pytest.mark.parametrize("fault", ["down", "password", "no way on"])
async def test_a_failure_through_a_proxy_names_it(get, scheme, fault):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        nowhere = f"127.0.0.1:{closed.getsockname()[1]}"
        async with ForwardProxy(("ann", "other" if fault == "password" else "secret")).running() as proxy:
            address = nowhere if fault == "down" else proxy.address
            os.environ["https_proxy"] = f"{scheme}://ann:secret@{address}"
            failure = await failure_of(get, far(f"https://{nowhere}"))
    assert (failure.kind, failure.lasting, "secret" in repr(failure)) == ("proxy", False, False)
    assert f"the proxy {scheme}://{address}, from https_proxy" in failure.advice("It")


@pytest.mark.parametrize("answer", [b"", b"HTTP/1.1 400 Bad Request\r\n\r\n", None])
async def test_a_socks_proxy_that_is_something_else(get, answer, monkeypatch):
    async def serve(reader, writer):
        await reader.read(1 if answer is not None else -1)
        writer.write(answer or b"")
        writer.close()

    if answer is None:
        monkeypatch.setattr(httpx2_clients, "SILENCE_SECONDS", 0.05)
        monkeypatch.setattr(routing, "HANDSHAKE_SECONDS", 0.05)
        monkeypatch.setattr(aiohttp_clients, "HANDSHAKE_SECONDS", 0.05)
    async with await asyncio.start_server(serve, "127.0.0.1", 0) as server:
        os.environ["ALL_PROXY"] = f"socks5://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        assert (await failure_of(get, f"https://{FAR}")).kind == "proxy"


async def test_an_unusable_proxy_fails_only_the_calls_that_need_it(get, secure):
    os.environ["ALL_PROXY"] = "ftp://ann:secret@proxy.test"
    assert await get(secure) == "hello"
    failure = await failure_of(get, far(secure))
    assert (failure.kind, failure.setting, failure.lasting) == ("unusable_proxy", "ALL_PROXY", True)
    assert "secret" not in repr(failure)


@pytest.mark.parametrize("scheme", [None, "http", "socks5"])
async def test_an_unknown_root_is_a_certificate_fault(get, secure, proxy, scheme):
    del os.environ["SSL_CERT_FILE"]
    os.environ["ALL_PROXY"] = f"{scheme}://{proxy.address}"
    failure = await failure_of(get, far(secure) if scheme else secure)
    assert (failure.kind, proxy.address in failure.what(Words("zh"))) == ("certificate", bool(scheme))
    assert ("SSL_CERT_FILE" in failure.advice("It"), "_PROXY" in failure.advice("It")) == (True, False)


async def test_a_certificate_for_another_name_is_refused(get, secure, proxy):
    os.environ["ALL_PROXY"] = proxy.address
    assert (await failure_of(get, secure.replace("127.0.0.1", "other.test"))).kind == "certificate"


async def test_an_empty_store_falls_back_on_the_bundled_roots(get, secure, authority, monkeypatch, tmp_path):
    os.environ.update(SSL_CERT_FILE=str(tmp_path / "missing.pem"), SSL_CERT_DIR=str(tmp_path))
    assert ssl.create_default_context().cert_store_stats()["x509"] == 0
    monkeypatch.setattr(certifi, "where", lambda: authority[1])
    assert await get(secure) == "hello"


async def test_a_folder_of_roots(secure, authority, tmp_path):
    hashing = await asyncio.create_subprocess_exec(
        "openssl", "x509", "-noout", "-hash", "-in", authority[1], stdout=asyncio.subprocess.PIPE
    )
    name = (await hashing.communicate())[0].decode().strip()
    (tmp_path / f"{name}.0").write_bytes(Path(authority[1]).read_bytes())
    os.environ.update(SSL_CERT_FILE="", SSL_CERT_DIR=str(tmp_path))
    assert await by_sdk(secure) == "hello"


@pytest.mark.parametrize("platform", ["darwin", "win32"])
def test_macos_and_windows_are_asked_for_their_own_roots_once(monkeypatch, tmp_path, platform):
    os.environ["SSL_CERT_DIR"] = str(tmp_path)
    with monkeypatch.context() as patch:
        patch.setattr(ssl, "create_default_context", lambda: None)
        patch.setattr(sys, "platform", platform)
        context = certificates.tls_context()
    assert (type(context), context.verify_mode, context.check_hostname) == (truststore.SSLContext, 2, True)
    assert certificates.tls_context() is context
