"""A count out of a total, with how far it can be trusted."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from statistics import NormalDist

ENOUGH = 10  # cases, before a good figure is called good
_Z = NormalDist().inv_cdf(0.975)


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
        """Wilson's, at 95%, which holds for few cases and for none or all of them."""
        middle = (self.count + _Z**2 / 2) / (self.of + _Z**2)
        half = _Z * math.sqrt(self.count * (1 - self.share) + _Z**2 / 4) / (self.of + _Z**2)
        return max(0.0, middle - half), min(1.0, middle + half)

    def against(self, lowest: float, highest: float) -> Finding:
        if not self.of:
            return Finding.UNMEASURED
        low, high = self.interval
        if high < lowest or low > highest:
            return Finding.FAULT
        return Finding.GOOD if lowest <= self.share <= highest and self.of >= ENOUGH else Finding.UNCLEAR
