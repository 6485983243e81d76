"""The audience's two votes, and what they come to."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum

BEFORE, AFTER = 1, 2  # the numbers of the votes


class Stance(StrEnum):
    FOR = "for"
    AGAINST = "against"
    UNDECIDED = "undecided"


SIDES_OF_A_MOTION = (Stance.FOR, Stance.AGAINST)


@dataclass(frozen=True, slots=True)
class Vote:
    """The one that is open."""

    number: int
    deadline: float
    ticking: bool  # until its card is delivered, the deadline is only the cap on our own delay


@dataclass(frozen=True, slots=True)
class Swing:
    """How those who voted both times stood, each time. Nobody else is counted."""

    before: dict[Stance, int]
    after: dict[Stance, int]
    voted_once: int

    @classmethod
    def between(cls, first: Mapping[str, Stance], second: Mapping[str, Stance]) -> "Swing":
        both = first.keys() & second.keys()
        before, after = (_tally(vote[voter] for voter in both) for vote in (first, second))
        return cls(before, after, len(first.keys() ^ second.keys()))

    @property
    def voters(self) -> int:
        return sum(self.before.values())

    def gain(self, side: Stance) -> int:
        return self.after[side] - self.before[side]

    @property
    def leader(self) -> Stance | None:
        """The side that won the room, unless it is level."""
        lead = self.gain(Stance.FOR) - self.gain(Stance.AGAINST)
        return Stance.FOR if lead > 0 else Stance.AGAINST if lead < 0 else None


def _tally(stances: Iterable[Stance]) -> dict[Stance, int]:
    counts = Counter(stances)
    return {stance: counts[stance] for stance in Stance}
