"""Tells those who follow something that it has changed."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager


class Signal:
    """Wakes all who wait for the next change. Take `next()` before looking, and no change is missed."""

    __slots__ = ("_event", "_listeners")

    def __init__(self) -> None:
        self._event: asyncio.Event | None = None
        self._listeners: tuple[Callable[[], None], ...] = ()

    def next(self) -> asyncio.Event:
        self._event = self._event or asyncio.Event()
        return self._event

    @contextmanager
    def calling(self, listener: Callable[[], None]) -> Iterator[None]:
        """For a follower that never has to wait, and so needs no task. It must not raise."""
        self._listeners += (listener,)
        try:
            yield
        finally:
            self._listeners = tuple(other for other in self._listeners if other is not listener)

    def fire(self) -> None:
        if self._event:
            self._event.set()
            self._event = None
        for listener in self._listeners:
            listener()
