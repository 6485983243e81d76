"""The ratings that follow from a run of results.

The sums are Weng and Lin's Plackett-Luce update for two players. They give openskill's figures, which a test checks,
but are done here because its general form takes seconds over a long record.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from hustings.bot.core.outcomes import Winner
from hustings.storage.results import MEMBER, Debater, Result

CHANGES_KEPT = 1000
_FIRST_SKILL = 25.0
_FIRST_UNCERTAINTY = _FIRST_SKILL / 3
_LUCK = _FIRST_SKILL / 6  # the spread of one performance
_DRIFT = _FIRST_SKILL / 300  # of a skill between debates
_LEAST_SHARE_KEPT = 0.0001  # of a variance
_SIGMAS = 3
_POINTS_FOR_PRO: dict[str, float] = {Winner.PRO: 1, Winner.DRAW: 0.5, Winner.CON: 0}


class Standing(NamedTuple):
    """All of it may be shown."""

    name: str
    kind: str
    skill: float = _FIRST_SKILL
    uncertainty: float = _FIRST_UNCERTAINTY
    wins: int = 0
    draws: int = 0
    losses: int = 0

    @property
    def rating(self) -> float:
        """What their skill is almost surely above, so that a lucky start doesn't lead the table."""
        return self.skill - _SIGMAS * self.uncertainty


@dataclass(frozen=True, slots=True)
class Table:
    debates: int = 0
    rows: tuple[Standing, ...] = ()  # best first


Change = tuple[Standing, Standing]  # before and after


class Ratings:
    def __init__(self, results: Iterable[Result] = ()) -> None:
        self.last_id = 0
        self.changes: dict[str, tuple[Change, Change]] = {}  # Pro's and Con's, in the latest debates
        self._debates = 0
        self._standings: dict[tuple[str, str], Standing] = {}
        self.add(results)

    def add(self, results: Iterable[Result]) -> None:
        for result in results:
            points = _POINTS_FOR_PRO[result.winner]
            pro, con = self._standing_of(result.pro), self._standing_of(result.con)
            new_pro = self._standings[result.pro[:2]] = _after(pro, con, points, result.pro.name)
            new_con = self._standings[result.con[:2]] = _after(con, pro, 1 - points, result.con.name)
            self.changes[result.match_id] = (pro, new_pro), (con, new_con)
            self.last_id, self._debates = result.id, self._debates + 1
        if len(self.changes) > 2 * CHANGES_KEPT:
            self.changes = dict(list(self.changes.items())[-CHANGES_KEPT:])

    def table(self) -> Table:
        return Table(self._debates, tuple(sorted(self._standings.values(), key=lambda row: (-row.rating, row.name))))

    def names_of_members(self) -> dict[str, str]:
        return {identity: row.name for (kind, identity), row in self._standings.items() if kind == MEMBER}

    def _standing_of(self, debater: Debater) -> Standing:
        return self._standings.get(debater[:2]) or Standing(debater.name, debater.kind)


def _after(own: Standing, other: Standing, points: float, name: str) -> Standing:
    variance = own.uncertainty**2 + _DRIFT**2
    spread = math.sqrt(variance + other.uncertainty**2 + _DRIFT**2 + 2 * _LUCK**2)
    expected = 1 / (1 + math.exp((other.skill - own.skill) / spread))
    skill = own.skill + variance / spread * (points - expected)
    kept = max(1 - (math.sqrt(variance) / spread) ** 3 * expected * (1 - expected), _LEAST_SHARE_KEPT)
    record = own.wins + (points == 1), own.draws + (0 < points < 1), own.losses + (points == 0)
    return Standing(name, own.kind, skill, math.sqrt(variance * kept), *record)
