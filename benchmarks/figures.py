"""What a benchmark reports, and the arithmetic that they share."""

import math
from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    name: str
    measured: str
    target: str = ""  # none for a figure that only gives context
    met: bool = True


def percentile(values: Iterable[float], fraction: float) -> float:
    ordered = sorted(values)
    return ordered[math.ceil(fraction * len(ordered)) - 1]
