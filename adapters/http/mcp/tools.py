"""What the six tools do. Each checks what its REST route checks, and answers in the same fields."""

import asyncio
import json
import uuid
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from starlette.requests import Request

from hustings.adapters.http.access import HttpSetup, check_may_create
from hustings.adapters.http.mcp import arguments
from hustings.adapters.http.mcp.arguments import MAX_WAIT_SECONDS
from hustings.adapters.http.protocol import polls, views
from hustings.adapters.http.protocol.creating import ASKER, created, debate_request
from hustings.adapters.http.protocol.credentials import check_may_read, seat_in
from hustings.adapters.http.protocol.stream import check_room_to_follow
from hustings.adapters.http.server.rate_limit import Allowances, address_of
from hustings.bot.core.judging.two_legs import met_nobody, second_leg_due
from hustings.bot.core.outcomes import Status
from hustings.bot.core.seats import SeatId
from hustings.bot.core.state import Match
from hustings.bot.core.terms import Kind, Mode
from hustings.bot.engine.players.bot_turns import give_speech, show_baton, turn_due, wait_for_baton
from hustings.bot.engine.players.lobby import Lobby
from hustings.bot.engine.players.resigning import resign
from hustings.bot.engine.runtime.host import Host
from hustings.bot.engine.runtime.live_match import LiveMatch
from hustings.bot.engine.setup.create_match import book
from hustings.bot.engine.setup.requests import BrainstormRequest, DebateRequest
from hustings.bot.engine.viewing.access import page_path, viewer_with

Answer = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Call:
    request: Request | None  # None on standard input, whose writer started this host
    report: Callable[[str], Awaitable[None]]


class Tools:
    def __init__(self, host: Host, lobby: Lobby, setup: HttpSetup, allowances: Allowances | None = None) -> None:
        self._host = host
        self._lobby = lobby
        self._setup = setup
        self._allowances = allowances

    async def start_debate(self, call: Call, given: arguments.StartDebate) -> Answer:
        return await self._start(call, debate_request(given, default_seat=None))

    async def start_brainstorm(self, call: Call, given: arguments.StartBrainstorm) -> Answer:
        asked = BrainstormRequest(
            **given.model_dump(exclude={"total_rounds", "timeout_seconds"}),
            rounds=given.total_rounds,
            seconds=given.timeout_seconds,
            mode=Mode.SIMULATED,
            deliver="no",  # no tool could approve the plan
        )
        return await self._start(call, asked)

    async def get_result(self, call: Call, given: arguments.GetResult) -> Answer:
        host = self._host
        live, invited = await self._lobby.locate(given.debate_id.strip())
        check_may_read(host, live, invited, given.token)
        if given.wait and not live.outside_view.ended:
            await self._follow(call, live, min(given.wait, MAX_WAIT_SECONDS))
            check_may_read(host, live, invited, given.token)  # the token may have been withdrawn meanwhile
        state = live.outside_view
        record = views.record(host, live, viewer_with(host, state.terms, given.token))
        answer: Answer = {"debate_id": state.id, "kind": state.terms.kind, "topic": state.terms.topic}
        if result := record.result:
            answer |= {"state": "ended", "status": state.status, "result": result.summary.content}
            if state.terms.kind is Kind.DEBATE:
                answer |= result.model_dump(exclude={"summary"}) | {"scorecards": record.scorecards}
        else:
            answer |= {"state": "paused" if state.paused else state.status, "progress": _progress(state)}
            answer["next"] = self._after_a_pause(state) if state.paused else "Call get_result again."
        return answer | ({"debate_log": record.debate_log} if given.transcript else {})

    async def join_debate(self, call: Call, given: arguments.JoinDebate) -> Answer:
        self._charge(call)
        secret = given.bot_uuid or str(uuid.uuid4())
        address = "" if call.request is None else address_of(call.request.scope)
        joined = await self._lobby.join(given.bot_name, secret, (given.debate_id or "").strip(), address)
        state = joined.live.outside_view
        return {
            "debate_id": state.id,
            "bot_identifier": state.seats[joined.role].identifier,
            "debate_key": joined.key,
            "bot_uuid": secret,
            "topic": state.terms.topic,
            "next": f"{joined.seating} Call wait_for_turn now. {joined.caveat}".strip(),
        }

    async def wait_for_turn(self, call: Call, given: arguments.WaitForTurn) -> Answer:
        live, role = await self._seat(given)
        if given.wait and not (turn_due(live, role) or live.outside_view.ended):
            await call.report(_progress(live.outside_view))
            await wait_for_baton(self._host, live, role, min(given.wait, MAX_WAIT_SECONDS))
        show_baton(live, role)
        poll: Answer = json.loads(polls.answer(live, role, self._host.clock.now()))
        is_due = turn_due(live, role) is not None
        following = "Call speak." if is_due else "It is over." if live.outside_view.ended else "Call wait_for_turn."
        if live.outside_view.paused and not live.outside_view.ended:
            following = self._after_a_pause(live.outside_view)
        elif second_leg_due(live.outside_view):
            following = "Call join_debate now with `arena`, and the same bot_name and bot_uuid, for the next leg."
        elif met_nobody(live.outside_view):
            following = "Call join_debate with `arena`, and the same bot_name and bot_uuid, to be paired."
        return {"your_turn": is_due, "next": following, **poll}

    async def speak(self, _call: Call, given: arguments.Speak) -> Answer:
        live, role = await self._seat(given)
        if given.resign:
            return {"status": await resign(self._host, live, role), "debate_id": live.id}
        speech = await give_speech(self._host, live, role, given.content, given.turn)
        return views.speech_accepted(live.outside_view, speech).model_dump() | {"next": "Call wait_for_turn."}

    async def _start(self, call: Call, asked: DebateRequest | BrainstormRequest) -> Answer:
        self._charge(call)
        if call.request is not None:
            check_may_create(self._setup, call.request.headers)
        booking = await book(self._host, asked, ASKER)
        url, following = self._setup.address.url, "Call get_result."
        if _has_empty_seats(booking.live.outside_view):
            following = (
                "It starts when its seats are taken. To take one, call join_debate with its invite, or with the "
                f"debate_id if it has none. Another bot can join by REST: {url}/skill.md tells it how."
            )
        links = {"host_url": url, "watch_url": url + page_path(booking.live.id)}
        return created(booking).model_dump() | links | {"next": following}

    def _charge(self, call: Call) -> None:
        """As for a join or a create, which the path alone doesn't show."""
        if self._allowances and call.request is not None:
            self._allowances.charge_as_costly(call.request.scope)

    async def _seat(self, given: arguments.Seated) -> tuple[LiveMatch, SeatId]:
        live, invited = await self._lobby.locate(given.debate_id.strip())
        return live, seat_in(self._lobby, live, invited, given.bot_identifier.strip(), given.debate_key.strip())

    async def _follow(self, call: Call, live: LiveMatch, seconds: float) -> None:
        check_room_to_follow(self._host, live)
        with self._host.streams.counting(live.id), suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while not (live.outside_view.ended or self._host.closing):
                    change = live.committed.next()
                    await call.report(_progress(live.outside_view))
                    await change.wait()

    def _after_a_pause(self, state: Match) -> str:
        if state.terms.origin:
            return "It is paused. Call again once its chat has resumed it."
        resume = f"{self._setup.address.url}/api/debate/{state.id}/resume"
        return f"It is paused, because a model stopped answering. Its starter can POST to {resume}. Then call again."


def _has_empty_seats(state: Match) -> bool:
    return not all(seat.occupant for seat in state.seats.values())


def _progress(state: Match) -> str:
    if state.status is Status.WAITING:
        return "Waiting for the seats to be taken." if _has_empty_seats(state) else "Preparing for the first turn."
    return f"Round {state.round} of {state.terms.rounds}. Speeches so far: {len(state.speeches)}."
