"""`hustings serve`: the host and its adapters on one loop, until a signal ends it."""

import asyncio
import logging
import signal
import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from importlib import import_module
from typing import Any

from hustings.adapters.agents.roster import Roster
from hustings.adapters.chat.allowlist import Allowlist
from hustings.adapters.chat.inbound.router import Router
from hustings.adapters.http.access import HttpSetup
from hustings.adapters.http.app import build_app
from hustings.adapters.http.metrics import metrics_routes
from hustings.adapters.http.server.runner import HttpServer, listen
from hustings.adapters.http.server.standby import standby_app
from hustings.adapters.models.catalogue import Catalogue
from hustings.adapters.web.pages import page_routes
from hustings.adapters.web.room.room import Room
from hustings.adapters.web.room.routes import room_routes
from hustings.bot.app.config.settings import Settings
from hustings.bot.app.gc_tuning import run_tuned
from hustings.bot.app.signals import leave_in_time
from hustings.bot.app.wiring import running_host
from hustings.bot.core.refusals import Refusal
from hustings.bot.engine.runtime.host import Host
from hustings.bot.engine.runtime.retention import retention
from hustings.bot.engine.runtime.supervisor import Supervisor
from hustings.bot.engine.runtime.tasks import Tasks
from hustings.bot.engine.setup.one_time_codes import VALID_MINUTES
from hustings.bot.engine.viewing.standings import prepare_long_tables
from hustings.bot.locales import Words
from hustings.storage.connection.postgres import ServerError
from hustings.storage.connection.server_link import Taken
from hustings.storage.connection.standby import wait_for_lock
from hustings.storage.location import Server

log = logging.getLogger(__name__)

announce = partial(print, flush=True)


def serve(settings: Settings, *, new_link: bool = False) -> None:
    models = Catalogue(settings.models)
    _check_models(settings, models)
    with listen(settings.http) as listener:
        bound = replace(settings, http=replace(settings.http, port=listener.getsockname()[1]))
        ended_by = run_tuned(_serve(bound, listener, new_link))
    if ended_by == signal.SIGINT:
        raise KeyboardInterrupt


def _check_models(settings: Settings, models: Catalogue) -> None:
    """A model that the operator named must work. Having none at all still allows debates between bots."""
    named = (settings.models.default, settings.models.judge, settings.policy.arena_model)
    for written in (*named, *(settings.models.allowed or ())):
        if written and models.is_model(written):
            models.check_set_up(written)
    try:
        models.default_seat()
    except Refusal as refusal:
        log.warning("%s", Words().problem(refusal.problem))


async def _serve(settings: Settings, listener: socket.socket, new_link: bool) -> int:
    """Hosts whenever the database is this host's, each time with nothing left in memory from the last."""
    ending, database = _next_signal(), settings.database
    has_begun, last_complaint = False, ""
    while not ending.done():
        try:
            models, agents = Catalogue(settings.models), Roster(settings.agents)
            async with running_host(
                database, models, agents, settings.policy, lambda _: True, serving=True, reading=settings.reading
            ) as host:
                room = await Room.open(host, settings.http.address, new_link=new_link)
                has_begun, last_complaint, new_link = True, "", False
                await _host(settings, host, room, listener, ending)
        except (Taken, ServerError, Refusal) as error:
            if not isinstance(database, Server) or not (has_begun or isinstance(error, Taken)):
                raise
            has_begun = True
            if isinstance(error, Taken):
                announce(f"Another Hustings is using {database}. This one is a standby on {settings.http.local_url}.")
            elif isinstance(error, ServerError) and str(error) != last_complaint:
                log.warning("%s This host waits as a standby.", last_complaint := str(error))
            async with HttpServer(standby_app, settings.http).serving(listener.dup()):
                _import_ahead(settings)
                await wait_for_lock(database, ending)
    return ending.result()


async def _host(
    settings: Settings, host: Host, room: Room, listener: socket.socket, ending: asyncio.Future[int]
) -> None:
    supervisor, superseded = Supervisor(host.clock), host.store.superseded
    # A server closes its socket when it stops, and the port must stay ours.
    async with (
        http_server(host, settings.http, supervisor, room).serving(listener.dup()),
        retention(host, room.timeline.reload),
    ):
        announce(f"Hustings is listening on {settings.http.local_url} ({settings.http.mode} mode).")
        announce(f"Database: {settings.database or 'in memory'}")
        _start_chats(settings, host, supervisor, _import_ahead(settings))
        announce(f"\nOpen your room. This link makes one browser the admin, within {VALID_MINUTES} minutes.")
        announce(f"`hustings link` prints another.\n\n  {room.admin_link}\n")
        preparing = Tasks()
        preparing.spawn(prepare_long_tables(host))
        try:
            endings: list[asyncio.Future[Any]] = [ending, superseded]
            await asyncio.wait(endings, return_when=asyncio.FIRST_COMPLETED)
            if superseded.done():
                log.warning("This host lets go of its matches and chats, and starts afresh: %s.", superseded.result())
        finally:
            host.begin_closing()
            host.store.hurry()
            await preparing.cancel()
            await room.aclose()
            await supervisor.aclose()


def _import_ahead(settings: Settings) -> asyncio.Event:
    """What the start has no use for, and would stall the loop at its first use. A resumed match loads its own."""
    loop, imported = asyncio.get_running_loop(), asyncio.Event()

    def load() -> None:
        try:
            import_module("hanzidentifier")
            Catalogue(settings.models).import_sdks()
        finally:
            with suppress(RuntimeError):  # the loop has closed
                loop.call_soon_threadsafe(imported.set)

    threading.Thread(target=load, name="imports", daemon=True).start()  # closing doesn't wait for it
    return imported


def http_server(host: Host, setup: HttpSetup, supervisor: Supervisor, room: Room) -> HttpServer:
    routers = [page_routes(host, setup.address, local=setup.is_local), room_routes(room, setup.port)]
    routers.append(metrics_routes(host, setup, supervisor.states))
    return HttpServer(build_app(host, setup, supervisor.states, routers), setup)


def _start_chats(settings: Settings, host: Host, supervisor: Supervisor, imported: asyncio.Event) -> None:
    """They connect after the imports, which could hold a command for most of the 3 s that Discord gives it."""
    allowlist = Allowlist(host, settings.allowed_chats, announce)
    router = partial(Router, host, allowlist, settings.http.address)

    async def discord(token: str, report: Callable[[bool], None]) -> None:
        await imported.wait()
        from hustings.adapters.discord.client import DiscordSetup, run_discord

        setup = DiscordSetup(token, settings.discord_url, settings.discord_proxy, settings.discord_shards)
        await run_discord(setup, router, announce, report)

    async def telegram(token: str, report: Callable[[bool], None]) -> None:
        await imported.wait()
        # Never in the thread: it loads httpx, which OpenAI's SDK uses as soon as it is in `sys.modules`, whole or not.
        from hustings.adapters.telegram.client import TelegramSetup, run_telegram

        setup = TelegramSetup(token, settings.telegram_url, settings.telegram_proxy, settings.telegram_relay_command)
        await run_telegram(setup, host, router, announce, report)

    if settings.discord_token:
        supervisor.run("discord", partial(discord, settings.discord_token))
    else:
        announce("Discord is off. To switch it on, set DISCORD_TOKEN: see docs/chats.md#discord.")
    if settings.telegram_token:
        supervisor.run("telegram", partial(telegram, settings.telegram_token))
    else:
        announce("Telegram is off. To switch it on, set TELEGRAM_TOKEN: see docs/chats.md#telegram.")
    if settings.discord_token or settings.telegram_token:
        allowlist.announce_code()


def _next_signal() -> asyncio.Future[int]:
    loop = asyncio.get_running_loop()
    received: asyncio.Future[int] = loop.create_future()

    def on_signal(number: int) -> None:
        with suppress(asyncio.InvalidStateError):  # a second signal
            received.set_result(number)
            leave_in_time(number)

    for number in (signal.SIGINT, signal.SIGTERM):
        try:
            loop.add_signal_handler(number, on_signal, number)
        except NotImplementedError:  # Windows
            signal.signal(number, lambda number, _frame: loop.call_soon_threadsafe(on_signal, number))
    return received
