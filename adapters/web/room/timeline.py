"""The room's messages: stored first, and then shown to every open page."""

import asyncio
from dataclasses import dataclass, field, replace

from hustings.adapters.chat.port import MessageGone, MessageRefused, PlaceGone
from hustings.adapters.web.room.messages import CHAT, COMMUNITY, Content, Message, anchor_of
from hustings.bot.engine.runtime.host import Host
from hustings.storage.tables import RoomMessageRow

PAGE_MESSAGES = 50
LISTED_THREADS = 40


@dataclass(frozen=True, slots=True)
class Thread:
    place: str
    match_id: str
    title: str


@dataclass(eq=False, slots=True)
class Reader:
    """An open page. A slow one skips to each message's newest text, or starts afresh, and holds nobody up."""

    member_id: int
    place: str
    unsent: dict[int, Message] = field(default_factory=dict)
    removed: list[int] = field(default_factory=list)
    afresh: bool = True
    woken: asyncio.Event = field(default_factory=asyncio.Event)


class Timeline:
    def __init__(self, host: Host) -> None:
        self.readers: list[Reader] = []  # oldest first
        self.threads: list[Thread] = []  # newest first
        self._host = host
        self._stored = host.store.room_messages
        self._drafts: dict[int, Message] = {}  # a disk sync is too dear for each few words

    async def reload(self) -> None:
        """At the start, and after a match has been erased along with its messages."""
        self._drafts = {each.id: each for each in self._drafts.values() if each.match_id in self._host.live}
        stored = await self._stored.threads(COMMUNITY, CHAT, LISTED_THREADS)
        self.threads = sorted((Thread(*row) for row in stored), key=lambda each: -(anchor_of(each.place) or 0))
        for reader in self.readers:
            reader.afresh = True
        self.wake()

    def list_thread(self, thread: Thread) -> None:
        if thread not in self.threads:
            self.threads = [thread, *self.threads][:LISTED_THREADS]
            self.wake()

    def wake(self) -> None:
        for reader in self.readers:
            reader.woken.set()

    async def add(
        self,
        key: str,
        place: str,
        match_id: str | None,
        content: Content,
        *,
        author: int | None = None,
        file: bytes | None = None,
        image: bytes | None = None,
    ) -> tuple[Message, bool]:
        """Also returns whether it is new. A second try with the same key adds nothing."""
        row = RoomMessageRow(
            id=0,
            key=key,
            place=place,
            match_id=match_id,
            author=author,
            sent_at=self._host.clock.now(),
            content=content.stored(),
            file=file,
            image=image,
        )
        added = await self._stored.add(row)
        if added is None:
            raise PlaceGone
        row.id, is_new = added
        message = Message.of(row)
        if is_new:
            self._show(message)
        return message, is_new

    async def edit(self, message_id: int, content: Content) -> None:
        earlier = await self.find(message_id)
        if earlier is None:
            raise MessageGone
        content = replace(content, has_thread=content.has_thread or earlier.content.has_thread)
        message = replace(earlier, content=content)
        if content.draft:
            self._drafts[message_id] = message
        else:
            await self._stored.rewrite(message_id, content.stored())
            self._drafts.pop(message_id, None)
        self._show(message)

    async def remove(self, message_id: int) -> None:
        message = await self.find(message_id)
        if message is None:
            raise MessageGone
        if message.content.has_thread:  # its thread would go with it
            raise MessageRefused
        await self._stored.remove(message_id)
        self._drafts.pop(message_id, None)
        for reader in self.readers:
            if message.shows_in(reader.place):
                reader.unsent.pop(message_id, None)
                reader.removed.append(message_id)
                if len(reader.removed) > PAGE_MESSAGES:
                    reader.removed, reader.afresh = [], True
                reader.woken.set()

    async def find(self, message_id: int | None) -> Message | None:
        if message_id is None:
            return None
        if draft := self._drafts.get(message_id):
            return draft
        row = await self._stored.find(message_id)
        return Message.of(row) if row else None

    async def whole_text(self, message_id: int) -> str:
        """A file of ours, such as the minutes, says more than the card that it comes on."""
        if file := await self._stored.attachment(message_id, "file"):
            return file.decode()
        message = await self.find(message_id)
        return message.content.body if message else ""

    async def page(self, place: str, before: int | None, count: int = PAGE_MESSAGES) -> tuple[list[Message], bool]:
        """Oldest first, and whether there are older ones. A thread begins with the message that it is under."""
        rows = await self._stored.page(place, before, count + 1)
        more = len(rows) > count
        anchor = None if more else await self.find(anchor_of(place))
        messages = [self._drafts.get(row.id) or Message.of(row) for row in rows[-count:]]
        return [anchor, *messages] if anchor else messages, more

    def _show(self, message: Message) -> None:
        for reader in self.readers:
            if message.shows_in(reader.place):
                reader.unsent[message.id] = message
                if len(reader.unsent) > PAGE_MESSAGES:
                    reader.unsent, reader.afresh = {}, True
                reader.woken.set()
