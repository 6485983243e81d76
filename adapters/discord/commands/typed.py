"""A command that came as ordinary text, as it does in a reply. It is answered in the open, with a button if it can."""

import discord

from hustings.adapters.chat.inbound.router import Router
from hustings.adapters.chat.port import RepliedTo
from hustings.adapters.discord.answers import answer_in_the_open
from hustings.adapters.discord.commands.pointing import offer_start
from hustings.adapters.discord.people import command_in, visit_by
from hustings.bot.core.terms import Kind


async def take_command(message: discord.Message, us: int, router: Router, *, edited: bool = False) -> bool:
    """Whether it was one."""
    if (command := command_in(message, us)) is None:
        return False
    visit = visit_by(message)
    if not edited:
        answers = offer_start(router, command.name, command.rest, message) if command.name in tuple(Kind) else []
        answers = answers or await router.offer(command.name, visit, command.rest, _replied_to(message))
        await answer_in_the_open(message, answers)
    elif message.edited_at:  # a link's preview comes as an edit too
        await answer_in_the_open(message, [router.words_for(visit)("typed.edited")])
    return True


def _replied_to(message: discord.Message) -> RepliedTo | None:
    reference = message.reference
    if reference is None or reference.type is not discord.MessageReferenceType.reply:
        return None
    parent = reference.resolved if isinstance(reference.resolved, discord.Message) else None
    texts = [parent.content, *(embed.footer.text or embed.description for embed in parent.embeds)] if parent else []
    return RepliedTo(str(reference.message_id), "\n".join(filter(None, texts)))
