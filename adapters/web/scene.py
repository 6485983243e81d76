"""A match drawn once for all who see the same of it. Each viewer takes what is new, at their own pace."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import TypeVar
from weakref import WeakValueDictionary

from markupsafe import Markup

from hustings.adapters.web.parts import Parts
from hustings.bot.core.events import Event
from hustings.bot.core.state import Match
from hustings.bot.engine.live import LiveMatch
from hustings.bot.engine.ports import Clock
from hustings.bot.engine.watching import Viewer

T = TypeVar("T")

BEAT_SECONDS = 0.1
_THREADS = 2  # so that a crowd of viewers leaves threads for the matches themselves


@dataclass(frozen=True, slots=True)
class Frame:
    seq: int = 0
    with_scores: bool = False
    drawn_at: float = 0.0
    ended: bool = False
    entries: dict[int, Markup] = field(default_factory=dict)  # by seq
    parts: dict[str, Markup] = field(default_factory=dict)
    drafts: dict[int, str] = field(default_factory=dict)  # by turn, as written

    @property
    def cursor(self) -> str:
        return f"{self.seq}{'s' if self.with_scores else ''}"

    def entries_after(self, cursor: str) -> list[Markup]:
        """All of them if scores have come to light since, because those belong among the earlier ones."""
        seq = int(cursor.removesuffix("s")) if cursor.endswith("s") == self.with_scores else 0
        return [html for at, html in self.entries.items() if at > seq]


class Scenes:
    def __init__(self, clock: Clock) -> None:
        self.clock = clock
        self._threads = asyncio.Semaphore(_THREADS)
        self._watched: WeakValueDictionary[tuple[LiveMatch, Viewer], Scene] = WeakValueDictionary()

    def of(self, live: LiveMatch, viewer: Viewer) -> "Scene":
        return self._watched.setdefault((live, viewer), Scene(self, live, viewer))

    async def off_the_loop(self, work: Callable[[], T]) -> T:
        async with self._threads:
            return await asyncio.to_thread(work)


class Scene:
    def __init__(self, scenes: Scenes, live: LiveMatch, viewer: Viewer) -> None:
        self.live = live
        self._scenes = scenes
        self._viewer = viewer
        self._frame = Frame()
        self._drawing = asyncio.Lock()
        self._next_reading = 0.0

    async def frame(self) -> Frame:
        async with self._drawing:
            state, drafts = self.live.state, self._drafts()
            if (len(self.live.events), drafts) != (self._frame.seq, self._frame.drafts):
                log, now = list(self.live.events), self._scenes.clock.now()
                self._frame = await self._scenes.off_the_loop(lambda: self._drawn(state, log, drafts, now))
            return self._frame

    def _drafts(self) -> dict[int, str]:
        """Read at most once a beat, or each viewer in a queue would find a newer word, and draw again."""
        now = asyncio.get_running_loop().time()
        if len(self.live.events) == self._frame.seq and now < self._next_reading:
            return self._frame.drafts
        self._next_reading = now + BEAT_SECONDS
        shown = (turn.id for turn in self.live.state.baton if self._viewer.sees_draft(turn))
        drafts = {turn: draft for turn in shown if (draft := self.live.drafts.get(turn))}
        return {turn: text for turn, draft in drafts.items() if (text := draft.text) or draft.loading}

    def _drawn(self, state: Match, log: list[Event], drafts: dict[int, str], now: float) -> Frame:
        frame, viewer = self._frame, self._viewer
        parts = Parts(viewer.view_of(state))
        if len(log) != frame.seq:
            with_scores = viewer.sees_scores(state)
            kept = frame if with_scores == frame.with_scores else Frame()
            seen = ((seq, event) for seq, event in enumerate(log, 1) if seq > kept.seq and viewer.sees(state, event))
            entries = kept.entries | {seq: html for seq, event in seen if (html := parts.entry(seq, event))}
            around = parts.around_the_record(now, scores_kept_back=not with_scores)
            frame = Frame(len(log), with_scores, now, state.ended, entries, around)
        written = Markup().join(parts.draft(turn, drafts[turn.id]) for turn in state.baton if turn.id in drafts)
        return replace(frame, parts=frame.parts | {"drafts": written}, drafts=drafts)
