"""What one socket has yet to be told. It reads the match as it stands, so nothing queues for a slow reader."""

from hustings.adapters.http.protocol import views
from hustings.adapters.http.protocol.transcripts import debate_log
from hustings.adapters.http.websocket.messages import encode, members
from hustings.bot.core.format import StepKind
from hustings.bot.core.judging.two_legs import second_leg_due
from hustings.bot.core.outcomes import Reason, Status, Verdict
from hustings.bot.core.seats import SeatId
from hustings.bot.core.state import Match, Turn
from hustings.bot.core.visibility import Viewer
from hustings.bot.engine.players.bot_turns import show_baton
from hustings.bot.engine.runtime.live_match import LiveMatch
from hustings.bot.formats.public_names import PUBLISHED_FORMATS, format_name
from hustings.bot.report.narration.passages import paragraphs

# A bot that answers each call at once with the same refused text would otherwise spin until its time ran out.
SECOND_CHANCES = 3
_JUDGING = (StepKind.JUDGE, StepKind.SUM_UP)
_OLD_REASONS = {Reason.FORFEIT: "speech_timeout", Reason.LOBBY_EXPIRED: "inactivity_timeout"}


class Updates:
    """A client starts a speech whenever it is named, and only then. So it is named once for each speech wanted."""

    def __init__(self, live: LiveMatch, role: SeatId) -> None:
        self.called_for = 0  # the turn that the bot was named for, unless its answer was refused
        self._live = live
        self._role = role
        self._settled = b""  # the members that no update changes. Empty until the start is told
        self._is_uniform = live.outside_view.format.name in PUBLISHED_FORMATS  # one seat, whose limits never change
        self._finished = False
        self._told_of: Match | None = None  # the last state that was looked at
        self._told: tuple[int, int, bool] | None = None
        self._refused = (0, 0)  # a turn, and how many times

    def next_message(self, state: Match, now: float) -> bytes | None:
        """From the outside view, which every socket of the match shares. Only a task needs the seat's own."""
        if self._finished or state is self._told_of or state.status is Status.WAITING or state.is_preparing:
            return None
        if state.verdict:
            self._finished = True
            return encode("debate_end", now, members(_ending(state, state.verdict, self._role)), debate_log(self._live))
        turn = views.turn_shown(state, self._role)
        if starting := not self._settled:
            self._settled = members(_common(state, self._role) | _seat(state, self._role, is_uniform=self._is_uniform))
        if starting and state.speeches:  # `debate_start` has no log, so the update after it names the speaker
            return encode("debate_start", now, self._settled, members(self._standing(state, turn, "")))
        self._told_of, news = state, (turn.id if turn else 0, len(state.speeches), state.paused)
        needless = turn is not None and (turn.id == self.called_for or _only_judging_is_left(state, turn))
        if not starting and (news == self._told or needless):
            return None
        self._told, named = news, None if state.paused else turn
        standing = self._standing(state, turn, views.speaker(state, named.role) if named else "")
        if named and state.seats[named.role].is_played_from(self._role):
            self.called_for = named.id
            show_baton(self._live, self._role)
            standing |= _task(self._live, named)
        if starting:
            return encode("debate_start", now, self._settled, members(standing))
        return encode("debate_update", now, self._settled, members(standing), debate_log(self._live))

    def call_again(self, turn_id: int) -> None:
        """The answer to that call was refused."""
        if turn_id != self.called_for:
            return
        earlier = self._refused[1] if self._refused[0] == turn_id else 0
        self._refused = (turn_id, earlier + (not self._live.outside_view.paused))
        if self._refused[1] <= SECOND_CHANCES and self._live.outside_view.open_turn(turn_id):
            self.called_for, self._told, self._told_of = 0, None, None

    def _standing(self, state: Match, turn: Turn | None, next_speaker: str) -> dict[str, object]:
        between_rounds = turn is not None and turn.step.kind in _JUDGING and not _only_judging_is_left(state, turn)
        return {
            "topic": state.terms.topic,
            "current_round": state.round + between_rounds,
            "next_speaker": next_speaker,
            **({} if self._is_uniform else _for_this_turn(state, self._role)),
            "turn": turn and turn.id,
            "misses": views.misses(state),
        }


def _seat(state: Match, role: SeatId, *, is_uniform: bool) -> dict[str, object]:
    always = {"your_side": views.side(state, role), "your_identifier": state.seats[role].identifier}
    return {**always, **(_for_this_turn(state, role) if is_uniform else {})}


def _for_this_turn(state: Match, role: SeatId) -> dict[str, object]:
    return views.seat_fields(state, role) | views.limit_fields(state, role)


def _only_judging_is_left(state: Match, turn: Turn) -> bool:
    return turn.step.kind in _JUDGING and (state.closing is not None or state.round >= state.terms.rounds)


def _task(live: LiveMatch, turn: Turn) -> dict[str, object]:
    """A client's prompt is made of the topic and the log, so a task that it can't guess must ride in the topic."""
    if live.outside_view.format.name in PUBLISHED_FORMATS and not live.excerpts:
        return {}
    state = live.seen_by(Viewer(role=turn.role))
    task = views.task(state, turn, live.excerpts)
    return {"task": task, "topic": paragraphs(state.terms.topic, task)}


def _common(state: Match, role: SeatId) -> dict[str, object]:
    return {
        "debate_id": state.id,
        **views.sides(state, role),
        "total_rounds": state.terms.rounds,
        "kind": state.terms.kind,
        "format": format_name(state.terms),
    }


def _ending(state: Match, verdict: Verdict, role: SeatId) -> dict[str, object]:
    result = views.record_result(state, verdict)
    result.reason = _OLD_REASONS.get(verdict.reason, verdict.reason)
    status = Status.COMPLETED if state.status is Status.COMPLETED else Status.TIMEOUT
    return _common(state, role) | {
        "topic": state.terms.topic,
        "misses": views.misses(state),
        "status": status,
        "debate_result": result,
        "second_leg_due": second_leg_due(state),
    }
