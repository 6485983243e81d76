"""The answer to a poll. Most polls find nothing changed but the clock, so the rest is encoded once."""

import math
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

from pydantic_core import to_json

from hustings.adapters.http.errors import ProtocolError
from hustings.adapters.http.protocol import schemas, views
from hustings.adapters.http.protocol.transcripts import debate_log
from hustings.bot.core.judging.two_legs import second_leg_due
from hustings.bot.core.outcomes import Status
from hustings.bot.core.refusals import Problem
from hustings.bot.core.seats import SeatId
from hustings.bot.core.state import Match
from hustings.bot.core.visibility import Viewer
from hustings.bot.engine.runtime.live_match import LiveMatch
from hustings.bot.formats.public_names import format_name
from hustings.bot.report.narration.narrators import narrator_for
from hustings.storage.records.material import Excerpt

Poll = schemas.WaitingPoll | schemas.ActivePoll | schemas.EndedPoll
Refused = tuple[int, Problem] | None


@dataclass(slots=True)
class _Encoded:
    state: Match
    refused: Refused
    opening: bytes  # the answer without its clock, its log and its closing brace


_encoded: WeakKeyDictionary[LiveMatch, dict[SeatId, _Encoded]] = WeakKeyDictionary()


def answer(live: LiveMatch, role: SeatId, now: float) -> bytes:
    state, refused, by_role = (
        live.seen_by(Viewer(role=role)),
        live.contacts[role].refused,
        _encoded.setdefault(live, {}),
    )
    last = by_role.get(role)
    if last is None or last.state is not state or last.refused is not refused:
        opening = to_json(_poll(state, role, refused, live.excerpts), exclude={"seconds_left", "debate_log"})[:-1]
        last = by_role[role] = _Encoded(state, refused, opening)
    clock = b"null" if state.ended else b"%d" % math.ceil(_seconds_left(state, role, now))
    log = b"" if state.status is Status.WAITING else b"," + debate_log(live)
    return b'%b,"seconds_left":%b%b}' % (last.opening, clock, log)


def _seconds_left(state: Match, role: SeatId, now: float) -> float:
    if state.status is Status.WAITING:
        return max(0, state.lobby_deadline - (state.paused_at or now))
    turn = views.turn_shown(state, role)
    return state.seconds_left(turn, now) if turn else state.vote_seconds_left(now)


def _poll(state: Match, role: SeatId, refused: Refused, excerpts: dict[str, Excerpt]) -> Poll:
    common: dict[str, Any] = {
        "debate_id": state.id,
        "topic": state.terms.topic,
        "total_rounds": state.terms.rounds,
        "your_identifier": state.seats[role].identifier,
        "kind": state.terms.kind,
        "format": format_name(state.terms),
        **views.seat_fields(state, role),
    }
    if state.status is Status.WAITING:
        deadline = None if state.paused else views.timestamp(state.lobby_deadline)
        return schemas.WaitingPoll(**common, deadline=deadline, joined_bots=views.seated(state))
    common |= views.sides(state, role) | {
        "your_side": views.side(state, role),
        "debate_log": [],
        "misses": views.misses(state),
    }
    if verdict := state.verdict:
        winner = views.one_of(state, state.format.members(verdict.team), role) if verdict.team else verdict.winner
        summary = narrator_for(state).verdict(verdict).body
        result = schemas.PollResult(winner=winner, summary=summary, **views.scores(state, verdict))
        scorecards = [views.round_score(state, card) for card in state.scorecards]
        return schemas.EndedPoll(
            **common,
            status=state.status,
            debate_result=result,
            scorecards=scorecards,
            second_leg_due=second_leg_due(state),
        )
    common |= {
        "current_round": state.round,
        **views.limit_fields(state, role),
        "handed_in": any(each in state.handed_in for each in state.played_from(role)),
    }
    if (turn := views.turn_shown(state, role)) is None:
        return schemas.ActivePoll(**common, next_speaker="")
    refused_turn, problem = refused or (0, None)
    return schemas.ActivePoll(
        **common,
        next_speaker="" if state.paused else views.speaker(state, turn.role),
        task=views.task(state, turn, excerpts) if turn is state.turn_played_from(role) else None,
        turn=turn.id,
        deadline=views.timestamp(turn.deadline) if turn.deadline and turn.ticking and not state.paused else None,
        last_error=ProtocolError.of(problem).body(state.id) if problem and refused_turn == turn.id else None,
    )
