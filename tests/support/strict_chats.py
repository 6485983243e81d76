"""The chat stand-ins with all of their platforms' rate limits enforced, on a supplied clock."""

import math
from collections import defaultdict, deque

from tests.support.discord_limits import Buckets
from tests.support.discord_server import DiscordStandIn
from tests.support.telegram_server import TelegramStandIn, flood

DISCORD_A_SECOND, TELEGRAM_A_SECOND = 50, 30
# Telegram's "about one a second" in a chat, which allows bursts.
BURST_CALLS, BURST_SECONDS = 5, 5


class Window:
    """At most so many calls in any stretch of that length."""

    def __init__(self, calls, seconds):
        self._seconds, self._times = seconds, deque(maxlen=calls)

    def wait(self, now):
        return max(0, self._times[0] + self._seconds - now) if len(self._times) == self._times.maxlen else 0

    def count(self, now):
        self._times.append(now)


class StrictDiscord(DiscordStandIn):
    def __init__(self, clock):
        super().__init__()
        self.clock, self.buckets = clock, Buckets(clock.now, haste=1)
        self._overall = Window(DISCORD_A_SECOND, 1)

    async def _handle(self, route, handler, request):
        if not route.startswith(("/interactions", "/webhooks")):  # answers to interactions are exempt
            if wait := self._overall.wait(self.clock.now()):
                return self._slow_down(wait, "global")
            self._overall.count(self.clock.now())
        return await super()._handle(route, handler, request)


class StrictTelegram(TelegramStandIn):
    def __init__(self, clock):
        super().__init__(clock)
        self.too_fast = []
        self.accepted = lambda call: None  # told of each call that gets past the limits
        self._overall = Window(TELEGRAM_A_SECOND, 1)
        self._chats = defaultdict(lambda: Window(BURST_CALLS, BURST_SECONDS))

    def _obstacle(self, call):
        now, windows = self.clock.now(), {"overall": self._overall, "chat": self._chats[call.body["chat_id"]]}
        for scope, window in windows.items():
            if wait := window.wait(now):
                self.too_fast.append(scope)
                return flood(math.ceil(wait))
        for window in windows.values():
            window.count(now)
        refused = super()._obstacle(call)
        if refused is None:
            self.accepted(call)
        elif refused.status == 429:
            self.too_fast.append("group")
        return refused
