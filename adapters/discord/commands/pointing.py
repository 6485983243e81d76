"""Starts a match about a message. A slash command can't be a reply, so there is a menu command, and a button."""

from functools import partial
from typing import Any

import discord
from discord import app_commands

from hustings.adapters.chat.inbound.command_names import OPTIONS
from hustings.adapters.chat.inbound.parser import read_options
from hustings.adapters.chat.inbound.router import Router
from hustings.adapters.chat.material.in_messages import pointed_at
from hustings.adapters.chat.port import Answer, Button, Choices, Form, Visit
from hustings.adapters.discord.answers import acknowledged
from hustings.adapters.discord.commands.descriptions import described
from hustings.adapters.discord.files import files_in
from hustings.adapters.discord.inbound import modal_for
from hustings.adapters.discord.mentions import in_words, text_in
from hustings.adapters.discord.people import members_in, visit_by, visit_of
from hustings.bot.core.input.limits import TOPIC_CHARACTERS
from hustings.bot.core.terms import Kind


def add_message_commands(tree: app_commands.CommandTree[Any], router: Router) -> None:
    def add(kind: str) -> None:
        @tree.context_menu(name=described(f"message_menu.{kind}"))
        async def _command(interaction: discord.Interaction, message: discord.Message) -> None:
            # Only now is its content shown to a bot without the Message Content intent.
            visit = visit_of(interaction)
            words, action = (
                router.words_for(visit),
                router.held.keep(visit, partial(_start, router, kind, message, None)),
            )
            form = Form(
                action, words(f"message_menu.{kind}"), words(f"message_menu.{kind}_label"), 1, TOPIC_CHARACTERS, ""
            )
            await acknowledged(interaction.response.send_modal(modal_for(form)))

    for kind in Kind:
        add(kind.value)


def offer_start(router: Router, kind: str, typed: str, command: discord.Message) -> list[Answer]:
    """For a command that came as text. Only a press tells who is an admin. With no material, it gives nothing."""
    visit, parent = visit_by(command), command.reference.resolved if command.reference else None
    words = router.words_for(visit)
    about = parent if isinstance(parent, discord.Message) and not parent.author.bot else None
    if about and not (about.content or about.attachments or about.message_snapshots):
        return [words("message_menu.hidden", name=words(f"message_menu.{kind}"))]
    if not (typed and (about or command.attachments)):
        return []
    action = router.held.keep(visit, lambda presser, _text: _start(router, kind, about, command, presser, typed))
    return [Choices(words("message_menu.confirm"), (Button(words("message_menu.start"), action),))]


async def _start(
    router: Router, kind: str, about: discord.Message | None, command: discord.Message | None, visit: Visit, typed: str
) -> list[Answer]:
    topic, options = read_options(typed, OPTIONS[kind])
    zone, mentioned = router.zone_of(visit.community), members_in(command) if command else {}
    material = files_in(command) if command else ()
    if about:
        quoted = pointed_at(about.author.display_name, text_in(about, 0, zone), options, OPTIONS[kind])
        material = (*quoted, *files_in(about), *material)
    if command:
        topic = in_words(topic, {str(user.id): user.display_name for user in command.mentions}, command.guild, zone)
    return await router.start(kind, visit, topic, options, mentioned, material)
