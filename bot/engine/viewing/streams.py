"""Bounds the readers that stay connected to matches, by whatever route."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

STREAMS_PER_MATCH = 200
STREAMS_PER_HOST = 5000
KEEPALIVE_SECONDS = 15


class OpenStreams:
    def __init__(self) -> None:
        self._open: Counter[str] = Counter()

    @property
    def total(self) -> int:
        return self._open.total()

    def has_room(self, match_id: str) -> bool:
        return self._open[match_id] < STREAMS_PER_MATCH and self._open.total() < STREAMS_PER_HOST

    @contextmanager
    def counting(self, match_id: str) -> Iterator[None]:
        self._open[match_id] += 1
        try:
            yield
        finally:
            self._open -= Counter([match_id])
