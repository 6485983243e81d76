"""What the arena remembers: its open ties, and what each bot and address has had today. Each change is one commit."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace

from pydantic import TypeAdapter

from hustings.bot.core.judging.rating import DEBATES_A_PAIR_A_DAY
from hustings.bot.core.seats import TeamId
from hustings.bot.core.state import Match
from hustings.bot.engine.money.budget import DAY_SECONDS
from hustings.bot.engine.runtime.host import Host

FIRST_WAIT_SECONDS = 120
LONGEST_WAIT_SECONDS = 6 * 3600
DAYS_KEPT = 7
_TIES, _ACCOUNTS = "arena tie ", "arena account "


@dataclass(frozen=True, slots=True)
class Tie:
    id: str  # that of its first leg
    cost: float  # likely, as a part of the arena's day
    addresses: dict[str, str]  # a keyed digest of each bot's, by its identity
    names: dict[str, str]  # likewise
    house: bool = False

    @property
    def is_paired(self) -> bool:
        return self.house or len(self.addresses) > 1

    def part_for(self, account: str) -> float:
        """A bot pays for half, or for all against the house, and its address pays the same."""
        return [*self.addresses, *self.addresses.values()].count(account) / (1 if self.house else 2)


@dataclass(frozen=True, slots=True)
class Account:
    """Of a bot, or of an address."""

    day: int
    used: float = 0  # as a part of the arena's day
    met: dict[str, int] = field(default_factory=dict)  # its rated ties, by opponent
    strikes: int = 0
    not_before: float = 0


_TIE, _ACCOUNT = TypeAdapter(Tie), TypeAdapter(Account)


class Book:
    def __init__(self, host: Host) -> None:
        self.ties: dict[str, Tie] = {}
        self._accounts: dict[str, Account] = {}
        self._host = host

    async def load(self) -> None:
        stored = self._host.store.metadata
        self.ties = {name: _TIE.validate_json(text) for name, text in (await stored.under(_TIES)).items()}
        self._accounts = {name: _ACCOUNT.validate_json(text) for name, text in (await stored.under(_ACCOUNTS)).items()}

    def account(self, name: str) -> Account:
        today = self._today()
        account = self._accounts.get(name, Account(today))
        return account if account.day == today else replace(account, day=today, used=0, met={})

    def tie_of(self, bot: str) -> Tie | None:
        return next((tie for tie in self.ties.values() if bot in tie.addresses), None)

    def counts(self, addresses: Mapping[str, str]) -> bool:
        """Whether a tie between these bots, or between this one and the house, may move their ratings."""
        one, other, *_ = *addresses, ""
        apart = len(set(addresses.values())) == len(addresses)
        return apart and self.account(one).met.get(other, 0) < DEBATES_A_PAIR_A_DAY

    async def save(self, tie: Tie) -> None:
        await self._host.store.metadata.put(_TIES + tie.id, _TIE.dump_json(tie).decode())
        self.ties[tie.id] = tie

    async def drop(self, tie: Tie) -> None:
        await self._host.store.metadata.drop(_TIES + tie.id)
        del self.ties[tie.id]

    async def close(
        self, tie: Tie, cost: float, absent: Collection[str], result: tuple[Match, dict[TeamId, int]] | None
    ) -> None:
        accounts = {name: self.account(name) for name in (*tie.addresses, *tie.addresses.values())}
        accounts = {name: replace(each, used=each.used + cost * tie.part_for(name)) for name, each in accounts.items()}
        for bot in tie.addresses:
            account, other = accounts[bot], next((each for each in tie.addresses if each != bot), "")
            met = account.met | {other: account.met.get(other, 0) + bool(result)}
            strikes = account.strikes + 1 if bot in absent else max(account.strikes - 1, 0)
            wait = min(FIRST_WAIT_SECONDS * 2 ** (strikes - 2), LONGEST_WAIT_SECONDS)
            not_before = self._host.clock.now() + wait if bot in absent and strikes > 1 else 0
            accounts[bot] = replace(account, met=met, strikes=strikes, not_before=not_before)
        oldest = self._today() - DAYS_KEPT
        stale = [name for name, each in self._accounts.items() if each.day < oldest and name not in accounts]
        facts = {_ACCOUNTS + name: _ACCOUNT.dump_json(each).decode() for name, each in accounts.items()}
        await self._host.store.results.settle(result, facts, [_TIES + tie.id, *(_ACCOUNTS + name for name in stale)])
        for name in stale:
            del self._accounts[name]
        self._accounts |= accounts
        del self.ties[tie.id]

    def _today(self) -> int:
        return int(self._host.clock.now() // DAY_SECONDS)
