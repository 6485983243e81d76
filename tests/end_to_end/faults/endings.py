"""The real host at awkward moments, each ready for a SIGTERM. It needs a new database in the environment."""

import asyncio
import socket
import sys
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from functools import partial
from pathlib import Path

import aiohttp

from tests.end_to_end.faults.cable import Cable, cable_to, chat_settings
from tests.support.clock import ManualClock, until
from tests.support.discord_server import DiscordStandIn
from tests.support.process import started
from tests.support.provider import Provider, Say
from tests.support.rest import Api
from tests.support.socket_bot import connected, socket_bot
from tests.support.stage import TOPIC, provider_settings
from tests.support.telegram_server import TelegramStandIn
from tests.support.web_room import admin_of

HALF_A_REQUEST = b"POST /api/debate/join HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: 100\r\n\r\n{"
# The host's last resort is put off, so that it can't hide a part that hangs.
_PROGRAM = """
from hustings.bot.app import signals
from hustings.bot.cli import main
signals.CLOSING_SECONDS = 3600
main.main()
"""
_serve = partial(started, sys.executable, "-c", _PROGRAM, "serve", "--port", "0")


@asynccontextmanager
async def _busy(mishap, *, from_the_start=False):
    """With every kind of connection open, and a call to a model and a send to each chat that never end."""
    async with AsyncExitStack() as stack:
        enter = stack.enter_async_context
        provider, discord = await enter(Provider().running()), await enter(DiscordStandIn().running())
        telegram = await enter(TelegramStandIn(ManualClock()).running())
        cables = [await enter(cable_to(chat)) for chat in (discord, telegram)]
        provider.will("pro", *[Say("It never", asyncio.Event())] * 3)
        for cable in cables if from_the_start else ():
            mishap(cable)
        host = await enter(_serve(**provider_settings(provider), **chat_settings(discord, telegram)))
        host.url, host.port = (await host.printed(r"listening on (http://[\d.]+:(\d+)) ")).groups()
        admin = await enter(admin_of(host.url, (await host.printed(r"(\S+/room#\S+)\n"))[1]))
        await admin.say(f"/debate {TOPIC}")
        if from_the_start:
            await until(lambda: provider.requests and all(cable.tries for cable in cables), 90)
        else:
            await _hang_the_chats(admin, discord, telegram)
        await _hold_connections(stack, host, admin)
        for cable in cables:
            mishap(cable)
        await asyncio.sleep(0.2)  # for the host to begin on the mishap
        yield host


async def _hang_the_chats(admin, discord, telegram):
    hung = set()

    def hang(call):
        if "It never" in str(call.body):
            hung.add(call.name)
            return asyncio.Event().wait()
        return None

    async def is_connected():
        return (await admin.get("healthz"))[1].startswith(b'{"status":"ok"')

    discord.after = telegram.after = hang
    await until(is_connected, 90)
    await discord.command("debate", topic=TOPIC)
    await telegram.command(f"/debate {TOPIC}")
    await until(lambda: hung == {"send", "sendMessage"}, 90)


async def _hold_connections(stack, host, admin):
    enter = stack.enter_async_context
    api = Api(await enter(aiohttp.ClientSession(host.url)))
    lobbies = [(await api.create())["debate_id"] for _ in range(2)]
    poll = asyncio.create_task((await api.join(lobbies[0])).poll(wait=60))
    stack.push_async_callback(asyncio.gather, poll, return_exceptions=True)
    stack.callback(poll.cancel)
    await enter(api.session.get(f"/api/debate/{lobbies[0]}/events"))
    await enter(admin.request("GET", "room/events"))
    await enter(connected(host.url))  # which never logs in
    deaf = await enter(socket_bot(host.url, lobbies[1]))
    deaf.socket.transport.pause_reading()
    stack.callback(deaf.socket.transport.abort)
    for sent in (b"", HALF_A_REQUEST):
        stack.enter_context(socket.create_connection(("127.0.0.1", int(host.port)))).sendall(sent)


@asynccontextmanager
async def _starting(sign):
    """As soon as it has opened a socket, which is before it loads the SDKs, or else its database."""
    async with Provider().running() as provider, _serve(**provider_settings(provider)) as host:
        await until(lambda: any(sign in name for name in _open_files(host)), 90)
        yield host


def _open_files(host):
    with suppress(FileNotFoundError):  # one was closed meanwhile
        yield from (
            str(each.readlink()) for each in Path(f"/proc/{host.process.pid}/fd").iterdir() if int(each.name) > 2
        )


def is_clean(ended):
    return ended.code == 0 and "Traceback" not in ended.err and "ERROR" not in ended.err


SITUATIONS = {
    "sends that hang": partial(_busy, Cable.mend),
    "chats that freeze": partial(_busy, Cable.freeze),
    "chats that drop": partial(_busy, Cable.cut),
    "chats that never answer": partial(_busy, Cable.freeze, from_the_start=True),
    "chats that can't be reached": partial(_busy, Cable.cut, from_the_start=True),
    "loading": partial(_starting, "socket:"),
    "opening the database": partial(_starting, ".db"),
}
