"""How far a tournament has got, as its database says."""

import itertools
from dataclasses import dataclass, field

from hustings.bot.core.fold import replay
from hustings.bot.core.state import Match
from hustings.bot.formats.public_names import Winner
from hustings.bot.tournament.draw import Fixture
from hustings.bot.tournament.scores import result_of
from hustings.storage.log import Log


@dataclass(slots=True)
class Progress:
    results: dict[Fixture, Winner] = field(default_factory=dict)
    attempts: dict[Fixture, int] = field(default_factory=dict)  # how many ended with no result
    shortened: int = 0  # results of debates that a budget closed early

    @classmethod
    async def read(cls, log: Log, fixtures: list[Fixture]) -> "Progress":
        book = cls()
        for fixture in fixtures:
            for attempt in itertools.count():
                record = await log.load(fixture.match_id(attempt))
                if record is None or not (state := replay(record.events)).ended or book.enter(fixture, state):
                    break
        return book

    def enter(self, fixture: Fixture, ended: Match) -> bool:
        """Whether it has a result."""
        if winner := result_of(ended):
            self.results[fixture] = winner
            self.shortened += ended.closing is not None
        else:
            self.attempts[fixture] = self.attempt(fixture) + 1
        return winner is not None

    def attempt(self, fixture: Fixture) -> int:
        """The one that gave its result, or else the one under way or still to come."""
        return self.attempts.get(fixture, 0)
