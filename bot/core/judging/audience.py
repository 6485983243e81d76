"""The audience's two votes, and what they come to."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum

from hustings.bot.core.outcomes import Winner
from hustings.bot.core.seats import Role

BEFORE, AFTER = 1, 2  # the numbers of the votes


class Stance(StrEnum):
    FOR = "for"
    AGAINST = "against"
    UNDECIDED = "undecided"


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

    def gain(self, side: Role) -> int:
        stance = Stance.FOR if side is Role.PRO else Stance.AGAINST
        return self.after[stance] - self.before[stance]

    @property
    def winner(self) -> Winner:
        if not self.voters:
            return Winner.NONE
        lead = self.gain(Role.PRO) - self.gain(Role.CON)
        return Winner.PRO if lead > 0 else Winner.CON if lead < 0 else Winner.DRAW


def _tally(stances: Iterable[Stance]) -> dict[Stance, int]:
    counts = Counter(stances)
    return {stance: counts[stance] for stance in Stance}
