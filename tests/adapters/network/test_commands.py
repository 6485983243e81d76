"""The real commands, with proxy variables as desktops, VPNs and container tools set them."""

import os
import signal
import socket

import certifi
import pytest
from aiohttp import web

from hustings.adapters.network import certificates
from tests.support import discord_server, server, telegram_server
from tests.support.clock import until
from tests.support.discord_people import CHANNEL
from tests.support.process import HUSTINGS, run, serving
from tests.support.proxy import FAR, ForwardProxy, certified, far
from tests.support.stage import provider_settings

LOGIN = ("ann", "s3cret")
ODD_EXCEPTIONS = "localhost,127.0.0.1,fd12:3456::/48"
VARIABLES = {
    "GNOME": {"all_proxy": "socks://{}/", "no_proxy": "localhost,127.0.0.0/8,::1"},
    "a VPN": {"http_proxy": "http://{}", "https_proxy": "http://{}", "all_proxy": "socks5://{}"},
    "a container": {"HTTP_PROXY": "{}", "HTTPS_PROXY": "", "NO_PROXY": "*.internal, 10.0.0.0/8,fd12:3456::/48"},
    "their own settings": {"DISCORD_PROXY": "socks5://{}", "TELEGRAM_PROXY": "http://{}/", "ALL_PROXY": "ftp://x"},
}


@pytest.fixture
def nowhere():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{held.getsockname()[1]}"


def chats(discord, telegram, named=far):
    return {
        "DISCORD_TOKEN": discord_server.TOKEN,
        "DISCORD_API_URL": named(discord.api_url),
        "TELEGRAM_TOKEN": telegram_server.TOKEN,
        "TELEGRAM_API_URL": named(telegram.url),
        "HUSTINGS_ALLOWED_CHATS": "*",
    }


async def hold_a_debate(discord, telegram, provider, **environment):
    async with serving(**provider_settings(provider), **environment) as host:
        await until(lambda: discord.logins[2] or "adapter stopped" in host.err, 60)
        assert host.err == ""
        await host.printed("startgroup")
        await telegram.command("/help")
        await discord.command("debate", topic="Cats", rounds=1)
        await discord.card(CHANNEL, "Verdict", "wins")
        finished = await host.finish(signal.SIGTERM)
    assert (finished.code, [line for line in finished.err.splitlines() if " INFO " not in line]) == (0, [])


@pytest.mark.parametrize("setter", VARIABLES)
async def test_chats_go_through_the_proxy_and_a_model_on_loopback_does_not(discord, telegram, provider, setter):
    discord.gateway_url = far(discord.gateway_url)
    async with ForwardProxy(LOGIN).running() as proxy:
        variables = {name: value.format(f"ann:s3cret@{proxy.address}") for name, value in VARIABLES[setter].items()}
        await hold_a_debate(discord, telegram, provider, **chats(discord, telegram), **variables)
    assert {host for _, host in proxy.asked} == {FAR}


async def test_an_ipv6_range_among_the_exceptions_with_no_proxy(discord, telegram, provider):
    await hold_a_debate(discord, telegram, provider, **chats(discord, telegram, str), NO_PROXY=ODD_EXCEPTIONS)


async def test_serve_and_doctor_name_a_proxy_that_is_down(discord, telegram, nowhere):
    environment = chats(discord, telegram) | {"HTTP_PROXY": f"http://ann:s3cret@{nowhere}"}
    async with serving(**environment) as host:
        await until(lambda: "discord adapter" in host.err and "telegram adapter" in host.err, 60)
    doctor = await run(HUSTINGS, "doctor", "--port", "0", **environment, HUSTINGS_PUBLIC_URL=far(f"http://{nowhere}"))
    through = f"can't be reached: the call failed through the proxy http://{nowhere}, from HTTP_PROXY"
    for printed in (host.err, doctor.out):
        assert (f"Discord {through}" in printed, f"Telegram {through}" in printed) == (True, True), printed
        assert ("s3cret" in printed, "Traceback" in printed) == (False, False)
    assert doctor.out.count(through) == 3


async def test_a_proxy_that_fails_later_is_named(discord, telegram, stage, caplog):
    stage.discord, stage.telegram = discord, telegram
    discord.api_url, discord.gateway_url, telegram.url = map(far, (discord.api_url, discord.gateway_url, telegram.url))
    async with ForwardProxy(LOGIN).running() as proxy:
        os.environ["ALL_PROXY"] = f"socks5://ann:s3cret@{proxy.address}"
        await stage.restart()
        assert stage.supervisor.states == {"discord": "ok", "telegram": "ok"}
    through = f"can't be reached: the call failed through the proxy socks5://{proxy.address}, from ALL_PROXY"
    await until(lambda: f"Discord {through}" in caplog.text and f"Telegram {through}" in caplog.text)
    assert ("s3cret" in caplog.text, "Traceback" in caplog.text) == (False, False)


@pytest.fixture
def secured(monkeypatch, tmp_path):
    """Stand-ins made after this speak TLS, and the system has no roots. Gives the file with their root."""
    context, root = certified(tmp_path, "127.0.0.1")
    plain = web.TCPSite
    monkeypatch.setattr(server.web, "TCPSite", lambda *place: plain(*place, ssl_context=context))
    os.environ.update(SSL_CERT_FILE=str(tmp_path / "missing.pem"), SSL_CERT_DIR=str(tmp_path / "missing"))
    certificates._context.cache_clear()
    return root


def secure(url):
    return url.replace("://", "s://")


async def test_chats_connect_with_an_empty_certificate_store(stage, secured, discord, telegram, monkeypatch):
    monkeypatch.setattr(certifi, "where", lambda: secured)  # as if a public authority had signed theirs
    stage.discord, stage.telegram = discord, telegram
    discord.api_url, discord.gateway_url, telegram.url = map(
        secure, (discord.api_url, discord.gateway_url, telegram.url)
    )
    await stage.restart()
    assert stage.supervisor.states == {"discord": "ok", "telegram": "ok"}
    await stage.stop()


async def test_an_unknown_authority_gets_its_own_cure(secured, discord, telegram):
    doctor = await run(HUSTINGS, "doctor", "--port", "0", **chats(discord, telegram, secure))
    assert (doctor.out.count("its certificate is not trusted"), "_PROXY" in doctor.out) == (2, False), doctor.out
