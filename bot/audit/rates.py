"""A count out of a total, with how far it can be trusted."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from hustings.bot.report.ranking.intervals import interval

ENOUGH = 10  # cases, before a good figure is called good


class Finding(StrEnum):
    GOOD = "good"
    FAULT = "fault"
    UNCLEAR = "unclear"
    UNMEASURED = "unmeasured"


@dataclass(frozen=True, slots=True)
class Rate:
    count: int
    of: int

    @classmethod
    def among(cls, cases: Iterable[bool]) -> "Rate":
        listed = list(cases)
        return cls(sum(listed), len(listed))

    @property
    def share(self) -> float:
        return self.count / self.of

    @property
    def interval(self) -> tuple[float, float]:
        return interval(self.share, self.of)

    def against(self, lowest: float, highest: float) -> Finding:
        if not self.of:
            return Finding.UNMEASURED
        low, high = self.interval
        if high < lowest or low > highest:
            return Finding.FAULT
        return Finding.GOOD if lowest <= self.share <= highest and self.of >= ENOUGH else Finding.UNCLEAR
