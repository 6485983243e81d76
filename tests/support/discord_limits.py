"""Discord's buckets and their headers, as its "Rate Limits" page gives them. It publishes no sizes: these were seen."""

import math
import time
from hashlib import sha256

NEW_THREAD = "POST /channels/{channel_id}/messages/{message_id}/threads"
BURST_CALLS, BURST_SECONDS = 5, 5
_TOP_LEVEL = ("channel_id", "guild_id", "webhook_id", "webhook_token", "interaction_token")


class Buckets:
    """One for each route and top-level resource. `haste` shortens the usual five seconds, so that tests are quick."""

    def __init__(self, now=time.time, haste=100):
        self.sizes = {NEW_THREAD: (50, 300)}  # calls, and seconds
        self.usual = (BURST_CALLS, BURST_SECONDS / haste)
        self._now = now
        self._windows = {}  # when each is filled again, and what is left in it

    def take(self, route, ids):
        """The seconds to wait, which is 0 if the call may go on, and the headers for its answer."""
        now, (calls, seconds) = self._now(), self.sizes.get(route, self.usual)
        key = (route, *map(ids.get, _TOP_LEVEL))
        reset_at, left = self._windows.get(key, (now, 0))
        if reset_at <= now:
            reset_at, left = now + seconds, calls
        self._windows[key] = (reset_at, max(left - 1, 0))
        reset_after = min(math.ceil((reset_at - now) * 1000) / 1000, seconds)
        headers = {
            "Bucket": sha256(route.encode()).hexdigest()[:32],
            "Limit": calls,
            "Remaining": max(left - 1, 0),
            "Reset": f"{reset_at:.3f}",
            "Reset-After": f"{reset_after:.3f}",
        }
        return 0 if left else reset_after, {f"X-RateLimit-{name}": str(value) for name, value in headers.items()}
