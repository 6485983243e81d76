"""Names for Telegram's chats, topics and messages that still hold after a group becomes a supergroup."""

import asyncio
from collections.abc import Iterable
from dataclasses import dataclass

from telegram import MaybeInaccessibleMessage, Message

from hustings.storage.records.metadata import Metadata

PLATFORM = "telegram"
REMEMBERED_FACTS = 10_000
_AFTER_MOVE = "s"
_SUPERGROUPS_BELOW = -(10**12)


@dataclass(frozen=True, slots=True)
class Spot:
    """A chat, or one topic of it."""

    first_id: int
    chat_id: int  # differs once the group has become a supergroup
    topic: int | None = None  # None in General, which has no id

    @property
    def community(self) -> str:
        return f"{PLATFORM}:{self.first_id}"

    @property
    def place(self) -> str:
        """A chat with topics never moves again, so a topic goes by the id that a link to it needs."""
        return f"{self.chat_id}:{self.topic}" if self.topic else str(self.first_id)

    @property
    def is_private(self) -> bool:
        return self.chat_id > 0

    @property
    def may_have_topics(self) -> bool:
        return self.chat_id < _SUPERGROUPS_BELOW

    def name_of(self, number: int) -> str:
        """A supergroup numbers its messages afresh. Their names are longer, so they sort after the old group's."""
        return str(number) if self.chat_id == self.first_id else f"{_AFTER_MOVE}{number:010}"

    def number_of(self, message_id: str) -> int | None:
        """None for a message of the old group, whose number now means another message."""
        if self.chat_id != self.first_id and not message_id.startswith(_AFTER_MOVE):
            return None
        return int(message_id.removeprefix(_AFTER_MOVE))


def topic_link(place: str) -> str:
    chat_id, _, topic = place.partition(":")
    return f"https://t.me/c/{chat_id.removeprefix('-100')}/{topic or 1}"


def private_link(bot: str, reference: str) -> str:
    """Opens a private chat, and sends `/start` with the reference, which may hold no colon."""
    return f"https://t.me/{bot}?start={reference.replace(':', '_')}"


class Chats:
    def __init__(self, metadata: Metadata) -> None:
        self._metadata = metadata
        self._known: dict[str, str | None] = {}

    async def at(self, place: str) -> Spot:
        chat_id, _, topic = place.partition(":")
        return await self.find(int(chat_id), int(topic) if topic else None)

    async def of(self, message: MaybeInaccessibleMessage) -> Spot:
        # A chain of replies has a thread id too, even in General.
        topic = message.message_thread_id if isinstance(message, Message) and message.is_topic_message else None
        return await self.find(message.chat.id, topic)

    async def find(self, chat_id: int, topic: int | None = None) -> Spot:
        first, current = await self._get(f"{chat_id} was"), await self._get(f"{chat_id} became")
        return Spot(int(first or chat_id), int(current or chat_id), topic)

    async def recall(self, chat_ids: Iterable[int]) -> None:
        """Read what `find` will need all at once, since each read by itself may wait for a disk sync."""
        await asyncio.gather(*(self._get(f"{chat_id} {move}") for chat_id in chat_ids for move in ("was", "became")))

    async def moved(self, old_id: int, new_id: int) -> None:
        await self._put(f"{new_id} was", str(old_id))
        await self._put(f"{old_id} became", str(new_id))

    async def topic_for(self, chat: str, message_id: str) -> str | None:
        return await self._get(f"topic for {chat} {message_id}")

    async def is_our_topic(self, spot: Spot) -> bool:
        return bool(spot.topic and await self._get(f"{spot.place} opened for"))

    async def opened(self, place: str, chat: str, message_id: str) -> None:
        await self._put(f"topic for {chat} {message_id}", place)
        await self._put(f"{place} opened for", message_id)

    async def _get(self, name: str) -> str | None:
        if name in self._known:
            return self._known[name]
        value = await self._metadata.get(f"{PLATFORM} {name}")
        if len(self._known) >= REMEMBERED_FACTS:
            self._known.clear()
        return self._known.setdefault(name, value)  # it may have been put meanwhile

    async def _put(self, name: str, value: str) -> None:
        await self._metadata.put(f"{PLATFORM} {name}", value)
        self._known[name] = value
