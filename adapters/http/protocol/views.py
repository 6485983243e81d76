"""A match as the protocol shows it. No key, uuid or member id leaves through here."""

from datetime import UTC, datetime
from functools import lru_cache
from typing import Any

from hustings.adapters.http.protocol import schemas
from hustings.bot.core.judging.audience import Swing
from hustings.bot.core.judging.scoring import (
    dimension_score,
    main_quote,
    main_reasons,
    percent_score,
    round_total,
    too_close_to_call,
)
from hustings.bot.core.meeting.meeting_order import ADVISERS
from hustings.bot.core.outcomes import DIMENSIONS, Miss, Scorecard, Speech, Status, Verdict, Winner
from hustings.bot.core.seats import SIDES, Role, Seat, SeatKind
from hustings.bot.core.state import Match, Turn
from hustings.bot.engine.runtime.host import Host
from hustings.bot.engine.runtime.live_match import LiveMatch
from hustings.bot.engine.viewing.access import Viewer
from hustings.bot.report.narration.narrators import narrator_for
from hustings.bot.report.narration.passages import paragraphs
from hustings.storage.appends import summarise
from hustings.storage.tables import MatchRow

SIDE_NAMES: dict[Role, schemas.Side] = {
    Role.PRO: "supporting",
    Role.CON: "opposing",
    Role.STRATEGIST: "supporting",
    Role.EXECUTOR: "opposing",
    Role.CHAIR: "chair",
    Role.SPONSOR: "sponsor",
}


def timestamp(at: float) -> str:
    return _whole_second(int(at))


@lru_cache(maxsize=1024)
def _whole_second(at: int) -> str:
    return f"{datetime.fromtimestamp(at, UTC):%Y-%m-%dT%H:%M:%SZ}"


def _fine_timestamp(at: float) -> str:
    return f"{datetime.fromtimestamp(at, UTC):%Y-%m-%dT%H:%M:%S.%fZ}"


def speaker(state: Match, role: Role) -> str:
    return "judge" if role is Role.JUDGE else state.seats[role].identifier


def seated(state: Match) -> list[str]:
    return [seat.identifier for seat in _speakers(state)]


def sides(state: Match) -> dict[str, str]:
    roles = (role for role in state.seats if role in (*SIDES, *ADVISERS))
    return {f"{SIDE_NAMES[role]}_side": speaker(state, role) for role in roles}


def _speakers(state: Match) -> list[Seat]:
    return [seat for seat in state.seats.values() if seat.occupant and seat.role not in (Role.JUDGE, Role.SPONSOR)]


def turn_shown(state: Match, role: Role) -> Turn | None:
    """A bot's own if it has one, so that in a blind round each sees itself named. There is none during a vote."""
    return state.turn_of(role) or next(iter(state.baton), None)


def task(state: Match, turn: Turn) -> str:
    """With the sponsor's background, which no speech holds."""
    narrator = narrator_for(state)
    background = paragraphs(state.terms.context, *(fact.text for fact in state.facts))
    labelled = background and narrator.words(
        "layout.labelled", label=narrator.words("minutes.background"), text=background
    )
    return paragraphs(narrator.briefing(turn), labelled)


def log_entry(state: Match, speech: Speech) -> schemas.LogEntry:
    return {
        "round": speech.round,
        "speaker": speaker(state, speech.role),
        "side": SIDE_NAMES[speech.role],
        "timestamp": timestamp(speech.at),
        "message": schemas.Text(content=speech.text),
    }


def misses(state: Match) -> list[schemas.MissEntry]:
    return [miss_entry(state, miss) for miss in state.misses]


def miss_entry(state: Match, miss: Miss) -> schemas.MissEntry:
    return schemas.MissEntry(
        round=miss.round, speaker=speaker(state, miss.role), side=SIDE_NAMES[miss.role], cause=miss.cause
    )


def round_score(card: Scorecard) -> schemas.RoundScore:
    pro, con = (None if card.unjudged else _side_score(card, side) for side in SIDES)
    return schemas.RoundScore(
        round=card.round, unjudged=card.unjudged, too_close=too_close_to_call(card), supporting=pro, opposing=con
    )


def _side_score(card: Scorecard, side: Role) -> schemas.SideScore:
    return schemas.SideScore(
        **{name: float(dimension_score(card, side, name)) for name in DIMENSIONS},
        total=float(round_total(card, side)),
        reason=" ".join(main_reasons(card, side)),
        quote=main_quote(card, side),
        missed=not card.marks_for(side),
    )


def speech_accepted(state: Match, speech: Speech) -> schemas.SpeechAccepted:
    """From the log, so that a repeat gets the same answer as the first."""
    following = () if state.step_of(speech.turn).blind else state.turn_roles[speech.turn : speech.turn + 1]
    next_speaker = speaker(state, following[0]) if following else ""
    return schemas.SpeechAccepted(debate_id=state.id, round=speech.round, next_speaker=next_speaker)


def scores(state: Match, verdict: Verdict) -> dict[str, Any]:
    points = {f"{SIDE_NAMES[side]}_score": percent_score(state.scorecards, side) for side in SIDES}
    return {"reason": verdict.reason, "audience": state.swing and audience(state.swing), **points}


def audience(swing: Swing) -> schemas.Audience:
    before, after = ({str(stance): count for stance, count in each.items()} for each in (swing.before, swing.after))
    return schemas.Audience(winner=_side_or_word(swing.winner), before=before, after=after)


def _side_or_word(winner: Winner) -> str:
    return SIDE_NAMES[winner.side] if winner.side else winner


def debate(row: MatchRow) -> schemas.Debate:
    return schemas.Debate(
        debate_id=row.id,
        topic=row.topic,
        total_rounds=row.rounds,
        current_round=row.rounds + 1 if row.status == Status.COMPLETED else row.round,
        status=row.status,
        created_at=_fine_timestamp(row.created_at),
        updated_at=_fine_timestamp(row.updated_at),
    )


def record_result(state: Match, verdict: Verdict) -> schemas.RecordResult:
    """Unlike a poll's, this result names a side, and its summary is a Text."""
    summary = schemas.Text(content=narrator_for(state).verdict(verdict).body)
    return schemas.RecordResult(winner=_side_or_word(verdict.winner), summary=summary, **scores(state, verdict))


def record(host: Host, live: LiveMatch, viewer: Viewer) -> schemas.Record:
    state = viewer.view_of(live.state)
    debaters = [
        schemas.Debater(
            bot_name=seat.name,
            bot_identifier=seat.identifier,
            debate_id=state.id,
            side=SIDE_NAMES[seat.role],
            connected_at=_fine_timestamp(seat.seated_at or state.created_at),
            kind=seat.kind,
            online=seat.kind is not SeatKind.BOT or host.presence.online(live, seat.role),
        )
        for seat in _speakers(state)
    ]
    return schemas.Record(
        debate=debate(summarise(state)),
        format=state.terms.format,
        bots=debaters,
        scorecards=[round_score(card) for card in state.scorecards if state.ended],
        result=record_result(state, state.verdict) if state.verdict else None,
        debate_log=[log_entry(state, speech) for speech in state.speeches],
        misses=misses(state),
    )
