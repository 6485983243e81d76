"""Keeps spending under every cap, however many matches run at once.

A match holds money for its round and its ending, and a call is sent only once the most that it can take is held.
Nothing is held unless it fits beside all that is spent and held already, and no step here waits.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from decimal import Decimal

from hustings.bot.core.refusals import Code, Problem, Refusal
from hustings.bot.core.seats import SeatKind
from hustings.bot.core.stages import turns_to_come
from hustings.bot.core.state import Match, Turn
from hustings.bot.core.terms import Terms
from hustings.bot.engine.caps import Account, Cap, Payer, caps_for
from hustings.bot.engine.communities import Communities
from hustings.bot.engine.estimates import Amount, amount_of, most_for_call, shares_for_turns
from hustings.bot.engine.policy import Budgets
from hustings.bot.engine.ports import Clock, Model, Models, Prompt, Usage
from hustings.storage.ledger import Ledger

DAY_SECONDS = 24 * 3600


class Unfunded(Exception):
    """A call could only be paid for out of the ending's money."""


@dataclass(frozen=True, slots=True)
class Balance:
    """One cap as it stands, in its own unit."""

    cap: Cap
    spent: Decimal
    held: Decimal


@dataclass(slots=True)
class _Purse:
    payer: Payer
    free: Amount  # held, and not out with a call
    paused: bool = False


class Budget:
    def __init__(self, models: Models, clock: Clock, budgets: Budgets, communities: Communities) -> None:
        self._models = models
        self._clock = clock
        self._budgets = budgets
        self._communities = communities
        self._purses: dict[str, _Purse] = {}
        self._spent: defaultdict[Account, Amount] = defaultdict(Amount)
        self._held: defaultdict[Account, Amount] = defaultdict(Amount)
        self._day = self._today()

    async def restore(self, ledger: Ledger, matches: Sequence[Match]) -> None:
        self._day = self._today()
        self._purses = {state.id: _Purse(_payer(state.terms), Amount()) for state in matches}
        for debit in await ledger.debits(self._day * DAY_SECONDS, list(self._purses)):
            payer = Payer(debit.match_id, debit.community, debit.member)
            self._spend(payer, Amount(debit.usd, debit.unpriced_tokens), today=debit.recent)
        # A call that died with the host counts in full, so there may no longer be enough for all. Endings come first.
        self._refill([state for state in matches if not state.paused])

    def reserve(self, state: Match) -> Problem | None:
        """Hold enough for the stage that is opening and for the ending, or say which limit is in the way."""
        purse = self._purses.get(state.id) or _Purse(_payer(state.terms), Amount())
        needed = self._needs(state)[-1]
        if shortfall := self._shortfall(purse, needed):
            return shortfall
        self._purses[state.id] = purse
        self._set_free(purse, needed)
        return None

    def pause(self, match_id: str) -> None:
        """A pause may last for ever, so it holds nothing."""
        if purse := self._purses.get(match_id):
            purse.paused = True
            self._set_free(purse, Amount())

    def resume(self, state: Match) -> None:
        """Raises Refusal if the day's money is short, since waiting cures that. It can't cure the match's own."""
        shortfall = self.reserve(state)
        if shortfall and shortfall.code not in (Code.MATCH_BUDGET, Code.MATCH_TOKENS):
            raise Refusal(shortfall.code, **shortfall.values)
        self._purses[state.id].paused = False
        self._refill([state])

    def release(self, match_id: str) -> None:
        if purse := self._purses.pop(match_id, None):
            self._set_free(purse, Amount())
            self._spent.pop(purse.payer.match_account, None)

    @contextmanager
    def paying(self, state: Match, turn: Turn, model: Model, prompt: Prompt, usage: Usage) -> Iterator[Amount]:
        """Around one call, whose `usage` is filled in meanwhile. Gives the most that it can take."""
        ours_to_pay = state.seats[turn.role].kind is SeatKind.MODEL
        most, day = most_for_call(model, prompt) if ours_to_pay else Amount(), self._today()
        purse = self._purses.get(state.id) or _Purse(_payer(state.terms), Amount())
        ending, to_come, _ = self._needs(state) if most else (Amount(),) * 3
        # Calls take far less than their most, so the turns to come may lend theirs. The ending lends only to itself.
        least = most if turn.step.concludes else most + ending
        if most and not (self._top_up(purse, most + to_come) or self._top_up(purse, least)):
            raise Unfunded
        purse.free -= most
        finished = False
        try:
            yield most
            finished = True
        finally:
            # A call that was cut off may have been billed for reasoning that we never saw.
            taken = most if usage.estimated and not finished else amount_of(model, usage)
            purse.free += most
            self._set_free(
                purse, purse.free.beyond(taken if state.id in self._purses and not purse.paused else purse.free)
            )
            self._spend(purse.payer, taken, today=day == self._today())

    def balances(self, payer: Payer) -> list[Balance]:
        self._turn_the_day()
        nothing = Amount()
        return [
            Balance(cap, *(cap.measure(book.get(cap.account, nothing)) for book in (self._spent, self._held)))
            for cap in self._caps(payer)
        ]

    def _refill(self, matches: Sequence[Match]) -> None:
        needs = [(self._purses[state.id], self._needs(state)) for state in matches]
        for priority in range(3):
            for purse, amounts in needs:
                self._top_up(purse, amounts[priority])

    def _needs(self, state: Match) -> tuple[Amount, Amount, Amount]:
        """For the ending alone, for all the turns to come, and for those with the open ones."""
        opened, later = [(turn.role, turn.step) for turn in state.baton], turns_to_come(state)
        amounts, margin = shares_for_turns(self._models, state, [*opened, *later])
        if any(step.blind for _, step in (*opened, *later)):  # two calls are out at once
            margin += margin
        to_come = amounts[len(opened) :]
        ending = [amount for amount, (_, step) in zip(to_come, later, strict=True) if step.concludes]
        return sum(ending, Amount()), sum(to_come, Amount()), sum(amounts, margin)

    def _top_up(self, purse: _Purse, needed: Amount) -> bool:
        if missing := needed.beyond(purse.free):
            if self._shortfall(purse, purse.free + missing):
                return False
            self._set_free(purse, purse.free + missing)
        return True

    def _shortfall(self, purse: _Purse, wanted: Amount) -> Problem | None:
        """If the purse were to hold this much instead."""
        self._turn_the_day()
        for cap in self._caps(purse.payer) if wanted else ():
            taken = self._spent.get(cap.account, Amount()) + self._held.get(cap.account, Amount()) - purse.free
            if shortfall := cap.shortfall(wanted, taken):
                return shortfall
        return None

    def _set_free(self, purse: _Purse, free: Amount) -> None:
        for account in purse.payer.accounts:
            self._held[account] += free - purse.free
            if not self._held[account]:
                del self._held[account]
        purse.free = free

    def _spend(self, payer: Payer, amount: Amount, *, today: bool) -> None:
        self._turn_the_day()
        if payer.match_id in self._purses:
            self._spent[payer.match_account] += amount
        for account in payer.daily_accounts if today else ():
            self._spent[account] += amount

    def _caps(self, payer: Payer) -> list[Cap]:
        return caps_for(payer, self._budgets, self._communities.get(payer.community or ""))

    def _today(self) -> int:
        return int(self._clock.now() // DAY_SECONDS)

    def _turn_the_day(self) -> None:
        if self._day < self._today():
            self._day = self._today()
            kept = {purse.payer.match_account for purse in self._purses.values()}
            self._spent = defaultdict(Amount, {account: self._spent[account] for account in kept})


def _payer(terms: Terms) -> Payer:
    return Payer(terms.id, terms.origin.community, terms.origin.starter.id) if terms.origin else Payer(terms.id)
