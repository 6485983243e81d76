"""The doctor on the port and the public URL."""

import socket
from contextlib import asynccontextmanager

import aiohttp
import pytest
from aiohttp import web

from tests.support.process import serving
from tests.support.server import on_loopback


@pytest.fixture
def port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return str(probe.getsockname()[1])


@asynccontextmanager
async def site(handler):
    app = web.Application()
    app.router.add_get("/{rest:.*}", handler)
    async with on_loopback(app) as url:
        yield url


def proxy_to(port):
    async def forward(request):
        async with aiohttp.request("GET", f"http://127.0.0.1:{port}{request.path_qs}") as answer:
            return web.Response(status=answer.status, body=await answer.read(), headers=answer.headers)

    return site(forward)


async def test_with_no_host_running_the_doctor_answers_for_it(doctor, port, monkeypatch):
    async with proxy_to(port) as url:
        printed = await doctor("--port", port, HUSTINGS_PUBLIC_URL=url)
        assert "Free" in printed.said("ok", "Port")
        assert "only from this machine" in printed.said("warning", "Public URL")
        assert "HUSTINGS_API_TOKEN" in printed.said("warning", "API token")

        monkeypatch.setattr("hustings.bot.doctor.network._is_this_machine", lambda url: False)
        printed = await doctor("--port", port, HUSTINGS_PUBLIC_URL=url, HUSTINGS_API_TOKEN="dummy")
        assert f"{url} reaches this host." in printed.said("ok", "Public URL")
        assert "API token" not in printed.out
        assert "wrong path" in (await doctor("--port", port, HUSTINGS_PUBLIC_URL=f"{url}/api")).out


async def test_beside_a_running_host(doctor, port, closed_url):
    async with serving(TELEGRAM_TOKEN="1:dummy", TELEGRAM_API_URL=closed_url) as host, proxy_to(host.port) as url:
        await host.printed("/claim")
        printed = await doctor("--port", host.port, HUSTINGS_PUBLIC_URL=url)
        assert printed.code == 0
        assert "in use by a running Hustings" in printed.said("ok", "Database")
        assert "Hustings is running" in printed.said("ok", "Port")
        assert "not connected to Telegram" in printed.said("warning", "Port")
        assert "reaches this host" in printed.out

        other = await doctor("--port", port, HUSTINGS_PUBLIC_URL=url)
        assert "reaches another Hustings" in other.said("failed", "Public URL")


async def test_a_url_that_leads_elsewhere(doctor, closed_url):
    async def answer(request):
        if request.path.startswith("/old"):
            raise web.HTTPFound("https://example.org/healthz")
        return web.json_response({"status": "ok", "adapters": {}})

    async with site(answer) as url:
        for public, words in [
            (url, "HTTP 200, and not from this host"),
            (f"{url}/old", "redirects to https://example.org\n"),
            (url.replace("http", "https"), "no valid certificate"),
            (closed_url.replace("//", "//ann:x@"), f"{closed_url} can't be reached"),
        ]:
            assert words in (await doctor(HUSTINGS_PUBLIC_URL=public)).said("failed", "Public URL")
        printed = await doctor(HUSTINGS_PORT=url.rpartition(":")[2], HUSTINGS_PUBLIC_URL=url)
    assert "Another program" in printed.said("failed", "Port")
    assert "until the port" in printed.said("off", "Public URL")


async def test_silence(doctor, silent_port, monkeypatch):
    monkeypatch.setattr("hustings.bot.doctor.network.LOCAL_SECONDS", 0.1)
    assert "Another program" in (await doctor(HUSTINGS_PORT=str(silent_port))).said("failed", "Port")
    monkeypatch.setattr("hustings.bot.doctor.check.SECONDS", 0.3)
    printed = await doctor(HUSTINGS_PUBLIC_URL=f"http://127.0.0.1:{silent_port}")
    assert "no answer in 0.3 s" in printed.said("failed", "Public URL")


async def test_an_address_that_is_not_ours(doctor):
    printed = await doctor("--host", "192.0.2.1")  # reserved for examples, and only ever bound
    assert "not an address of this machine" in printed.said("failed", "Port")
    assert "Set HUSTINGS_PUBLIC_URL" in printed.said("warning", "Public URL")
