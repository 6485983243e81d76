"""What is settled when a match is created."""

from dataclasses import dataclass

from hustings.bot.core.plan import Step
from hustings.bot.core.seats import Admission, Member, Seat


@dataclass(frozen=True, slots=True)
class Origin:
    """The chat where a match was asked for."""

    platform: str
    community: str  # unique across platforms
    chat: str
    starter: Member


@dataclass(frozen=True, slots=True)
class Terms:
    id: str
    topic: str
    rounds: int
    plan: tuple[Step, ...]
    seats: tuple[Seat, ...]
    lobby_seconds: int
    language: str
    language_chosen: bool = False  # otherwise it is only a guess from the topic
    origin: Origin | None = None
    kind: str = "debate"

    @property
    def public(self) -> bool:
        return any(seat.admission is Admission.ANY_BOT for seat in self.seats)
