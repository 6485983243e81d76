"""Which debates are rated, and the ratings that follow from them."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import zip_longest
from typing import NamedTuple

from openskill.models import PlackettLuce

from hustings.bot.core.outcomes import Winner
from hustings.bot.core.seats import SIDES, Role, Seat, SeatKind
from hustings.storage.results import Result

_FUNCTION = "function:"  # how the identity of a library's function begins: any code may take its name
_KINDS = {SeatKind.PERSON: "member", SeatKind.CHAT_BOT: "bot"}
_RANKS: dict[Winner, tuple[float, float]] = {Winner.PRO: (1, 2), Winner.CON: (2, 1), Winner.DRAW: (1, 1)}
_MODEL = PlackettLuce()
_SIGMAS = 3
CHECKPOINT_GAMES = 2000


class Debater(NamedTuple):
    kind: str
    identity: str  # private
    name: str


class Game(NamedTuple):
    """A rated debate. Games sort in the order in which they are rated."""

    ended_at: float
    match_id: str
    pro: Debater
    con: Debater
    winner: Winner


@dataclass(frozen=True, slots=True)
class Standing:
    """All of it may be shown."""

    name: str
    kind: str
    skill: float = _MODEL.mu
    uncertainty: float = _MODEL.sigma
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


def game_of(result: Result) -> Game | None:
    """None if it is unrated. A forfeit is a loss whatever came before."""
    judge, (pro, con) = result.seats.get(Role.JUDGE), (_debater(result.seats[side]) for side in SIDES)
    if not (judge and judge.occupant) or judge.occupant.demo or (result.unjudged and not result.forfeit):
        return None
    if not (pro and con) or pro.identity == con.identity:
        return None
    if result.forfeit and any(result.seats[side].kind is SeatKind.CHAT_BOT for side in SIDES):
        return None  # it is seated without being asked, and may not even exist
    return Game(result.ended_at, result.match_id, pro, con, result.winner)


def _debater(seat: Seat) -> Debater | None:
    if not seat.occupant or seat.occupant.guest or seat.identity.startswith(_FUNCTION):
        return None
    return _shared(_KINDS.get(seat.kind, seat.kind.value), seat.identity, seat.name)


_shared = lru_cache(4096)(Debater)  # many games are kept in memory, between few debaters


class Ratings:
    """Depends only on the games that it is last given, though it saves work where they begin like the ones before."""

    def __init__(self) -> None:
        self._games: list[Game] = []
        self._standings: dict[tuple[str, str], Standing] = {}
        self._checkpoints = [self._standings.copy()]

    def table(self, games: Iterable[Game]) -> Table:
        in_order = sorted(games)
        pairs = enumerate(zip_longest(self._games, in_order))
        rated = next((index for index, (old, new) in pairs if old is not new), len(in_order))
        if rated < len(self._games):  # one was erased, or was stored late
            del self._checkpoints[rated // CHECKPOINT_GAMES + 1 :]
            rated, self._standings = rated - rated % CHECKPOINT_GAMES, self._checkpoints[-1].copy()
        for number, game in enumerate(in_order[rated:], rated + 1):
            self._rate(game)
            if number % CHECKPOINT_GAMES == 0:
                self._checkpoints.append(self._standings.copy())
        self._games = in_order
        return Table(len(in_order), tuple(sorted(self._standings.values(), key=lambda row: (-row.rating, row.name))))

    def _rate(self, game: Game) -> None:
        sides, ranks = (game.pro, game.con), _RANKS[game.winner]
        before = [self._standings.get(side[:2]) or Standing(side.name, side.kind) for side in sides]
        after = _MODEL.rate([[_MODEL.rating(row.skill, row.uncertainty)] for row in before], ranks=list(ranks))
        for side, row, (rated,), own, other in zip(sides, before, after, ranks, ranks[::-1], strict=True):
            record = (row.wins + (own < other), row.draws + (own == other), row.losses + (own > other))
            self._standings[side[:2]] = Standing(side.name, side.kind, rated.mu, rated.sigma, *record)
