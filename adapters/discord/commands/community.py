"""The slash commands for a community's motions, standings, moderation, events and settings."""

from typing import Any, Literal

import discord
from discord import app_commands

from hustings.adapters.chat.club.command import EVENT_OPTIONS, option_key
from hustings.adapters.chat.commands.settings import SETTINGS
from hustings.adapters.chat.inbound.parser import merged, read_options
from hustings.adapters.chat.inbound.router import Router
from hustings.adapters.chat.port import Answer, Visit
from hustings.adapters.discord.answers import answer_later
from hustings.adapters.discord.commands.descriptions import described
from hustings.adapters.discord.inbound import as_shown
from hustings.adapters.discord.people import mentioned_in, roles_in, subject_of
from hustings.bot.core.input import limits
from hustings.bot.formats.public_names import Role

_Who = Literal["anyone", "admins", "default"]


def add_motion_commands(tree: app_commands.CommandTree[Any], router: Router) -> None:
    group = app_commands.Group(name="motion", description=described("command.motion"))

    @group.command(description=described("subcommand.motion_add"))
    @app_commands.describe(motion=described("option.motion"))
    async def add(
        interaction: discord.Interaction, motion: app_commands.Range[str, 1, limits.TOPIC_CHARACTERS]
    ) -> None:
        async def obey(visit: Visit) -> list[Answer]:
            return await router.obey("motion", visit, f"add {await as_shown(motion, interaction, router)}")

        await answer_later(interaction, obey)

    @group.command(name="list", description=described("subcommand.motion_list"))
    async def show(interaction: discord.Interaction) -> None:
        await answer_later(interaction, lambda visit: router.obey("motion", visit, "list"))

    @group.command(description=described("subcommand.motion_drop"))
    @app_commands.describe(number=described("option.motion_number"))
    async def drop(interaction: discord.Interaction, number: app_commands.Range[int, 1]) -> None:
        await answer_later(interaction, lambda visit: router.obey("motion", visit, f"drop {number}"))

    tree.add_command(group)


def add_moderation(tree: app_commands.CommandTree[Any], router: Router) -> None:
    @tree.command(description=described("command.standings"))
    @app_commands.describe(season=described("option.season"))
    async def standings(interaction: discord.Interaction, season: str = "") -> None:
        await answer_later(interaction, lambda visit: router.obey("standings", visit, season))

    @tree.command(description=described("command.mod"))  # with subcommands, it could not be sent bare
    @app_commands.describe(
        match=described("option.match"),
        **{name: described(f"option.mod_{name}") for name in ("action", "member", "reason", "season")},
    )
    async def mod(
        interaction: discord.Interaction,
        action: Literal["ban", "unban", "void", "season"] | None = None,
        member: discord.Member | discord.User | None = None,
        match: str = "",
        reason: str = "",
        season: str = "",
    ) -> None:
        async def ask(visit: Visit) -> list[Answer]:
            named = member.mention if member else ""
            if action == "void":
                named = match and f"#{match.strip().lstrip('#＃')}"
            why = await as_shown(reason, interaction, router)
            typed = f"season {season}" if action == "season" else " ".join(filter(None, (action, named, why)))
            return await router.moderate(visit, typed, {member.mention: subject_of(member)} if member else {})

        await answer_later(interaction, ask)


def add_event(tree: app_commands.CommandTree[Any], router: Router) -> None:
    @tree.command(description=described("command.event"))
    @app_commands.describe(**{name: described(option_key(name)) for name in ("when", *EVENT_OPTIONS)})
    async def event(
        interaction: discord.Interaction,
        when: str = "",
        kind: Literal["night", "knockout", "swiss", "league"] | None = None,
        every: str | None = None,
        name: str | None = None,
        rounds: app_commands.Range[int, 1, limits.MAX_ROUNDS] | None = None,
        con: str | None = None,
        judge: str | None = None,
        seconds: app_commands.Range[int, 1, limits.MAX_TURN_SECONDS] | None = None,
        language: str | None = None,
        format: str | None = None,  # noqa: A002 (it names the option)
        pace: Literal["chat", "full"] | None = None,
        length: app_commands.Range[int, limits.SHORTEST_LENGTH, limits.MAX_SPEECH_CHARACTERS] | None = None,
        vote: bool | None = None,
        rated: bool | None = None,
        research: bool | None = None,
    ) -> None:
        values = (kind, every, name, rounds, con, judge, seconds, language, format, pace, length, vote, rated, research)
        picked = {option: value for option, value in zip(EVENT_OPTIONS, values, strict=True) if value is not None}
        bare, typed = read_options(when, EVENT_OPTIONS)
        await answer_later(interaction, lambda visit: router.event(visit, bare, merged(picked, typed)))


def add_settings(tree: app_commands.CommandTree[Any], router: Router) -> None:
    keys = {name: "seat" if name in tuple(Role) and name != Role.JUDGE else name for name in SETTINGS}

    @tree.command(description=described("command.settings"))
    @app_commands.describe(**{name: described(f"setting_option.{key}") for name, key in keys.items()})
    async def settings(
        interaction: discord.Interaction,
        language: str | None = None,
        timezone: str | None = None,
        format: str | None = None,  # noqa: A002 (it names the setting)
        length: str | None = None,
        pro: str | None = None,
        con: str | None = None,
        judge: str | None = None,
        strategist: str | None = None,
        executor: str | None = None,
        chair: str | None = None,
        start: _Who | None = None,
        any_bot: _Who | None = None,
        match_budget: str | None = None,  # text, so that it can be `default`
        member_budget: str | None = None,
        community_budget: str | None = None,
        about: str | None = None,
        moderators: str | None = None,
        research: Literal["on", "off"] | None = None,
    ) -> None:
        seats, budgets = (pro, con, judge, strategist, executor, chair), (match_budget, member_budget, community_budget)
        given = zip(
            SETTINGS,
            (language, timezone, format, length, *seats, start, any_bot, *budgets, about, moderators, research),
            strict=True,
        )
        changes = {name: value for name, value in given if value is not None}

        async def ask(visit: Visit) -> list[Answer]:
            named = await mentioned_in(interaction, moderators or "") | roles_in(interaction, moderators or "")
            return await router.settings(visit, changes, named)

        await answer_later(interaction, ask)
