"""A running host's reports and charts, each made once for a given point in a match."""

from collections.abc import Sequence

from hustings.bot.core.visibility import INSIDER, Viewer, view_of_event
from hustings.bot.engine.runtime.host import Host
from hustings.bot.engine.runtime.live_match import LiveMatch
from hustings.bot.report.documents.chart import chart
from hustings.bot.report.documents.document import assembled, record_parts, statistics_parts
from hustings.bot.report.text.slices import in_one_go, in_slices


async def report_of(host: Host, live: LiveMatch, viewer: Viewer = INSIDER) -> str:
    state = live.seen_by(viewer)
    seen = [shown for event in live.events if (shown := view_of_event(state, event, viewer))]
    record = await host.renderings.of(
        live.id, ("report", viewer), len(live.events), lambda _earlier: in_slices(record_parts(state, seen))
    )
    # A call may be settled with no event to show for it, so the few lines of statistics are never kept.
    calls = await host.store.ledger.calls(live.id) if viewer.is_trusted else None
    return assembled(*record, *await in_slices(statistics_parts(state, seen, calls)))


async def chart_of(host: Host, live: LiveMatch) -> bytes:
    """Empty if no round has scores."""
    state = live.inside_view

    async def draw(_earlier: Sequence[bytes]) -> Sequence[bytes]:
        return [await in_one_go(lambda: chart(state), "long") or b""]

    return (await host.renderings.of(live.id, "chart", len(live.events), draw))[0]
