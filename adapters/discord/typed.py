"""A command that came as ordinary text, as it does in a reply. It is answered in the open, with a button if it can."""

from contextlib import suppress

import discord

from hustings.adapters.chat.desk import Desk
from hustings.adapters.chat.port import (
    Card,
    ChatPort,
    ChatUnavailable,
    MessageRefused,
    PlaceGone,
    RepliedTo,
    buttons_under,
    text_of_answer,
)
from hustings.adapters.discord.people import command_in, visit_by


async def take_command(message: discord.Message, us: int, desk: Desk, port: ChatPort) -> bool:
    """Whether it was one."""
    if (command := command_in(message, us)) is None:
        return False
    visit = visit_by(message)
    answers = await desk.offer(command.name, visit, command.rest, _replied_to(message))
    card = Card("", "\n\n".join(map(text_of_answer, answers)), buttons=tuple(buttons_under(answers)), ping=visit.member)
    with suppress(ChatUnavailable, MessageRefused, PlaceGone):  # one try: the member can ask again
        await port.send(visit.chat, port.layout(card)[-1], f"answer to {message.id}", None)
    return True


def _replied_to(message: discord.Message) -> RepliedTo | None:
    reference = message.reference
    if reference is None or reference.type is not discord.MessageReferenceType.reply:
        return None
    parent = reference.resolved if isinstance(reference.resolved, discord.Message) else None
    texts = [parent.content, *(embed.footer.text or embed.description for embed in parent.embeds)] if parent else []
    return RepliedTo(str(reference.message_id), "\n".join(filter(None, texts)))
