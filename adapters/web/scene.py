"""A match drawn once for all who see the same of it. Each viewer takes what is new, at their own pace."""

import asyncio
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from weakref import WeakValueDictionary

from markupsafe import Markup

from hustings.adapters.web.parts import Parts
from hustings.bot.core.events import Event
from hustings.bot.core.state import Match
from hustings.bot.core.visibility import Viewer, view_of_event
from hustings.bot.engine.runtime.host import Host
from hustings.bot.engine.runtime.live_match import LiveMatch
from hustings.bot.report.text.slices import in_one_go, in_slices

BEAT_SECONDS = 0.1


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
    def __init__(self, host: Host) -> None:
        self._host = host
        self._watched: WeakValueDictionary[tuple[LiveMatch, Viewer], Scene] = WeakValueDictionary()

    def of(self, live: LiveMatch, viewer: Viewer) -> "Scene":
        return self._watched.setdefault((live, viewer), Scene(self._host, live, viewer))


class Scene:
    def __init__(self, host: Host, live: LiveMatch, viewer: Viewer) -> None:
        self.live = live
        self._host = host
        self._viewer = viewer
        self._frame = Frame()
        self._drawing = asyncio.Lock()
        self._next_reading = 0.0

    async def frame(self) -> Frame:
        async with self._drawing:
            state, drafts = self.live.seen_by(self._viewer), self._drafts()
            if (len(self.live.events), drafts) != (self._frame.seq, self._frame.drafts):
                log, now = list(self.live.events), self._host.clock.now()
                record = await self._record(state, log)
                self._frame = await in_one_go(lambda: self._drawn(state, record, drafts, now), "short")
            return self._frame

    def _drafts(self) -> dict[int, str]:
        """Read at most once a beat, or each viewer in a queue would find a newer word, and draw again."""
        now = asyncio.get_running_loop().time()
        if len(self.live.events) == self._frame.seq and now < self._next_reading:
            return self._frame.drafts
        self._next_reading = now + BEAT_SECONDS
        shown = (turn.id for turn in self.live.outside_view.baton if self._viewer.sees_draft(turn))
        drafts = {turn: draft for turn in shown if (draft := self.live.drafts.get(turn))}
        return {turn: text for turn, draft in drafts.items() if (text := draft.text) or draft.loading}

    async def _record(self, state: Match, log: list[Event]) -> Sequence[Markup]:
        """A piece for each event, empty if it shows nothing. The host keeps them, so each is drawn once."""
        viewer = self._viewer

        def entries(earlier: Sequence[Markup]) -> Iterator[Markup]:
            yield from earlier
            parts = Parts(state)
            for seq, event in enumerate(log[len(earlier) :], len(earlier) + 1):
                seen = view_of_event(state, event, viewer)
                yield (parts.entry(seq, seen) if seen else None) or Markup()

        what = ("page", viewer, viewer.sees_scores(state), state.facts)  # a fact can change after it is drawn
        return await self._host.renderings.of(self.live.id, what, len(log), lambda kept: in_slices(entries(kept)))

    def _drawn(self, state: Match, record: Sequence[Markup], drafts: dict[int, str], now: float) -> Frame:
        frame, parts = self._frame, Parts(state)
        if len(record) != frame.seq:
            with_scores = self._viewer.sees_scores(state)
            entries = {seq: html for seq, html in enumerate(record, 1) if html}
            around = parts.around_the_record(now, scores_kept_back=not with_scores)
            frame = Frame(len(record), with_scores, now, state.ended, entries, around)
        written = Markup().join(parts.draft(turn, drafts[turn.id]) for turn in state.baton if turn.id in drafts)
        return replace(frame, parts=frame.parts | {"drafts": written}, drafts=drafts)
