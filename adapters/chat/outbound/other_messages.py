"""Keeps track of our messages that tell of a match but are not its cards, so that they go when it is erased."""

from collections.abc import Iterable
from contextlib import suppress

from hustings.adapters.chat.outbound.takedowns import REFERENCE
from hustings.adapters.chat.port import ChatPort, ChatUnavailable, MessageGone, MessageRefused, PlaceGone
from hustings.bot.core.refusals import Refusal
from hustings.storage.store import Store


class OtherMessages:
    def __init__(self, store: Store, port: ChatPort) -> None:
        self._store = store
        self._port = port

    async def matches_named_in(self, community: str, text: str) -> list[str]:
        with suppress(Refusal):  # an answer must get through even while the database is down
            found = [await self._store.log.with_short_id(community, short) for short in set(REFERENCE.findall(text))]
            return list(filter(None, found))
        return []

    async def keep(self, match_ids: Iterable[str], place: str, message_id: str) -> None:
        with suppress(Refusal, ChatUnavailable, MessageGone, MessageRefused, PlaceGone):
            for match_id in match_ids:
                if not await self._store.cursors.save_aside(match_id, place, message_id):  # it was erased meanwhile
                    await self._port.delete(place, message_id)
