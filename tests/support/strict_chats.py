"""The chat stand-ins with all of their platforms' rate limits enforced, on a supplied clock."""

import math
from collections import defaultdict, deque

from tests.support.discord_server import DiscordStandIn, answer
from tests.support.telegram_server import TelegramStandIn, flood

DISCORD_A_SECOND, TELEGRAM_A_SECOND = 50, 30
# Discord's bucket for one route in one channel; and Telegram's "about one a second" in a chat, which allows bursts.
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
        self.clock, self.too_fast = clock, []
        self._overall = Window(DISCORD_A_SECOND, 1)
        self._buckets = {}  # when each is filled again, and what is left in it

    async def _handle(self, route, handler, request):
        if route.startswith(("/interactions", "/webhooks")):  # answers to interactions are exempt
            return await super()._handle(route, handler, request)
        now, bucket = self.clock.now(), f"{request.method} {route}"
        if wait := self._overall.wait(now):
            return self._slow_down("global", wait)
        self._overall.count(now)
        key = (bucket, request.match_info.get("channel_id"))
        reset_at, left = self._buckets.get(key, (now, 0))
        if reset_at <= now:
            reset_at, left = now + BURST_SECONDS, BURST_CALLS
        self._buckets[key] = (reset_at, max(left - 1, 0))
        response = await super()._handle(route, handler, request) if left else self._slow_down("user", reset_at - now)
        headers = {"Bucket": bucket, "Limit": BURST_CALLS, "Remaining": max(left - 1, 0), "Reset-After": reset_at - now}
        response.headers.update({f"X-RateLimit-{name}": str(value) for name, value in headers.items()})
        return response

    def _slow_down(self, scope, seconds):
        self.too_fast.append(scope)
        body = {"message": "Slow down.", "retry_after": seconds, "global": scope == "global"}
        return answer(body, 429, Via="1.1 google", **{"X-RateLimit-Scope": scope})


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
