"""What one socket has yet to be told. It reads the match as it stands, so nothing queues for a slow reader."""

from pydantic_core import to_json

from hustings.adapters.http import views
from hustings.adapters.http.websocket.messages import encode
from hustings.bot.core.outcomes import Reason, Status, Verdict
from hustings.bot.core.seats import Role
from hustings.bot.core.state import Match, Turn
from hustings.bot.core.terms import Kind
from hustings.bot.engine.bot_turns import show_baton
from hustings.bot.engine.live import LiveMatch
from hustings.bot.report.passages import paragraphs

# A bot that answers each call at once with the same refused text would otherwise spin until its time ran out.
SECOND_CHANCES = 3
_OLD_REASONS = {Reason.FORFEIT: "speech_timeout", Reason.LOBBY_EXPIRED: "inactivity_timeout"}


class Transcript:
    """A match's log as JSON. Every update holds all of it, so each entry is encoded once for all its sockets."""

    def __init__(self) -> None:
        self._entries: list[str] = []

    def of(self, state: Match) -> str:
        fresh = state.speeches[len(self._entries) :]
        self._entries += (to_json(views.log_entry(state, speech)).decode() for speech in fresh)
        return ",".join(self._entries)


class Briefing:
    """A client starts a speech whenever it is named, and only then. So it is named once for each speech wanted."""

    def __init__(self, live: LiveMatch, role: Role, transcript: Transcript) -> None:
        self.called_for = 0  # the turn that the bot was named for, unless its answer was refused
        self._live = live
        self._role = role
        self._transcript = transcript
        self._started = False
        self._finished = False
        self._told: tuple[int, int, bool] | None = None
        self._refused = (0, 0)  # a turn, and how many times

    def next_message(self, now: float) -> str | None:
        state = self._live.state
        if self._finished or state.status is Status.WAITING:
            return None
        if state.verdict:
            self._finished = True
            return encode("debate_end", _ending(state, state.verdict), now, self._transcript.of(state))
        turn = views.turn_shown(state, self._role)
        starting, self._started = not self._started, True
        if starting and state.speeches:  # `debate_start` has no log, so the update after it names the speaker
            return encode("debate_start", self._standing(state, turn, ""), now)
        news = (turn.id if turn else 0, len(state.speeches), state.paused)
        needless = turn is not None and (turn.id == self.called_for or _only_judging_is_left(state, turn))
        if not starting and (news == self._told or needless):
            return None
        self._told = news
        standing = self._standing(state, turn, views.speaker(state, turn.role) if turn and not state.paused else "")
        if turn and turn.role is self._role and not state.paused:
            self.called_for = turn.id
            show_baton(self._live, self._role)
            standing |= _task(state, turn)
        if starting:
            return encode("debate_start", standing, now)
        return encode("debate_update", standing, now, self._transcript.of(state))

    def call_again(self, turn_id: int) -> None:
        """The answer to that call was refused."""
        if turn_id != self.called_for:
            return
        earlier = self._refused[1] if self._refused[0] == turn_id else 0
        self._refused = (turn_id, earlier + (not self._live.state.paused))
        if self._refused[1] <= SECOND_CHANCES and self._live.state.open_turn(turn_id):
            self.called_for, self._told = 0, None

    def _standing(self, state: Match, turn: Turn | None, next_speaker: str) -> dict[str, object]:
        seat = state.seats[self._role]
        between_rounds = turn is not None and turn.role is Role.JUDGE and not _only_judging_is_left(state, turn)
        return _common(state) | {
            "current_round": state.round + between_rounds,
            "your_side": views.SIDE_NAMES[self._role],
            "your_identifier": seat.identifier,
            "next_speaker": next_speaker,
            "timeout_seconds": seat.turn_seconds,
            "min_content_length": seat.min_length,
            "max_content_length": state.plain_max_length(self._role),
            "your_role": self._role,
            "turn": turn and turn.id,
        }


def _only_judging_is_left(state: Match, turn: Turn) -> bool:
    return turn.role is Role.JUDGE and (state.closing is not None or state.round >= state.terms.rounds)


def _task(state: Match, turn: Turn) -> dict[str, object]:
    """A client's prompt is made of the topic and the log, so a brainstorm's task must ride in the topic."""
    if state.terms.kind is Kind.DEBATE:
        return {}
    task = views.task(state, turn)
    return {"task": task, "topic": paragraphs(state.terms.topic, task)}


def _common(state: Match) -> dict[str, object]:
    return {
        "debate_id": state.id,
        "topic": state.terms.topic,
        **views.sides(state),
        "total_rounds": state.terms.rounds,
        "kind": state.terms.kind,
        "format": state.terms.format,
        "misses": [views.miss_entry(state, miss) for miss in state.misses],
    }


def _ending(state: Match, verdict: Verdict) -> dict[str, object]:
    result = views.record_result(state, verdict)
    result.reason = _OLD_REASONS.get(verdict.reason, verdict.reason)
    status = Status.COMPLETED if state.status is Status.COMPLETED else Status.TIMEOUT
    return _common(state) | {"status": status, "debate_result": result}
