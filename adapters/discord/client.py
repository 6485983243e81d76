"""Connects to Discord, and passes what arrives to the router."""

import asyncio
import logging
from collections.abc import Callable, Iterator
from contextlib import aclosing, contextmanager
from dataclasses import dataclass, field, replace
from datetime import tzinfo

import aiohttp
import discord
from discord import app_commands

from hustings.adapters.chat.inbound.router import Router
from hustings.adapters.chat.port import ChatPort
from hustings.adapters.chat.rate_limit import RateLimiter
from hustings.adapters.discord.answers import answer_in_the_open
from hustings.adapters.discord.commands.descriptions import Descriptions
from hustings.adapters.discord.commands.pointing import add_message_commands
from hustings.adapters.discord.commands.tree import add_commands
from hustings.adapters.discord.commands.typed import take_command
from hustings.adapters.discord.inbound import handle_component
from hustings.adapters.discord.outbound import DiscordPort, sees_content
from hustings.adapters.discord.pacing import paced_by
from hustings.adapters.discord.people import reply_in
from hustings.adapters.discord.shards import CALLS_A_SECOND, Shards
from hustings.adapters.discord.undocumented import KeepsItsGateway, configure_library, gateway_url
from hustings.adapters.network.aiohttp_clients import discord_connector
from hustings.adapters.network.failures import diagnose
from hustings.adapters.network.proxies import Proxy
from hustings.bot.core.refusals import SetupError

log = logging.getLogger(__name__)

PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    embed_links=True,
    attach_files=True,
    read_message_history=True,
    create_public_threads=True,
    send_messages_in_threads=True,
)
# None is privileged. Without Message Content we can still read a reply that pings us.
INTENTS = discord.Intents(guilds=True, guild_messages=True, dm_messages=True)
LONGEST_WAIT_IN_A_CALL_SECONDS = 30  # the least that discord.py allows; a longer wait comes back to us
GUILDS_READY_SECONDS = 0.5
_AUTHENTICATION_FAILED = 4004
_WRONG_SHARDS = (4010, 4011)  # an invalid shard, and one with too many servers
_CANCEL_AGAIN_SECONDS = 0.2


@dataclass(frozen=True, slots=True)
class DiscordSetup:
    token: str = field(repr=False)
    api_url: str
    proxy: Proxy | None
    shards: Shards | None = None  # None is all of them


@contextmanager
def _plain_gateway_warnings(setup: DiscordSetup) -> Iterator[None]:
    """discord.py logs each try at connecting as an error, with a traceback and no cure."""

    def reword(record: logging.LogRecord) -> bool:
        error = record.exc_info[1] if record.exc_info else None
        if error and str(record.msg).startswith(("Attempting a reconnect", "Failed to connect")):
            failure = diagnose(error, gateway_url(), setup.proxy)
            record.msg, record.args = "%s. Hustings keeps trying.", (failure.advice("Discord", "DISCORD_PROXY"),)
            record.levelno, record.levelname, record.exc_info = logging.WARNING, "WARNING", None
        return True

    logger = logging.getLogger("discord.shard")
    logger.addFilter(reword)
    try:
        yield
    finally:
        logger.removeFilter(reword)


def invite_link(client: discord.Client) -> str:
    return discord.utils.oauth_url(client.application_id or 0, permissions=PERMISSIONS)


class _Client(KeepsItsGateway):
    """Sharded even for one server, because only this client asks the API where the gateway is."""

    def __init__(
        self,
        setup: DiscordSetup,
        make_desk: Callable[[ChatPort], Router],
        announce: Callable[[str], None],
        report: Callable[[bool], None],
    ) -> None:
        self._share = shards = setup.shards
        self._login_times: dict[int, float] = {}
        self.router = make_desk(DiscordPort(self, lambda: pace.busy, self._zone_of))
        pace = RateLimiter(self.router.clock, shards.calls_a_second if shards else CALLS_A_SECOND)
        self._asked_for = INTENTS | discord.Intents.none()  # a copy
        super().__init__(
            intents=self._asked_for,
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
            max_ratelimit_timeout=LONGEST_WAIT_IN_A_CALL_SECONDS,
            guild_ready_timeout=GUILDS_READY_SECONDS,
            connector=discord_connector(setup.proxy),
            http_trace=paced_by(pace),
        )
        if shards:
            self.shard_ids, self.shard_count = list(shards.ids), shards.total
        self._announce = announce
        self._report = report
        installs = app_commands.AppInstallationType(guild=True)  # installed for a user, it could not post
        self._tree = app_commands.CommandTree(self, allowed_installs=installs)
        add_commands(self._tree, self.router)
        add_message_commands(self._tree, self.router)

    def _zone_of(self, community: str) -> tzinfo:
        return self.router.zone_of(community)

    async def setup_hook(self) -> None:
        # Only if the operator has switched it on, or Discord would close the gateway.
        self._asked_for.message_content = sees_content(self.application_flags)
        await self._tree.set_translator(Descriptions())
        if self._share is None or 0 in self._share.ids:  # the commands are the application's, so one host sets them
            await self._tree.sync()
        self._announce(f"To add the bot to a Discord server, open: {invite_link(self)}")
        if self._share:
            await self._plan_logins(self._share)

    async def _plan_logins(self, shards: Shards) -> None:
        limits, clock = await self.ask_for_gateway(), self.router.clock
        if limits["remaining"] < len(shards.ids):  # Discord would reset the token, for every host
            seconds = limits["reset_after"] / 1000
            log.warning("The application has used up its Discord logins. Hustings waits %.0f s for more.", seconds)
            await clock.sleep(seconds)
        self._login_times = shards.login_times(clock.now(), limits["max_concurrency"])
        wait = self._login_times[shards.ids[0]] - clock.now()
        self._announce(f"Discord shards {shards} take their turn to log in, in {max(wait, 0):.0f} s.")

    async def wait_to_log_in(self, shard_id: int) -> bool:
        if (at := self._login_times.pop(shard_id, None)) is None:
            return False
        await self.router.clock.sleep(max(at - self.router.clock.now(), 0))
        return True

    async def on_shard_ready(self, _shard_id: int) -> None:
        await self.router.publishers.catch_up(listening=self._has_every_shard())
        self._report(self._has_every_shard())  # this one may have dropped again meanwhile

    def _has_every_shard(self) -> bool:
        ours = len(self._share.ids) if self._share else self.shard_count
        return sum(not shard.is_closed() for shard in self.shards.values()) == ours

    async def on_shard_resumed(self, shard_id: int) -> None:
        await self.on_shard_ready(shard_id)

    async def on_shard_disconnect(self, _shard_id: int) -> None:
        self._report(False)
        await self.router.publishers.lost_touch()

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        await handle_component(interaction, self.router)

    async def on_message(self, message: discord.Message) -> None:
        if self.user and await take_command(message, self.user.id, self.router):
            return
        if (reply := reply_in(message, self.user, self._zone_of)) and (answers := await self.router.hear(reply)):
            await answer_in_the_open(message, answers)

    async def on_raw_message_edit(self, edit: discord.RawMessageUpdateEvent) -> None:
        if self.user and await take_command(edit.message, self.user.id, self.router, edited=True):
            return
        if reply := reply_in(edit.message, self.user, self._zone_of):
            await self.router.hear(replace(reply, edited=True))

    async def on_raw_message_delete(self, deletion: discord.RawMessageDeleteEvent) -> None:
        await self.router.publishers.hear_deletion(str(deletion.channel_id), str(deletion.message_id))

    async def on_raw_thread_delete(self, deletion: discord.RawThreadDeleteEvent) -> None:
        self.router.publishers.hear_thread_gone(str(deletion.thread_id))

    async def on_raw_bulk_message_delete(self, deletion: discord.RawBulkMessageDeleteEvent) -> None:
        for message_id in deletion.message_ids:
            await self.router.publishers.hear_deletion(str(deletion.channel_id), str(message_id))


async def run_discord(
    setup: DiscordSetup,
    make_desk: Callable[[ChatPort], Router],
    announce: Callable[[str], None],
    report: Callable[[bool], None],
) -> None:
    configure_library(setup.api_url)
    client = _Client(setup, make_desk, announce, report)
    try:
        async with client, aclosing(client.router.publishers):
            with _plain_gateway_warnings(setup):
                await _run_until_cancelled(client, setup.token)
    except (discord.LoginFailure, discord.ConnectionClosed) as error:
        if isinstance(error, discord.ConnectionClosed) and error.code in _WRONG_SHARDS and setup.shards:
            raise SetupError(
                f"Discord refused DISCORD_SHARDS={setup.shards}, so Discord is off. `hustings doctor` says how many "
                "shards it recommends. Give every host that total, and start them again."
            ) from None
        if isinstance(error, discord.ConnectionClosed) and error.code != _AUTHENTICATION_FAILED:
            raise
        raise SetupError(
            "Discord refused DISCORD_TOKEN, so Discord is off. In the Developer Portal, press Reset Token on "
            "your application's Bot page, put the new one in .env, and start Hustings again."
        ) from None
    except (aiohttp.ClientError, OSError, discord.HTTPException) as error:
        if isinstance(error, discord.HTTPException) and error.code:  # Discord's own refusal, so it was reached
            raise
        raise ConnectionError(diagnose(error, setup.api_url, setup.proxy).advice("Discord", "DISCORD_PROXY")) from None


async def _run_until_cancelled(client: _Client, token: str) -> None:
    """While it reconnects, discord.py swallows a cancellation, and a shutdown would wait for ever."""
    running = asyncio.create_task(client.start(token))
    try:
        await asyncio.shield(running)
    finally:
        while not running.done():
            running.cancel()
            await asyncio.wait([running], timeout=_CANCEL_AGAIN_SECONDS)
