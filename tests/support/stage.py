"""A whole host in the test's own process, on a supplied clock, that can be restarted."""

import asyncio
from contextlib import AsyncExitStack, aclosing, asynccontextmanager, suppress
from dataclasses import replace
from functools import partial

import aiohttp

from hustings.adapters.agents.roster import Roster
from hustings.adapters.chat.allowlist import Allowlist
from hustings.adapters.chat.inbound.router import Router
from hustings.adapters.discord.client import DiscordSetup, run_discord
from hustings.adapters.http.server.runner import listen
from hustings.adapters.material.reader import MaterialReader
from hustings.adapters.models.catalogue import Catalogue
from hustings.adapters.telegram.client import TelegramSetup, run_telegram
from hustings.adapters.web.room.room import Room
from hustings.bot.app.config.settings import load_settings
from hustings.bot.core.seats import Member
from hustings.bot.engine.arena.queue import open_arena
from hustings.bot.engine.runtime.host import Host
from hustings.bot.engine.runtime.supervisor import Supervisor
from hustings.bot.engine.setup.create_match import book
from hustings.bot.engine.setup.requests import BrainstormRequest, DebateRequest
from hustings.bot.engine.setup.seats.seating import Asker
from hustings.bot.run.serve import http_server
from hustings.storage.store import open_store
from tests.support.clock import until
from tests.support.discord_server import TOKEN
from tests.support.provider import KEY
from tests.support.rest import Api
from tests.support.telegram_server import TOKEN as TELEGRAM_TOKEN

TOPIC = "Cities should ban cars"
QUESTION = "Should we rewrite our app in Rust?"
OPERATOR = Asker(operator=Member("terminal:operator", "operator"))


def provider_settings(provider):
    return {
        "ANTHROPIC_API_KEY": KEY,
        "ANTHROPIC_BASE_URL": provider.url,
        "OPENAI_API_KEY": KEY,
        "OPENAI_BASE_URL": provider.url,
    }


async def _connection_to(listener):
    loop, is_waiting = asyncio.get_running_loop(), asyncio.Event()
    loop.add_reader(listener.fileno(), is_waiting.set)
    try:
        await is_waiting.wait()
    finally:
        loop.remove_reader(listener.fileno())


async def only_loopback(host):
    """So that no link in a test leads off this machine."""
    if host == "localhost" or host.endswith(".test"):
        return ["127.0.0.1"]
    raise OSError("no such host")


class Stage:
    def __init__(self, clock, provider, database, location=None):
        self.clock = clock
        self.database = database
        self.location = location or database
        self.environment = {**provider_settings(provider), "HUSTINGS_PORT": "0", "HUSTINGS_TIMEZONE": "UTC"}
        self.announced = []
        self.discord = None
        self.telegram = None
        self.serves_at_once = False  # as metrics need, since they count from the server's start
        self._stack = AsyncExitStack()

    async def start(self, wait_for=("discord", "telegram")):
        settings = load_settings(self.environment, self.database.with_name(".env"))
        enter = self._stack.enter_async_context
        store = await enter(open_store(self.location))
        models = await enter(aclosing(Catalogue(settings.models)))
        agents, reader = (
            Roster(settings.agents),
            partial(MaterialReader, replace(settings.reading, resolve=only_loopback)),
        )
        self.host = await enter(aclosing(Host(store, models, agents, self.clock, settings.policy, reader)))
        await self.host.start()
        if settings.policy.arena:
            await enter(open_arena(self.host))
        listener = self._stack.enter_context(listen(settings.http))
        self.http = replace(settings.http, port=listener.getsockname()[1])
        self.environment["HUSTINGS_PORT"] = str(self.http.port)
        self.supervisor = Supervisor(self.clock)
        self.room = await Room.open(self.host, self.http.address)
        await enter(self._serving(listener))
        self._stack.push_async_callback(self.room.aclose)
        self._stack.callback(self.host.begin_closing)
        await enter(aclosing(self.supervisor))
        session = await enter(aiohttp.ClientSession(self.http.local_url))
        self.api = getattr(self, "api", None) or Api(session)
        self.api.session = session
        allowlist = Allowlist(self.host, settings.allowed_chats, self.announced.append)
        router = partial(Router, self.host, allowlist, self.http.address)
        if self.discord or self.telegram:
            allowlist.announce_code()
        if self.discord:
            setup = DiscordSetup(
                settings.discord_token or TOKEN, self.discord.api_url, settings.discord_proxy, settings.discord_shards
            )
            self.supervisor.run("discord", partial(run_discord, setup, router, self.announced.append))
            await until(lambda: "discord" not in wait_for or self.supervisor.states["discord"] != "connecting")
        if self.telegram:
            token = settings.telegram_token or TELEGRAM_TOKEN
            setup = TelegramSetup(token, self.telegram.url, settings.telegram_proxy, settings.telegram_relay_command)
            self.supervisor.run("telegram", partial(run_telegram, setup, self.host, router, self.announced.append))
            await until(lambda: "telegram" not in wait_for or self.supervisor.states["telegram"] != "connecting")

    @asynccontextmanager
    async def _serving(self, listener):
        """From the first connection on. Building the routes is most of a start, and many tests call none."""
        build = partial(http_server, self.host, self.http, self.supervisor, self.room)
        async with AsyncExitStack() as stack:

            async def serve_when_called():
                await _connection_to(listener)
                await stack.enter_async_context(build().serving(listener))

            if self.serves_at_once:
                yield await stack.enter_async_context(build().serving(listener))
                return
            waiting = asyncio.create_task(serve_when_called())
            try:
                yield
            finally:
                waiting.cancel()
                with suppress(asyncio.CancelledError):
                    await waiting

    async def aclose(self):
        await self._stack.aclose()

    async def restart(self, down_for=0, **environment):
        await self.stop()
        self.clock.advance(down_for)
        self.environment |= environment
        await self.start()

    async def stop(self):
        await self.aclose()
        self.clock.alarms.clear()  # they die with the process

    async def debate(self, topic=TOPIC, **options):
        """A debate between models, as the operator would ask for it."""
        return (await book(self.host, DebateRequest(topic, **options), OPERATOR)).live

    async def brainstorm(self, topic=QUESTION, **options):
        return (await book(self.host, BrainstormRequest(topic, **options), OPERATOR)).live

    async def finished(self, topic=TOPIC, **options):
        live = await self.debate(topic, **options)
        await until(lambda: live.state.ended)
        return live.state

    async def forget_in_chat(self, live):
        """As `/forget` does, which first stops the posting of the match."""
        await self.host.chats[live.state.terms.origin.platform].forget(live, None)

    @property
    def only_match(self):
        (live,) = self.host.live.values()
        return live
