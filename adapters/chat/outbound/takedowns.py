"""Takes our own messages about an erased match out of its chat, one by one, through any restart or outage."""

import logging
import re
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field

from pydantic import TypeAdapter

from hustings.adapters.chat.outbound.message_store import MessageStore
from hustings.adapters.chat.port import Card, ChatPort, MessageGone, MessageRefused, PlaceGone
from hustings.adapters.chat.render.cards import reference_to
from hustings.bot.core.state import Match
from hustings.bot.engine.runtime.host import Host
from hustings.bot.engine.runtime.outages import despite_outage
from hustings.bot.engine.runtime.tasks import Tasks
from hustings.bot.locales import Words

log = logging.getLogger(__name__)

REFERENCE = re.compile(r"#([0-9a-f]{8})\b")


@dataclass(slots=True)
class _Owed:
    """Stored, and holds no word of the match."""

    language: str
    chat: str
    place: str  # its thread, or else the chat
    messages: list[tuple[str, str]] = field(default_factory=list)  # the place and id of each
    told: bool = False
    searched: bool = False


_AS_JSON = TypeAdapter(_Owed)


class Takedowns:
    def __init__(self, host: Host, port: ChatPort, tasks: Tasks) -> None:
        self._host = host
        self._port = port
        self._tasks = tasks
        self._prefix = f"takedown {port.platform} "
        self._running: set[str] = set()

    async def plan(self, state: Match) -> None:
        """Just before the match is erased, which takes the record of its messages with it."""
        cursor, posts = await self._host.store.cursors.load(state.id)
        chat = state.terms.origin.chat if state.terms.origin else ""
        # The chat's own first, since more people see those.
        messages = sorted({(post.place, post.message_id) for post in posts}, key=lambda each: (each[0] != chat, each))
        owed = _Owed(state.terms.language, chat, cursor.place or chat, messages)
        await self._host.store.metadata.put(self._prefix + state.id, _AS_JSON.dump_json(owed).decode())

    async def resume(self) -> None:
        for match_id in await self._host.store.metadata.under(self._prefix):
            self.begin(match_id)

    def begin(self, match_id: str) -> None:
        if match_id not in self._running:
            self._running.add(match_id)
            self._tasks.spawn(self._run(match_id)).add_done_callback(lambda _task: self._running.discard(match_id))

    async def _run(self, match_id: str) -> None:
        metadata, name, clock = self._host.store.metadata, self._prefix + match_id, self._host.clock
        saved = await despite_outage(clock, lambda: metadata.get(name))
        unerased = await despite_outage(clock, lambda: self._host.find(match_id))
        if unerased or saved is None:  # the erasure failed, or is yet to be committed
            return
        owed = _AS_JSON.validate_json(saved)
        takedown = _Takedown(
            self._port, MessageStore(self._host, self._port, match_id, (), resumed=False), match_id, owed
        )
        while await takedown.take_a_step():
            await despite_outage(clock, lambda: metadata.put(name, _AS_JSON.dump_json(owed).decode()))
        await despite_outage(clock, lambda: metadata.drop(name))


class _Takedown:
    """Each step may be done twice with no harm."""

    def __init__(self, port: ChatPort, messages: MessageStore, match_id: str, owed: _Owed) -> None:
        self._port = port
        self._messages = messages
        self._match_id = match_id
        self._reference = reference_to(match_id)
        self._owed = owed
        self._words = Words(owed.language)

    async def take_a_step(self) -> bool:
        """False once there is none left."""
        owed = self._owed
        if not owed.searched:
            for place in {owed.chat, owed.place}:
                owed.messages += [each for each in await self._strays_in(place) if each not in owed.messages]
            owed.searched = True
        elif not owed.told:
            await self._tell()
            owed.told = True
        elif owed.messages:
            await self._take_down(*owed.messages.pop(0))
        else:
            return False
        return True

    async def _strays_in(self, place: str) -> list[tuple[str, str]]:
        """Messages that are not on record, as after a send with no answer, where the platform can list them."""
        found = await self._messages.patiently(lambda: self._port.own_messages(place, None))
        is_its_thread = place != self._owed.chat
        return [
            (place, message_id)
            for message_id, signature in found.items()
            if signature.endswith(self._reference) or (is_its_thread and signature and not REFERENCE.search(signature))
        ]

    async def _tell(self) -> None:
        """This also wakes an archived thread, so that it can be renamed."""
        words, place = self._words, self._owed.place
        heading, body = words("notice.erased_heading"), words("notice.erased")
        notice = self._port.layout(Card(heading, body, footer=self._reference, language=words.language))[0]
        await self._if_possible(lambda: self._port.send(place, notice, f"{self._match_id} erased", None))
        if place != self._owed.chat:
            name = words("erasing.thread_name", reference=self._reference)
            await self._if_possible(lambda: self._port.rename_thread(place, name))

    async def _take_down(self, place: str, message_id: str) -> None:
        try:
            await self._messages.patiently(lambda: self._port.delete(place, message_id))
        except MessageRefused:
            blank = self._port.layout(Card("", self._words("erasing.blank"), language=self._words.language))[0]
            await self._if_possible(lambda: self._port.blank(place, message_id, blank))
        except MessageGone:
            pass
        except PlaceGone:  # more tries would only count against us
            log.info("Messages of %s stay in a place that is gone, or closed to us.", self._match_id)
            self._owed.messages = [each for each in self._owed.messages if each[0] != place]

    async def _if_possible(self, call: Callable[[], Awaitable[object]]) -> None:
        with suppress(MessageGone, MessageRefused, PlaceGone):
            await self._messages.patiently(call)
