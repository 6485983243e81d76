"""Discord's mentions, emoji and timestamps in the words that its own app would show."""

import asyncio
import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import tzinfo
from typing import Any, cast

import discord

from hustings.adapters.chat.render.markdown import around_inline_code
from hustings.bot.engine.setup.time_zones import full_time

LOOKUPS = 10
LOOKUP_SECONDS = 5
USER = re.compile(r"<@!?(\d{1,20})>")
_TAG = re.compile(
    r"(?<!\\)<(?:(?P<sign>@&|@!?|#)(?P<id>\d{1,20})"
    r"|a?(?P<emoji>:\w+:)\d+"
    r"|t:(?P<at>-?\d{1,11})(?::[A-Za-z])?"
    r"|(?P<command>/[\w -]{1,100}):\d+"
    r"|id:(?P<page>[a-z-]{1,20})(?::\d+)?)>"
)
_FENCED = re.compile(r"(```.*?```)", re.DOTALL)


def in_words(text: str, names: Mapping[str, str], guild: discord.Guild | None, zone: tzinfo) -> str:
    """`names` are by id. Code stays as it is, as it does in Discord."""

    def word_for(tag: re.Match[str]) -> str:
        if tag["at"]:
            with suppress(ValueError, OverflowError, OSError):
                return full_time(int(tag["at"]), zone)
        if tag["id"]:
            return _named(tag["sign"], tag["id"], names, guild)
        return tag["emoji"] or tag["command"] or (f"#{tag['page']}" if tag["page"] else tag[0])

    blocks = _FENCED.split(text)
    for index in range(0, len(blocks), 2):
        runs = around_inline_code(blocks[index])
        runs[::2] = [_TAG.sub(word_for, run) for run in runs[::2]]
        blocks[index] = "".join(runs)
    return "".join(blocks)


def _named(sign: str, its_id: str, names: Mapping[str, str], guild: discord.Guild | None) -> str:
    name, number = names.get(its_id), int(its_id)
    if sign == "#":
        channel = guild.get_channel_or_thread(number) if guild else None
        return f"#{name or (channel.name if channel else 'unknown-channel')}"
    if sign == "@&":
        role = guild.get_role(number) if guild else None
        return name or (role.name if role else "unknown-role")
    member = guild.get_member(number) if guild else None
    return name or (member.display_name if member else "unknown-user")


async def names_in(interaction: discord.Interaction, *texts: str) -> dict[str, str]:
    """By id. Discord doesn't promise to resolve a mention inside a text option, so the rest are looked up."""
    resolved = cast("dict[str, Any]", interaction.data or {}).get("resolved", {})
    names = {its_id: each["name"] for kind in ("roles", "channels") for its_id, each in resolved.get(kind, {}).items()}
    names[str(interaction.user.id)] = interaction.user.display_name
    for its_id, user in resolved.get("users", {}).items():
        nick = resolved.get("members", {}).get(its_id, {}).get("nick")
        names[its_id] = nick or user.get("global_name") or user["username"]

    async def look_up(guild: discord.Guild, its_id: str) -> None:
        with suppress(discord.HTTPException, discord.RateLimited, TimeoutError):
            async with asyncio.timeout(LOOKUP_SECONDS):
                names[its_id] = (await guild.fetch_member(int(its_id))).display_name

    if guild := interaction.guild:
        unknown = [each for each in dict.fromkeys(USER.findall(" ".join(texts))) if each not in names]
        await asyncio.gather(*(look_up(guild, each) for each in unknown[:LOOKUPS]))
    return names


def text_in(message: discord.Message, our_id: int, zone: tzinfo) -> str:
    """With what it forwards. A bot may write in embeds."""
    embeds = [embed.description for embed in message.embeds if embed.type == "rich"] if message.author.bot else []
    forwarded = [re.sub("(?m)^", "> ", each.content) for each in message.message_snapshots if each.content]
    text = "\n\n".join(filter(None, [message.content, *embeds, *forwarded]))
    # A mention is how one gets our ear, and is then no part of what is said.
    text = re.sub(rf"<@!?{our_id}>" if message.author.bot else rf"\A\s*<@!?{our_id}>[,:，：]?\s*", "", text)
    return in_words(text, {str(user.id): user.display_name for user in message.mentions}, message.guild, zone)
