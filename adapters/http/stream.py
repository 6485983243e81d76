"""A match as server-sent events. An event's id is its place in the log, so a reader can resume."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator

from pydantic_core import to_json
from starlette.responses import Response, StreamingResponse

from hustings.adapters.http import views
from hustings.adapters.http.errors import ProtocolError
from hustings.bot.core import events
from hustings.bot.core.state import Match
from hustings.bot.engine.host import Host
from hustings.bot.engine.live import LiveMatch

KEEPALIVE_SECONDS = 15
STREAMS_PER_MATCH = 200
STREAMS_PER_HOST = 5000
_HEADERS = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}


class Streams:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._open: Counter[str] = Counter()

    def open(self, live: LiveMatch, after: int, *, with_scores: bool) -> Response:
        if live.state.ended and after >= len(live.events):
            return Response(status_code=204)  # tells a browser to stop reconnecting
        if self._open[live.id] >= STREAMS_PER_MATCH or self._open.total() >= STREAMS_PER_HOST:
            limits = f"{STREAMS_PER_MATCH} a debate and {STREAMS_PER_HOST:,} a host"
            raise ProtocolError("RATE_LIMITED", f"Too many streams are open: the limits are {limits}. Try again later.")
        return StreamingResponse(
            self._follow(live, after, with_scores), media_type="text/event-stream", headers=_HEADERS
        )

    async def _follow(self, live: LiveMatch, seq: int, with_scores: bool) -> AsyncIterator[bytes]:
        self._open[live.id] += 1
        try:
            seq = min(seq, len(live.events))
            while True:
                while seq < len(live.events):
                    event, seq = live.events[seq], seq + 1
                    shown = with_scores or live.state.ended or not isinstance(event, events.RoundScored)
                    if shown and (message := _message(live.state, event)):
                        yield b"id: %d\nevent: %b\ndata: %b\n\n" % (seq, message[0].encode(), to_json(message[1]))
                if live.state.ended or self._host.closing:
                    return
                try:
                    async with asyncio.timeout(KEEPALIVE_SECONDS):
                        await live.committed.next().wait()
                except TimeoutError:
                    yield b": keep-alive\n\n"
        finally:
            self._open -= Counter([live.id])


def _message(state: Match, event: events.Event) -> tuple[str, object] | None:
    match event:
        case events.MatchCreated(terms=terms):
            return "debate_created", {"debate_id": terms.id, "topic": terms.topic, "total_rounds": terms.rounds}
        case events.SeatTaken(occupant=occupant):
            side = views.SIDE_NAMES[event.role]
            return "seat_taken", {"side": side, "bot_name": occupant.name, "bot_identifier": occupant.identifier}
        case events.SeatFreed():
            return "seat_freed", {"side": views.SIDE_NAMES[event.role]}
        case events.MatchStarted():
            return "debate_started", views.sides(state)
        case events.TurnOpened():
            round_number = state.terms.plan[event.step].round
            return "turn", {"turn": event.turn, "round": round_number, "speaker": views.speaker(state, event.role)}
        case events.SpeechGiven():
            return "speech", views.log_entry(state, event.speech)
        case events.TurnMissed():
            return "miss", views.miss_entry(state, event.miss)
        case events.RoundScored():
            return "scorecard", views.round_score(event.scorecard)
        case events.MatchPaused() | events.MatchResumed():
            return "paused" if isinstance(event, events.MatchPaused) else "resumed", {}
        case events.MatchEnded(verdict=verdict):
            return "debate_ended", {"status": state.status, "result": views.record_result(state, verdict)}
        case _:
            return None
