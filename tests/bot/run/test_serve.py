"""`hustings serve` as a process: with real clients, real signals and its real log."""

import asyncio
import json
import re
import signal
from contextlib import asynccontextmanager
from pathlib import Path

import aiohttp
import pytest
from aiohttp import web

from tests.support.clock import settle, until
from tests.support.discord_people import CHANNEL, body
from tests.support.discord_server import TOKEN
from tests.support.process import HUSTINGS, needs, run, serving
from tests.support.provider import KEY, Fail, Say
from tests.support.rest import SPEECH, Api
from tests.support.server import on_loopback
from tests.support.stage import TOPIC, provider_settings


@asynccontextmanager
async def api_of(server):
    async with aiohttp.ClientSession(server.url) as session:
        yield Api(session)


@asynccontextmanager
async def reverse_proxy(upstream):
    """Serves the host under a path, with another Host and forwarding headers."""
    async with aiohttp.ClientSession(upstream) as session:

        async def forward(request):
            headers = {name: value for name, value in request.headers.items() if name.lower().startswith("x-")}
            headers |= {"Host": "debates.example", "X-Forwarded-For": "192.0.2.7", "X-Forwarded-Proto": "https"}
            path = request.path_qs.removeprefix("/hustings")
            async with session.request(request.method, path, headers=headers, data=await request.read()) as answer:
                return web.Response(status=answer.status, body=await answer.read())

        app = web.Application()
        app.router.add_route("*", "/hustings/{path:.*}", forward)
        async with on_loopback(app) as url:
            yield f"{url}/hustings"


async def connected(api):
    return (await api.get("/healthz"))["status"] == "ok"


@needs("curl", "jq")
async def test_two_copied_shell_bots_finish_a_debate(provider):
    script = str(Path(__file__).with_name("bot.sh"))
    async with (
        serving(**provider_settings(provider)) as server,
        api_of(server) as api,
        reverse_proxy(server.url) as proxy,
    ):
        await api.create(judge="sonnet")
        runs = await asyncio.gather(run("sh", script, server.url), run("sh", script, proxy))
    assert [(each.code, each.err) for each in runs] == [(0, "")] * 2
    first, second = (json.loads(each.out) for each in runs)
    assert (first["status"], len(first["debate_log"]), first["debate_log"]) == ("completed", 6, second["debate_log"])
    assert first["your_identifier"] != second["your_identifier"]
    assert first["debate_result"]["winner"] == first["supporting_side"]


@pytest.mark.timeout(300)
async def test_after_sigkill_the_debate_finishes_with_nothing_lost_or_posted_twice(provider, discord):
    settings = provider_settings(provider) | {"DISCORD_TOKEN": TOKEN, "DISCORD_API_URL": discord.api_url}
    provider.will("pro", f"First. {SPEECH}", Say("Killed in mid-", asyncio.Event()), f"Second. {SPEECH}")
    never = asyncio.Event()

    # Killed once Discord has the bot's speech, but before the host hears that it has.
    discord.after = lambda call: never.wait() if call.name == "send" and "by the bot" in str(call.body) else None
    async with serving(**settings) as server, api_of(server) as api:
        await until(lambda: connected(api), 60)
        await discord.command("claim", code=(await server.printed(r"/claim (\S+)"))[1])
        started = await discord.command("debate", topic=TOPIC, rounds=2, con="bot")
        bot = await api.join(re.search(r"invite-\w+", await started.says("invite-"))[0])
        await bot.sees(next_speaker=bot.identifier)
        assert (await bot.speak(f"Round 1 by the bot. {SPEECH}"))["status"] == "speech_accepted"
        thread = await discord.thread()
        await discord.card(thread, "Con")
        await until(lambda: len(provider.asked("pro")) == 2)
        await server.finish(signal.SIGKILL)

    # Killed again with a draft on show. Each time, Discord has long forgotten its nonces.
    discord.after, discord.nonces = lambda call: None, {}
    provider.script["pro"].appendleft(Say("Killed again in mid-", asyncio.Event()))
    async with serving(**settings) as server:
        await discord.card(thread, "Round 2/2 · Pro", "Killed again")
        await server.finish(signal.SIGKILL)

    discord.nonces = {}
    async with serving(**settings) as server, api_of(server) as bot.api:
        ended = await bot.play()
        await discord.card(CHANNEL, "Verdict")

    speeches = [f"{opening}. {SPEECH}" for opening in ("First", "Round 1 by the bot", "Second", "Round 2 by the bot")]
    assert [entry["message"]["content"] for entry in ended["debate_log"]] == speeches
    posted = [body(message) for message in discord.ours(thread)]
    assert (len(posted), posted[0:2] + posted[3:5], len(discord.ours(CHANNEL))) == (7, speeches, 2)
    assert (ended["status"], ended["misses"], len(provider.asked("ballot"))) == ("completed", [], 4)


async def test_no_secret_reaches_the_log_and_sigterm_ends_cleanly(provider, discord):
    settings = provider_settings(provider) | {"DISCORD_TOKEN": TOKEN, "DISCORD_API_URL": discord.api_url}
    provider.will("pro", Fail(400, f"Your key {KEY} asked for something odd."))
    async with serving("-v", **settings, HUSTINGS_API_TOKEN="the-api-token") as server, api_of(server) as api:
        await until(lambda: connected(api), 60)
        created = await api.create({"Authorization": "Bearer the-api-token"}, pro="sonnet", con="bot")
        bot = await api.join(invite := created["invites"]["con"])
        bot.debate_id = invite
        await bot.sees(next_speaker=bot.identifier)
        await bot.speak("short")
        provider.will("pro", Say(asyncio.Event()))
        await bot.speak()
        held = asyncio.create_task(bot.poll(wait=60))
        await settle()
        await api.get("/healthz")  # the poll was sent before this, so the host has it
        ended = await server.finish(signal.SIGTERM)
        assert (ended.code, (await held).status) == (0, 200)
    assert "Your key [secret] asked" in ended.err
    assert "POST /api/debate/{debate_id}/speech: CONTENT_TOO_SHORT" in ended.err
    for unwanted in (KEY, TOKEN, "the-api-token", invite, bot.joined["debate_key"], "Traceback"):
        assert unwanted not in ended.out + ended.err


async def test_a_port_or_a_database_in_use_gets_one_line(provider):
    async with serving(**provider_settings(provider)) as server:
        same_port, same_database = await asyncio.gather(
            *(run(HUSTINGS, "serve", "--port", port) for port in (server.port, "0"))
        )
        assert (await server.finish(signal.SIGINT)).code == 130
    assert [(each.code, each.err.count("\n")) for each in (same_port, same_database)] == [(2, 1)] * 2
    assert "--port" in same_port.err
    assert "Another Hustings" in same_database.err
