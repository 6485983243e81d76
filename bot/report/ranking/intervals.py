"""How far a share can be trusted."""

import math
from statistics import NormalDist

_Z = NormalDist().inv_cdf(0.975)


def interval(share: float, results: int) -> tuple[float, float]:
    """Wilson's, at 95%. It holds for few results, and errs on the wide side for those between 0 and 1."""
    pull = _Z**2 / results
    half = math.sqrt(pull * share * (1 - share) + pull**2 / 4)
    return max(0.0, (share + pull / 2 - half) / (1 + pull)), min(1.0, (share + pull / 2 + half) / (1 + pull))
