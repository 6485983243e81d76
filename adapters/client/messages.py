"""What a server says. It is a stranger's text, so it is cleaned and bounded as it is read."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, model_validator

from hustings.bot.core.format import Step
from hustings.bot.core.input import limits
from hustings.bot.core.input.text import clean, one_line, shorten
from hustings.bot.formats.expansion import flattened
from hustings.bot.formats.files import DEFAULT_FORMAT, FormatFile, builtin
from hustings.bot.formats.public_names import PUBLISHED_FORMATS, Role

LINE_CHARACTERS = 2000
_DEBATERS = {"supporting": Role.PRO, "opposing": Role.CON}
_MEETING = {"supporting": Role.STRATEGIST, "opposing": Role.EXECUTOR, "chair": Role.CHAIR, "sponsor": Role.SPONSOR}


def _within(lowest: int, highest: int) -> AfterValidator:
    return AfterValidator(lambda number: min(max(number, lowest), highest))


Line = Annotated[str, AfterValidator(lambda text: shorten(one_line(text), LINE_CHARACTERS))]
Text = Annotated[
    str,
    BeforeValidator(lambda given: given.get("content") if isinstance(given, dict) else given),
    AfterValidator(lambda text: shorten(clean(text), limits.MAX_SPEECH_CHARACTERS)),
]
Token = Annotated[str, Field(pattern=r"^\PC+$", max_length=512)]  # goes back in a header or a path
Count = Annotated[int, _within(0, 1_000_000)]
Length = Annotated[int, _within(1, limits.MAX_SPEECH_CHARACTERS)]
Seconds = Annotated[float, Field(allow_inf_nan=False), _within(0, limits.MAX_TURN_SECONDS)]
Side = Literal["supporting", "opposing", "chair", "sponsor", ""]


class _Message(BaseModel):
    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, given: Any) -> Any:
        """Some servers write an empty list as null."""
        return {name: value for name, value in given.items() if value is not None} if isinstance(given, dict) else given


class Error(_Message):
    error_code: Line
    message: Line = ""


class Credentials(_Message):
    debate_id: Token
    bot_identifier: Token
    debate_key: Token = Field(repr=False)


class Accepted(_Message):
    status: Literal["speech_accepted"]


class Entry(_Message):
    round: Count
    speaker: Line
    side: Side
    message: Text = ""


class Result(_Message):
    winner: Line = ""
    supporting_score: float = 0
    opposing_score: float = 0
    summary: Text = ""


class Poll(_Message):
    state: Literal["waiting", "active", "ended"]
    debate_id: Line
    topic: Line
    total_rounds: Count
    your_identifier: Line
    supporting_side: Line = ""
    opposing_side: Line = ""
    your_side: Side = ""
    current_round: Count = 1
    next_speaker: Line = ""
    timeout_seconds: Seconds = 120
    min_content_length: Length = 50
    max_content_length: Length = 2000
    debate_log: tuple[Entry, ...] = ()
    status: Line = ""
    debate_result: Result = Result()
    # Only a Hustings host sends the rest.
    kind: Line = ""
    format: Line = ""
    handed_in: bool = False
    second_leg_due: bool = False
    task: Text = ""
    turn: int | None = None
    seconds_left: Seconds | None = None
    misses: tuple[Entry, ...] = ()

    @property
    def can_be_held(self) -> bool:
        """Whether the server takes `?wait`."""
        return bool(self.kind) and self.seconds_left is not None

    @property
    def is_brainstorm(self) -> bool:
        return self.kind == "brainstorm"

    @property
    def known_format(self) -> FormatFile:
        """Under any other, the host's `task` says what a turn is for."""
        return builtin()[self.format if self.format in PUBLISHED_FORMATS else DEFAULT_FORMAT]

    @property
    def turn_key(self) -> int:
        """As published, a turn has no id, but a side has one turn a round."""
        return self.current_round if self.turn is None else self.turn

    @property
    def is_our_turn(self) -> bool:
        spoken = self.turn is None and any(
            (entry.speaker, entry.round) == (self.your_identifier, self.current_round) for entry in self.debate_log
        )
        return self.state == "active" and self.next_speaker == self.your_identifier and not spoken

    @property
    def min_length(self) -> int:
        return min(self.min_content_length, self.max_content_length)

    @property
    def role(self) -> Role:
        return self.role_of(self.your_side or self._side_of(self.your_identifier))

    @property
    def winner(self) -> Role | Literal["draw"] | None:
        named = self.debate_result.winner
        if named == "draw":
            return "draw"
        return _DEBATERS.get(self._side_of(named) or named) if named else None

    def task_in(self, round_number: int) -> str | None:
        """A brainstorm's poll describes the task, and doesn't name it."""
        return None if self.is_brainstorm else self.step_in(round_number).task

    def step_in(self, round_number: int) -> Step:
        """The first of that round, in the known format."""
        content = self.known_format.content
        place = 0 if round_number <= 1 else -1 if round_number >= self.total_rounds else 1
        return next(flattened(content, content.rounds[place], round_number))

    def role_of(self, side: str) -> Role:
        return _MEETING.get(side, Role.STRATEGIST) if self.is_brainstorm else _DEBATERS.get(side, Role.PRO)

    def _side_of(self, identifier: str) -> str:
        sides = {self.supporting_side: "supporting", self.opposing_side: "opposing"}
        return (sides | {entry.speaker: entry.side for entry in self.debate_log}).get(identifier, "")
