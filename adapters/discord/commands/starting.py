"""The slash commands that start a match."""

from collections.abc import Callable
from typing import Any, Literal, TypeVar

import discord
from discord import app_commands

from hustings.adapters.chat.inbound.command_names import OPTIONS
from hustings.adapters.chat.inbound.parser import merged, read_options
from hustings.adapters.chat.inbound.router import Router
from hustings.adapters.chat.port import Answer, Visit
from hustings.adapters.discord.answers import answer_later
from hustings.adapters.discord.commands.descriptions import described
from hustings.adapters.discord.files import uploads
from hustings.adapters.discord.inbound import as_shown
from hustings.adapters.discord.people import mentioned_in
from hustings.bot.core.input import limits
from hustings.bot.engine.material.items import MAX_MESSAGES
from hustings.bot.formats.public_names import Role

T = TypeVar("T")
MOST_CHOICES = 25
_FILES = ("file", "file2", "file3")  # an option holds one


def add_starting_commands(tree: app_commands.CommandTree[Any], router: Router) -> None:
    def describe(kind: str) -> Callable[[T], T]:
        topic = described("option.debate_topic" if kind == "debate" else "option.topic")
        others = {name: described(f"option.{name}") for name in (*OPTIONS[kind], *_FILES)}
        return app_commands.describe(topic=topic, **others)

    async def start(
        interaction: discord.Interaction,
        kind: str,
        topic: str,
        *values: object,
        files: tuple[discord.Attachment | None, ...],
    ) -> None:
        async def ask(visit: Visit) -> list[Answer]:
            # An option that wasn't picked from the list is left in the topic's field.
            bare_topic, typed = read_options(topic, OPTIONS[kind])
            picked = {name: value for name, value in zip(OPTIONS[kind], values, strict=True) if value is not None}
            options = merged(picked, typed)
            seats = (options.get(role) for role in (*Role, "advisers"))
            mentioned = await mentioned_in(interaction, *(seat for seat in seats if isinstance(seat, str)))
            if context := options.get("context"):
                options["context"] = await as_shown(str(context), interaction, router)
            shown = await as_shown(bare_topic, interaction, router)
            return await router.start(kind, visit, shown, options, mentioned, uploads(files))

        await answer_later(interaction, ask)

    formats = router.formats if len(router.formats) <= MOST_CHOICES else ()  # with no list, any name can be typed

    @tree.command(description=described("command.debate"))
    @describe("debate")
    @app_commands.choices(format=[app_commands.Choice(name=name, value=name) for name in formats])
    async def debate(
        interaction: discord.Interaction,
        topic: app_commands.Range[str, 1, limits.TOPIC_CHARACTERS] = "",
        rounds: app_commands.Range[int, 1, limits.MAX_ROUNDS] | None = None,
        pro: str | None = None,
        con: str | None = None,
        judge: str | None = None,
        seconds: app_commands.Range[int, 1, limits.MAX_TURN_SECONDS] | None = None,
        language: str | None = None,
        format: str | None = None,  # noqa: A002 (it names the option)
        pace: Literal["chat", "full"] | None = None,
        length: app_commands.Range[int, limits.SHORTEST_LENGTH, limits.MAX_SPEECH_CHARACTERS] | None = None,
        vote: bool | None = None,
        rated: bool | None = None,
        sides: Literal["fixed", "random"] | None = None,
        research: bool | None = None,
        file: discord.Attachment | None = None,
        file2: discord.Attachment | None = None,
        file3: discord.Attachment | None = None,
    ) -> None:
        terms = (seconds, language, format, pace, length, vote, rated, sides, research)
        await start(interaction, "debate", topic, rounds, pro, con, judge, *terms, files=(file, file2, file3))

    @tree.command(description=described("command.brainstorm"))
    @describe("brainstorm")
    async def brainstorm(
        interaction: discord.Interaction,
        topic: app_commands.Range[str, 1, limits.TOPIC_CHARACTERS],
        rounds: app_commands.Range[int, 1, limits.MAX_ROUNDS] | None = None,
        strategist: str | None = None,
        executor: str | None = None,
        chair: str | None = None,
        advisers: str | None = None,
        mode: Literal["auto", "agents", "simulated", "manual"] | None = None,
        deliver: bool | None = None,
        context: str | None = None,
        seconds: app_commands.Range[int, 1, limits.MAX_TURN_SECONDS] | None = None,
        language: str | None = None,
        read: app_commands.Range[int, 1, MAX_MESSAGES] | None = None,
        research: bool | None = None,
        file: discord.Attachment | None = None,
        file2: discord.Attachment | None = None,
        file3: discord.Attachment | None = None,
    ) -> None:
        seats, terms = (strategist, executor, chair, advisers), (mode, deliver, context, seconds, language, read)
        await start(interaction, "brainstorm", topic, rounds, *seats, *terms, research, files=(file, file2, file3))

    @tree.command(description=described("command.practice"))
    @app_commands.describe(**{name: described(f"option.{name}") for name in ("topic", *OPTIONS["practice"])})
    @app_commands.choices(format=[app_commands.Choice(name=name, value=name) for name in formats])
    async def practice(
        interaction: discord.Interaction,
        topic: app_commands.Range[str, 1, limits.TOPIC_CHARACTERS] | None = None,
        level: Literal["novice", "club", "champion"] | None = None,
        side: Literal["pro", "con"] | None = None,
        format: str | None = None,  # noqa: A002 (it names the option)
    ) -> None:
        await start(interaction, "practice", topic or "", level, side, format, files=())
