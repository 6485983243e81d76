"""Keeps a delivery going for every match that a platform's chats have yet to hear the end of."""

import logging

from hustings.adapters.chat.board import Board
from hustings.adapters.chat.delivery import Delivery
from hustings.adapters.chat.port import ChatPort, Reply
from hustings.bot.engine.host import Host
from hustings.bot.engine.live import Signal
from hustings.bot.engine.tasks import Tasks

log = logging.getLogger(__name__)

RESTART_SECONDS = 5


class Courier:
    def __init__(self, host: Host, port: ChatPort) -> None:
        self._host = host
        self._port = port
        self._tasks = Tasks()
        self._following: set[str] = set()
        self._loading: set[str] = set()
        self._loaded = Signal()
        self._deliveries: dict[str, Delivery] = {}

    async def aclose(self) -> None:
        await self._tasks.cancel()

    async def catch_up(self) -> None:
        """Whenever the platform connects afresh, since whatever was said meanwhile was not passed on."""
        for delivery in self._deliveries.values():
            delivery.look_for_missed_replies()
        for match_id in await self._host.store.cursors.owed(self._port.platform):
            self.follow(match_id, resumed=True)

    def follow(self, match_id: str, *, resumed: bool = False) -> None:
        if match_id not in self._following:
            self._following.add(match_id)
            self._loading.add(match_id)
            self._tasks.spawn(self._follow(match_id, resumed))

    async def hear(self, reply: Reply) -> None:
        while self._loading:  # just after a start, the match that it is for may not be taken up yet
            await self._loaded.next().wait()
        for delivery in [each for each in self._deliveries.values() if each.place == reply.place]:
            await delivery.hear(reply)

    async def _follow(self, match_id: str, resumed: bool) -> None:
        while True:
            try:
                await self._deliver(match_id, resumed)
            except Exception:
                log.exception("Posting %s failed, and is tried again in %d s.", match_id, RESTART_SECONDS)
                await self._host.clock.sleep(RESTART_SECONDS)
                resumed = True
            else:
                self._following.discard(match_id)
                return

    async def _deliver(self, match_id: str, resumed: bool) -> None:
        try:
            live = await self._host.find(match_id)
            if live is None or live.state.terms.origin is None:
                return
            cursor, posts = await self._host.store.cursors.load(match_id)
        finally:
            self._loading.discard(match_id)
            self._loaded.fire()
        board = Board(self._host, self._port, match_id, posts, resumed=resumed)
        delivery = Delivery(self._host, self._port, live, live.state.terms.origin.chat, cursor, board)
        self._deliveries[match_id] = delivery
        try:
            await delivery.run()
        finally:
            del self._deliveries[match_id]
