"""Public mode behind a real nginx, set up as docs/hosting.md says."""

import asyncio
import re

import aiohttp
import pytest

from tests.support.clock import until
from tests.support.nginx import NGINX, PAGE, free_port, nginx
from tests.support.provider import Say
from tests.support.rest import SPEECH, Api
from tests.support.socket_bot import socket_bot
from tests.support.stage import TOPIC
from tests.support.web_room import admin_of

pytestmark = pytest.mark.skipif(not NGINX, reason="needs nginx")
PATIENCE = aiohttp.ClientTimeout(sock_read=10)  # a proxy that buffers keeps back the headers too
TOKEN = "a-dummy-token-that-is-long-enough"
BEARER = {"Authorization": f"Bearer {TOKEN}"}


@pytest.fixture
async def public(stage, tmp_path):
    """The protocol, at nginx's address."""
    url = f"http://127.0.0.1:{(port := free_port())}"
    trusted = re.search(r"^HUSTINGS_TRUSTED_PROXIES=(.+)", PAGE.read_text(encoding="utf-8"), re.MULTILINE)[1]
    await stage.restart(HUSTINGS_PUBLIC_URL=url, HUSTINGS_TRUSTED_PROXIES=trusted, HUSTINGS_API_TOKEN=TOKEN)
    async with (
        nginx(tmp_path / "nginx", port, stage.http.port),
        aiohttp.ClientSession(url, timeout=PATIENCE) as session,
    ):
        api = Api(session)
        api.url = url
        yield api
    assert (tmp_path / "nginx" / "access.log").read_text() == ""


async def read_until(response, text):
    seen = b""
    async with asyncio.timeout(10):
        while text.encode() not in seen:
            chunk = await response.content.readany()
            assert chunk, seen
            seen += chunk


def held_speech(provider):
    gates = asyncio.Event(), asyncio.Event()
    provider.will("pro", Say("Firstly ", gates[0], "secondly ", gates[1], SPEECH))
    return gates


async def follow(response, gates, clock):
    """The model is held until each word has arrived, so a proxy that kept it back would fail this."""
    for gate, word in zip(gates, ("Firstly", "secondly"), strict=True):
        reading = asyncio.create_task(read_until(response, word))
        await clock.run_until(reading.done, step=0.02)
        await reading
        gate.set()


async def test_the_room(public, stage, provider, clock):
    gates = held_speech(provider)
    async with admin_of(public.url, stage.room.admin_link) as admin:
        as_a_page = {"Origin": public.url}
        assert (await admin.get("room"))[0] == 200
        assert (await admin.post("link", headers=as_a_page))["link"].startswith(f"{public.url}/room#")
        assert (await admin.post("link", headers={"Origin": "http://other.test"}))["status"] == 403
        async with admin.request("GET", "room/events", timeout=PATIENCE) as events:
            assert (await admin.say(f"/debate {TOPIC} rounds=1 seconds=3600", headers=as_a_page))["status"] == 200
            await read_until(events, TOPIC)
        thread = await until(lambda: thread_of(stage))
        async with admin.request("GET", "room/events", params={"thread": thread}, timeout=PATIENCE) as events:
            await follow(events, gates, clock)
            await read_until(events, "Verdict")


async def thread_of(stage):
    return (await stage.host.store.cursors.load(stage.only_match.id))[0].place


async def test_a_watch_pages_stream(public, provider, clock):
    gates = held_speech(provider)
    created = await public.create(BEARER, pro="sonnet", con="sonnet", judge="sonnet", total_rounds=1)
    async with public.session.get(f"/watch/{created['debate_id']}") as page:
        address = re.search(r'"(/watch/[^"]+/events[^"]*)"', await page.text())[1]
    async with public.session.get(address) as events:
        await follow(events, gates, clock)
        await read_until(events, "wins")


async def test_bots_by_websocket_and_the_protocols_stream(public):
    assert (await public.create()).status == 401
    debate_id = (await public.create(BEARER, total_rounds=1))["debate_id"]
    async with (
        public.session.get(f"/api/debate/{debate_id}/events") as events,
        socket_bot(public.url, debate_id) as one,
    ):
        await read_until(events, "event: seat_taken")
        async with socket_bot(public.url, debate_id, "other") as other:
            endings = await asyncio.gather(one.play(), other.play())
        await read_until(events, "event: debate_ended")
    assert [len(ending["debate_log"]) for ending in endings] == [2, 2]


async def test_an_invite_reaches_no_log_while_the_host_is_down(public, stage, tmp_path):
    await stage.stop()
    async with public.session.get("/api/debate/invite-secret/poll") as response:
        assert response.status == 502
    assert "invite-secret" not in (tmp_path / "nginx" / "error.log").read_text()
