"""What has been rendered of each match, made once for all who ask, and kept until the match moves on or is erased."""

import asyncio
from collections import OrderedDict
from collections.abc import Awaitable, Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

T = TypeVar("T", bound=str | bytes)

MOST_KEPT = 256
MOST_CHARACTERS = 32_000_000


@dataclass(frozen=True, slots=True)
class _Rendering:
    seq: int
    task: asyncio.Task[Any]


class Renderings:
    def __init__(self, is_in_memory: Callable[[str], bool]) -> None:
        self.on_erasure: set[Callable[[], object]] = set()  # for caches that don't know whose text they hold
        self._is_in_memory = is_in_memory
        self._kept: OrderedDict[tuple[str, Hashable], _Rendering] = OrderedDict()  # least recently used first
        self._sizes: dict[tuple[str, Hashable], int] = {}

    async def of(
        self, match_id: str, what: Hashable, seq: int, make: Callable[[Sequence[T]], Awaitable[Sequence[T]]]
    ) -> Sequence[T]:
        """The pieces of `what`, as of this many events. `what` must name everything else that they depend on.

        `make` is given the pieces from an earlier point in the match, if any are kept, and may build on them.
        It runs to its end even if the caller leaves.
        """
        key = (match_id, what)
        rendering = self._kept.get(key)
        if rendering is None or rendering.seq != seq:
            earlier = rendering if rendering and rendering.seq < seq else None
            rendering = _Rendering(seq, asyncio.create_task(self._make(earlier, make)))
            rendering.task.add_done_callback(lambda task: self._finished(key, task))
        if self._is_in_memory(match_id):  # a stream may still be reading a match that was erased
            self._kept[key] = rendering
            self._kept.move_to_end(key)
        pieces: Sequence[T] = await asyncio.shield(rendering.task)
        return pieces

    def forget(self, match_id: str) -> None:
        for key in [key for key in self._kept if key[0] == match_id]:
            self._drop(key)
        for clear in self.on_erasure:
            clear()

    async def _make(
        self, earlier: _Rendering | None, make: Callable[[Sequence[T]], Awaitable[Sequence[T]]]
    ) -> Sequence[T]:
        return await make(await earlier.task if earlier else ())

    def _finished(self, key: tuple[str, Hashable], task: asyncio.Task[Any]) -> None:
        has_failed = task.cancelled() or task.exception()
        if key not in self._kept and not self._is_in_memory(key[0]):
            self.forget(key[0])  # the work may have refilled a cache since the erasure
        if key not in self._kept or self._kept[key].task != task:
            return
        if has_failed:
            self._drop(key)
            return
        self._sizes[key] = sum(map(len, task.result()))
        for oldest in [each for each, rendering in self._kept.items() if rendering.task.done() and each != key]:
            if len(self._kept) <= MOST_KEPT and sum(self._sizes.values()) <= MOST_CHARACTERS:
                break
            self._drop(oldest)

    def _drop(self, key: tuple[str, Hashable]) -> None:
        del self._kept[key]
        self._sizes.pop(key, None)
