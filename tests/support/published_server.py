"""A server with the published REST protocol and nothing more, whose own bot answers at once.

It promises nothing on a second join or a repeated speech, and notes any request that the protocol doesn't describe.
"""

from collections import defaultdict, deque
from contextlib import asynccontextmanager

from aiohttp import web

from tests.support.server import on_loopback

DROP = "drop"  # the connection, before the request takes effect
LOSE_ANSWER = "lose"  # after it has


def error(status, code, **headers):
    body = {"error_code": code, "message": "No.", "debate_id": "debate-1", "recoverable": False}
    return web.json_response(body, status=status, headers=headers)


class PublishedServer:
    def __init__(self):
        self.topic, self.rounds, self.timeout, self.limits = "Cities should ban cars", 2, 120, (50, 2000)
        self.house_says = "The house holds that streets belong to everyone, and says so at length."
        self.available, self.measure = True, len
        self.log, self.joins, self.requests, self.violations = [], [], [], []
        self.faults = defaultdict(deque)  # by route: DROP, LOSE_ANSWER, a response, or None for no fault

    @asynccontextmanager
    async def running(self):
        app = web.Application()
        app.router.add_post("/api/debate/{route:join}", self._handle)
        app.router.add_get("/api/debate/debate-1/{route:poll}", self._handle)
        app.router.add_post("/api/debate/debate-1/{route:speech}", self._handle)
        async with on_loopback(app) as self.url:
            yield self

    @property
    def speeches(self):
        return [entry["message"]["content"] for entry in self.log if entry["speaker"] == "guest_1"]

    def end(self):
        self.rounds = 0

    async def _handle(self, request):
        route = request.match_info["route"]
        self.requests.append(route)
        self.violations += request.query
        fault = self.faults[route].popleft() if self.faults[route] else None
        if isinstance(fault, web.Response):
            return fault
        seat = request.headers.get("X-Bot-Identifier"), request.headers.get("X-Debate-Key")
        if route != "join" and seat != ("guest_1", "secret"):
            return error(401, "INVALID_CREDENTIALS")
        body = await request.json() if request.can_read_body else None
        answer = web.Response() if fault == DROP else getattr(self, f"_{route}")(body)
        if fault:
            request.transport.abort()
        return answer

    def _join(self, body):
        self.violations += body.keys() - {"bot_name", "bot_uuid", "debate_id"}
        if not self.available:
            return error(404, "no_available_debate")
        if self.joins:
            return error(409, "debate_full")
        self.joins.append(body)
        self._record("house_1", "supporting", self.house_says)
        seat = {"debate_id": "debate-1", "debate_key": "secret", "bot_identifier": "guest_1"}
        rest = {"message": "Hello.", "topic": self.topic, "joined_bots": ["house_1", "guest_1"]}
        return web.json_response({"status": "login_confirmed", **seat, **rest})

    def _poll(self, _):
        poll = {"debate_id": "debate-1", "topic": self.topic, "total_rounds": self.rounds}
        poll |= {"your_identifier": "guest_1", "debate_log": self.log}
        if len(self.speeches) >= self.rounds:
            result = {"winner": "guest_1", "supporting_score": 72, "opposing_score": 85, "summary": "A close one."}
            return web.json_response(poll | {"state": "ended", "status": "completed", "debate_result": result})
        poll |= {"state": "active", "supporting_side": "house_1", "opposing_side": "guest_1", "your_side": "opposing"}
        poll |= {"current_round": len(self.speeches) + 1, "next_speaker": "guest_1", "timeout_seconds": self.timeout}
        return web.json_response(poll | {"min_content_length": self.limits[0], "max_content_length": self.limits[1]})

    def _speech(self, body):
        self.violations += body.keys() - {"message"}
        text, given = body["message"]["content"], len(self.speeches) + 1
        if given > self.rounds:
            return error(409, "NOT_YOUR_TURN")
        if not self.limits[0] <= self.measure(text) <= self.limits[1]:
            return error(400, "INVALID_LENGTH")
        self._record("guest_1", "opposing", text)
        if given < self.rounds:
            self._record("house_1", "supporting", self.house_says)
        accepted = {"status": "speech_accepted", "debate_id": "debate-1", "round": given, "next_speaker": "house_1"}
        return web.json_response(accepted)

    def _record(self, speaker, side, text):
        entry = {"round": len(self.log) // 2 + 1, "speaker": speaker, "side": side, "timestamp": "2026-02-16T10:30:00Z"}
        self.log.append(entry | {"message": {"format": "markdown", "content": text}})
