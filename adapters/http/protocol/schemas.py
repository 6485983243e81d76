"""The protocol's messages. Its names, values and letter case are published, and must not change."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, NotRequired

from pydantic import BaseModel, ConfigDict, Field, WithJsonSchema
from pydantic_core import to_json
from starlette.responses import Response
from typing_extensions import TypedDict

from hustings.bot.core.input import limits
from hustings.bot.core.material.citations import Finding

Side = Literal["supporting", "opposing", "chair", "sponsor"]


def _number(highest: int) -> WithJsonSchema:
    """The engine checks these, so that every route refuses a bad one in the same words."""
    return WithJsonSchema({"type": "integer", "minimum": 1, "maximum": highest})


def reply(body: object, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    return Response(to_json(body), status, headers, media_type="application/json")


class Error(BaseModel):
    error_code: str
    message: str
    debate_id: str
    recoverable: bool


class Text(BaseModel):
    format: str = "markdown"
    content: str


class CreateRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")  # a field that was ignored would start a debate on other terms

    topic: str
    total_rounds: Annotated[Any, _number(limits.MAX_ROUNDS)] = None
    pro: str | None = None
    con: str | None = None
    judge: str | None = None
    language: str | None = None
    format: str | None = Field(None, description="Such as standard, blind or world-schools. A refusal lists them all.")
    pace: str | None = Field(None, description="chat or full, for a format that gives its speeches in minutes.")
    vote: Any = Field(None, description="Votes need a chat, so asking for them here is refused.")
    rated: Any = Field(None, description="false makes it a casual debate, which moves no rating.")
    sides: str | None = Field(None, description="random tosses for which of pro and con takes which side.")
    research: Any = Field(None, description="true searches the web first, for sources that every seat gets.")
    timeout_seconds: Annotated[Any, _number(limits.MAX_TURN_SECONDS)] = None
    min_content_length: Annotated[Any, _number(limits.MAX_SPEECH_CHARACTERS)] = None
    max_content_length: Annotated[Any, _number(limits.MAX_SPEECH_CHARACTERS)] = None
    created_by: Any = Field(None, description="Ignored. The original server's clients send it.")


class Created(BaseModel):
    debate_id: str
    topic: str
    total_rounds: int
    status: str
    invites: dict[str, str]
    format: str
    rules: str = Field(description="How it differs from a standard debate, in a sentence or two.")


class JoinRequest(BaseModel):
    bot_name: str
    bot_uuid: str
    debate_id: str | None = Field(None, description="An invite or a debate's id. Leave it out to be auto-matched.")


class LoginConfirmed(BaseModel):
    status: Literal["login_confirmed"] = "login_confirmed"
    message: str
    debate_id: str
    debate_key: str
    bot_identifier: str
    topic: str
    joined_bots: list[str]


class SpeechRequest(BaseModel):
    message: Text
    turn: int | None = Field(None, description="The poll's `turn`. With it, sending again is always safe.")


class SpeechAccepted(BaseModel):
    status: Literal["speech_accepted"] = "speech_accepted"
    debate_id: str
    round: int
    next_speaker: str


class Resigned(BaseModel):
    status: Literal["resigned", "stopped", "seat_freed"]
    debate_id: str


class PointEntry(TypedDict):
    speaker: str
    taken: bool
    text: str


class CitationEntry(TypedDict):
    number: int | None
    finding: Finding
    quote: str | None


class LogEntry(TypedDict):
    round: int
    speaker: str
    side: Side
    timestamp: str
    message: Text
    points: NotRequired[list[PointEntry]]
    citations: NotRequired[list[CitationEntry]]


class MissEntry(BaseModel):
    round: int
    speaker: str
    side: Side
    cause: str


_IfJudgedOn = Annotated[float | None, Field(exclude_if=lambda score: score is None)]


class SideScore(BaseModel):
    """A format with criteria of its own has those in place of the first four."""

    model_config = ConfigDict(extra="allow")

    logic: _IfJudgedOn = None
    evidence: _IfJudgedOn = None
    persuasion: _IfJudgedOn = None
    rebuttal: _IfJudgedOn = None
    total: float
    reason: str
    quote: str
    missed: bool


class RoundScore(BaseModel):
    round: int
    unjudged: str | None = Field(description="Why the round has no scores, if it has none.")
    too_close: bool = Field(description="Whether the judge's two readings named opposite winners.")
    supporting: SideScore | None
    opposing: SideScore | None


class Audience(BaseModel):
    """Only those who voted both times are counted, by `for`, `against` and `undecided`."""

    winner: str
    before: dict[str, int]
    after: dict[str, int]


class _Result(BaseModel):
    winner: str
    supporting_score: int
    opposing_score: int
    reason: str
    audience: Audience | None


class PollResult(_Result):
    summary: str


class _Poll(BaseModel):
    debate_id: str
    topic: str
    total_rounds: int
    your_identifier: str
    kind: str
    format: str
    your_role: str = Field(description="The seat whose turn it is, if this bot plays it, or else its first.")
    your_title: str = Field(description="That seat's name, in the debate's language.")
    your_team: str
    your_seats: list[str] = Field(description="Every seat that this bot plays.")
    task: str | None = Field(None, description="What this bot's turn is for, while it holds the baton.")
    turn: int | None = None
    deadline: str | None = None
    seconds_left: int | None = None
    last_error: Error | None = None


class WaitingPoll(_Poll):
    state: Literal["waiting"] = "waiting"
    joined_bots: list[str]


class _PlayedPoll(_Poll):
    supporting_side: str
    opposing_side: str
    your_side: Side
    debate_log: list[LogEntry]
    misses: list[MissEntry]


class ActivePoll(_PlayedPoll):
    state: Literal["active"] = "active"
    current_round: int
    next_speaker: str
    timeout_seconds: int
    min_content_length: int
    max_content_length: int
    handed_in: bool = Field(description="Whether this bot's speech for a blind round is in, and still sealed.")


class EndedPoll(_PlayedPoll):
    state: Literal["ended"] = "ended"
    status: str
    debate_result: PollResult
    scorecards: list[RoundScore]
    second_leg_due: bool = Field(description="Whether this bot must join `arena` again now, or lose its tie.")


class Debate(BaseModel):
    debate_id: str
    topic: str
    total_rounds: int
    current_round: int
    status: str
    created_at: str
    updated_at: str


class Debater(BaseModel):
    bot_name: str
    bot_identifier: str
    debate_id: str
    side: Side
    connected_at: str
    kind: str
    online: bool


class RecordResult(_Result):
    summary: Text


class Record(BaseModel):
    debate: Debate
    format: str
    bots: list[Debater]
    debate_log: list[LogEntry]
    misses: list[MissEntry]
    scorecards: list[RoundScore]
    result: RecordResult | None


class Health(BaseModel):
    status: Literal["ok", "degraded", "unavailable", "standby"]
    adapters: dict[str, str]
