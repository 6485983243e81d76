"""Keeps count of the time for which the database takes no writes, and tells the operator without flooding the log."""

import logging
import math
import time

log = logging.getLogger(__name__)

REMINDER_SECONDS = 60


class Outages:
    def __init__(self) -> None:
        self._since: float | None = None
        self._past_seconds = 0.0
        self._told_at = -math.inf
        self._owes_good_news = False

    @property
    def ongoing(self) -> bool:
        return self._since is not None

    @property
    def seconds(self) -> float:
        """In all, since the start. It grows with every outage, however short."""
        return self._past_seconds + (0 if self._since is None else time.perf_counter() - self._since)

    def note(self, cause: str) -> None:
        now = time.perf_counter()
        if self._since is None:
            self._since = now
        if now - self._told_at > REMINDER_SECONDS:
            log.error("The database takes no writes: %s. Check its disk or its server. Matches wait.", cause)
            self._told_at, self._owes_good_news = now, True

    def count_stall(self, seconds: float) -> None:
        """A commit that hung and was then made."""
        if not self.ongoing:
            self._past_seconds += seconds

    def end(self) -> None:
        self._past_seconds, self._since = self.seconds, None
        if self._owes_good_news:
            log.warning("The database takes writes again.")
            self._owes_good_news = False
