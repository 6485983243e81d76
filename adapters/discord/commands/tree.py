"""Declares the slash commands. Each is acknowledged at once and then handed to the router."""

import logging
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

import discord
from discord import app_commands

from hustings.adapters.chat.inbound.command_names import MATCH_COMMANDS, PLAIN_COMMANDS, TEXT_COMMANDS
from hustings.adapters.chat.inbound.router import Router
from hustings.adapters.chat.port import Answer, Visit
from hustings.adapters.discord.answers import answer_later, tell
from hustings.adapters.discord.commands.community import add_event, add_moderation, add_motion_commands, add_settings
from hustings.adapters.discord.commands.descriptions import described
from hustings.adapters.discord.commands.starting import add_starting_commands
from hustings.adapters.discord.inbound import as_shown
from hustings.adapters.discord.people import PLATFORM, visit_of
from hustings.bot.core.input import limits

log = logging.getLogger(__name__)


def add_commands(tree: app_commands.CommandTree[Any], router: Router) -> None:
    @tree.command(description=described("command.claim"))
    @app_commands.describe(code=described("option.code"))
    async def claim(interaction: discord.Interaction, code: str | None = None) -> None:
        await answer_later(interaction, lambda visit: router.claim(visit, code))

    def add_plain(name: str, ask: Callable[[Visit], Awaitable[list[Answer]]]) -> None:
        @tree.command(name=name, description=described(f"command.{name}"))
        async def _command(interaction: discord.Interaction) -> None:
            await answer_later(interaction, ask)

    def add_for_a_match(name: str) -> None:
        @tree.command(name=name, description=described(f"command.{name}"))
        @app_commands.describe(match=described("option.match"))
        async def _command(interaction: discord.Interaction, match: str = "") -> None:
            await answer_later(interaction, lambda visit: router.obey(name, visit, match))

    add_starting_commands(tree, router)
    _add_text_commands(tree, router)
    add_motion_commands(tree, router)
    for name in MATCH_COMMANDS:
        add_for_a_match(name)
    for name in (each for each in PLAIN_COMMANDS if each not in (*MATCH_COMMANDS, *TEXT_COMMANDS, "standings")):
        add_plain(name, partial(router.obey, name))
    add_plain("help", router.help)
    add_moderation(tree, router)
    add_event(tree, router)
    add_settings(tree, router)
    _answer_failures(tree, router)


def _add_text_commands(tree: app_commands.CommandTree[Any], router: Router) -> None:
    @tree.command(description=described("command.ask"))
    @app_commands.describe(question=described("option.question"), match=described("option.match"))
    async def ask(
        interaction: discord.Interaction,
        question: app_commands.Range[str, 1, limits.QUESTION_CHARACTERS],
        match: str = "",
    ) -> None:
        async def obey(visit: Visit) -> list[Answer]:
            named = f"#{match.strip().lstrip('#＃')} " if match.strip() else ""
            return await router.obey("ask", visit, named + await as_shown(question, interaction, router))

        await answer_later(interaction, obey)

    @tree.command(description=described("command.profile"))
    @app_commands.describe(member=described("option.whose_profile"))
    async def profile(interaction: discord.Interaction, member: discord.User | None = None) -> None:
        whose = f"{PLATFORM}:{member.id}" if member else ""
        await answer_later(interaction, lambda visit: router.obey("profile", visit, whose))

    @tree.command(description=described("command.history"))
    @app_commands.describe(words=described("option.words"))
    async def history(interaction: discord.Interaction, words: str = "") -> None:
        await answer_later(interaction, lambda visit: router.obey("history", visit, words))


def _answer_failures(tree: app_commands.CommandTree[Any], router: Router) -> None:
    @tree.error
    async def _on_error(interaction: discord.Interaction, error: app_commands.AppCommandError) -> None:
        is_outdated = isinstance(error, app_commands.CommandNotFound | app_commands.CommandSignatureMismatch)
        if not is_outdated:
            log.error("A Discord command failed.", exc_info=error)
        words = router.words_for(visit_of(interaction))
        await tell(interaction, [words("typed.outdated" if is_outdated else "refusal.internal")])
