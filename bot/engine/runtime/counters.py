"""Counts speeches, misses and endings by reading the logs afterwards, so that a speech pays nothing for it."""

from collections import Counter

from hustings.bot.core import events
from hustings.bot.core.outcomes import Cause, Reason
from hustings.bot.engine.runtime.host import Host
from hustings.bot.engine.runtime.live_match import LiveMatch


class Counters:
    """Of all that happens from now on."""

    def __init__(self, host: Host) -> None:
        self.speeches = 0
        self.misses: Counter[Cause] = Counter()
        self.endings: Counter[Reason] = Counter()
        self._host = host
        self._counted = {live.id: len(live.events) for live in host.live.values()}
        host.on_end = self._count

    def catch_up(self) -> None:
        for live in self._host.live.values():
            self._counted[live.id] = self._count(live)

    def _count(self, live: LiveMatch) -> int:
        for event in live.events[self._counted.pop(live.id, 0) :]:
            if isinstance(event, events.SpeechGiven):
                self.speeches += 1
            elif isinstance(event, events.TurnMissed):
                self.misses[event.miss.cause] += 1
            elif isinstance(event, events.MatchEnded):
                self.endings[event.verdict.reason] += 1
        return len(live.events)
