"""Keeps spending under every cap, however many matches run at once.

A match holds money for its round and its ending, and a call is sent only once the most that it can take is held.
Nothing is held unless it fits beside all that is spent and held already, and no step here waits.
As money runs short its calls narrow, a round at a time, so that both sides are treated alike.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from decimal import Decimal

from hustings.bot.core.budget_stages import turns_to_come
from hustings.bot.core.refusals import Code, Problem, Refusal
from hustings.bot.core.seats import SeatKind
from hustings.bot.core.state import Match, Turn
from hustings.bot.core.terms import Terms
from hustings.bot.engine.money.caps import TOO_SMALL, Account, Cap, Payer, caps_for
from hustings.bot.engine.money.estimates import Amount, MeasurementsByModel, largest, likely_for_match, shares_for_turns
from hustings.bot.engine.money.measurements import Measurements
from hustings.bot.engine.money.payments import Payment, payments_for
from hustings.bot.engine.money.widths import FULL, MEASURED, NARROWEST, WIDTHS, Width
from hustings.bot.engine.policy import Budgets
from hustings.bot.engine.ports import Clock, Model, Models, Prompt
from hustings.bot.engine.setup.communities import Communities
from hustings.storage.records.ledger import Ledger

DAY_SECONDS = 24 * 3600
_OWN_CAPS = (Code.MATCH_BUDGET, Code.MATCH_TOKENS)


class Unfunded(Exception):
    """A call could only be paid for out of the ending's money."""


@dataclass(frozen=True, slots=True)
class Balance:
    """One cap as it stands, in its own unit."""

    cap: Cap
    spent: Decimal
    held: Decimal


@dataclass(slots=True)
class _Reserve:
    payer: Payer
    free: Amount  # held, and not out with a call
    paused: bool = False
    width: Width = FULL  # of this stage's calls
    least: Amount = field(default_factory=Amount)  # that would see the stage and the ending through
    measurements: MeasurementsByModel = field(default_factory=lambda: defaultdict(Measurements))


@dataclass(frozen=True, slots=True)
class _Needs:
    ending: Amount
    to_come: Amount  # all the turns that have yet to open, the ending's too
    in_all: Amount  # with the open ones


class Budget:
    def __init__(self, models: Models, clock: Clock, budgets: Budgets, communities: Communities) -> None:
        self._models = models
        self._clock = clock
        self._budgets = budgets
        self._communities = communities
        self._reserves: dict[str, _Reserve] = {}
        self._spent: defaultdict[Account, Amount] = defaultdict(Amount)
        self._held: defaultdict[Account, Amount] = defaultdict(Amount)
        self._counted_unevenly: set[str] = set()  # models whose earlier counts are no bound on their next
        self._day = self._today()

    async def restore(self, ledger: Ledger, matches: Sequence[Match]) -> None:
        self._day = self._today()
        self._reserves = {state.id: _Reserve(_payer(state.terms), Amount()) for state in matches}
        for debit in await ledger.debits(self._day * DAY_SECONDS, list(self._reserves)):
            payer = Payer(debit.match_id, debit.community, debit.member)
            self._spend(payer, Amount(debit.usd, debit.unpriced_tokens), today=debit.recent)
        # A call that died with the host counts in full, so there may no longer be enough for all. Endings come first.
        self._refill([state for state in matches if not state.paused_indefinitely])

    def admit(self, state: Match) -> Problem | None:
        """Hold enough for a new match's first round and its ending, or say which limit is in the way.

        It is better refused than begun on what others will need, or with a lesser debate than was asked for.
        A match whose lobby is filled with models is admitted again.
        """
        reserve = self._reserves.get(state.id) or _Reserve(_payer(state.terms), Amount())
        if not any(seat.kind is SeatKind.MODEL for seat in state.seats.values()):
            self._reserves[state.id] = reserve
            return None
        shortfall = self._hold_widest(reserve, state, [FULL])
        if shortfall and shortfall.code in (*_OWN_CAPS, *TOO_SMALL.values()):  # which no waiting cures
            shortfall = self._hold_widest(reserve, state, [MEASURED])
        if shortfall and shortfall.code is Code.MATCH_BUDGET and state.terms.research:  # which has one more cure
            return Problem(Code.MATCH_BUDGET_WITH_RESEARCH, shortfall.values)
        return shortfall

    def admit_together(self, states: Sequence[Match]) -> Problem | None:
        """All of one community's matches or none, and only if the day's money would see each of them to its end."""
        wanted = sum((likely_for_match(self._models, state) for state in states), Amount())
        self._turn_the_day()
        for cap in self._caps(_payer(states[0].terms)) if states else ():
            taken = self._spent.get(cap.account, Amount()) + self._held.get(cap.account, Amount())
            if cap.code not in _OWN_CAPS and (shortfall := cap.shortfall(wanted, taken)):
                return shortfall
        shortfall = next(filter(None, map(self.admit, states)), None)
        for state in states if shortfall else ():
            self.release(state.id)
        return shortfall

    def reserve(self, state: Match) -> Problem | None:
        """Likewise for a later stage, whose calls are as wide as there is money for."""
        reserve = self._reserves[state.id]
        shortfall = self._hold_widest(reserve, state, WIDTHS)
        if shortfall and shortfall.code not in _OWN_CAPS:  # no match closes for money that another only might use
            for other in self._reserves.values():
                self._set_free(other, other.free - other.free.beyond(other.least))
            return self._hold_widest(reserve, state, WIDTHS)
        return shortfall

    def width_of(self, match_id: str) -> Width:
        return reserve.width if (reserve := self._reserves.get(match_id)) else FULL

    def pause(self, match_id: str) -> None:
        """A pause may last for ever, so it holds nothing."""
        if reserve := self._reserves.get(match_id):
            reserve.paused = True
            self._set_free(reserve, Amount())

    def resume(self, state: Match) -> None:
        """Raises Refusal if the day's money is short, since waiting cures that. It can't cure the match's own."""
        shortfall = self.reserve(state)
        if shortfall and shortfall.code not in _OWN_CAPS:
            raise Refusal(shortfall.code, **shortfall.values)
        self._reserves[state.id].paused = False
        self._refill([state])

    def release(self, match_id: str) -> None:
        if reserve := self._reserves.pop(match_id, None):
            self._set_free(reserve, Amount())
            self._spent.pop(reserve.payer.match_account, None)

    @contextmanager
    def paying(self, state: Match, turn: Turn, model: Model, prompt: Prompt) -> Iterator[Payment]:
        """Around one call, which sends the payment's prompt and fills in its usage and answer."""
        reserve, day = self._reserves.get(state.id) or _Reserve(_payer(state.terms), Amount()), self._today()
        payment = self._hold_for_call(reserve, state, turn, model, prompt)
        reserve.free -= payment.most
        try:
            yield payment
        finally:
            taken = payment.taken
            payment.measure()
            if payment.measured.counts_unevenly:
                self._counted_unevenly.add(model.name)
            reserve.free += payment.most
            self._set_free(
                reserve,
                reserve.free.beyond(taken if state.id in self._reserves and not reserve.paused else reserve.free),
            )
            self._spend(reserve.payer, taken, today=day == self._today())

    @contextmanager
    def paying_aside(self, payer: Payer, most: Amount, taken: Callable[[], Amount], refusal: Code) -> Iterator[None]:
        """Around a call that is no seat's turn, and so may use nothing that is held for a match."""
        reserve, day = _Reserve(payer, Amount()), self._today()
        if not self._top_up(reserve, most):
            raise Refusal(refusal)
        try:
            yield
        finally:
            self._set_free(reserve, Amount())
            self._spend(payer, taken(), today=day == self._today())

    @contextmanager
    def lending(self, payer: Payer, most: Amount) -> Iterator[None]:
        """If need be, a match does with the least meanwhile. For a call that takes far less than its most."""
        own = self._reserves.get(payer.match_id)
        if own is None or self.can_pay_aside(payer, most):
            yield
            return
        held = own.free
        self._set_free(own, held - held.beyond(own.least))
        try:
            yield
        finally:
            if payer.match_id in self._reserves and not own.paused:
                self._top_up(own, held)

    def can_pay_aside(self, payer: Payer, most: Amount) -> bool:
        return self._shortfall(_Reserve(payer, Amount()), most) is None

    def balances(self, payer: Payer) -> list[Balance]:
        self._turn_the_day()
        nothing = Amount()
        return [
            Balance(cap, *(cap.measure(book.get(cap.account, nothing)) for book in (self._spent, self._held)))
            for cap in self._caps(payer)
        ]

    def _hold_widest(self, reserve: _Reserve, state: Match, widths: Sequence[Width]) -> Problem | None:
        for width in widths:
            needed = self._needs(reserve, state, width).in_all
            if not (shortfall := self._shortfall(reserve, needed)):
                self._reserves[state.id], reserve.width = reserve, width
                reserve.least = self._needs(reserve, state, NARROWEST).in_all
                self._set_free(reserve, needed)
                break
        return shortfall

    def _hold_for_call(self, reserve: _Reserve, state: Match, turn: Turn, model: Model, prompt: Prompt) -> Payment:
        measured = reserve.measurements[model.name]
        if model.name in self._counted_unevenly:
            measured.forget_counts()
        if state.seats[turn.role].kind is not SeatKind.MODEL:  # an agent pays with a key of its own
            return Payment(model, prompt, measured)
        ends, least = turn.step.concludes, self._needs(reserve, state, NARROWEST)
        # Calls take far less than their most, so the turns to come may lend theirs. The ending lends only to itself.
        for kept_back in (least.to_come, Amount() if ends else least.ending):
            for payment in payments_for(state, turn, model, prompt, measured, FULL if ends else reserve.width):
                if not payment.most:
                    return next(payments_for(state, turn, model, prompt, measured, FULL))
                if self._top_up(reserve, payment.most + kept_back):
                    return payment
        raise Unfunded

    def _refill(self, matches: Sequence[Match]) -> None:
        """First every ending, then the least that each stage can do with, and only then any more."""
        reserves = [(self._reserves[state.id], state) for state in matches]
        least = [self._needs(reserve, state, NARROWEST) for reserve, state in reserves]
        for amounts in zip(*((each.ending, each.to_come, each.in_all) for each in least), strict=True):
            for (reserve, _), amount in zip(reserves, amounts, strict=True):
                self._top_up(reserve, amount)
        for reserve, state in reserves:
            if self._hold_widest(reserve, state, WIDTHS):
                reserve.width, reserve.least = NARROWEST, reserve.free

    def _needs(self, reserve: _Reserve, state: Match, width: Width) -> _Needs:
        turns = [*((turn.role, turn.step) for turn in state.baton), *turns_to_come(state)]
        shares, margins = shares_for_turns(self._models, state, turns, width, reserve.measurements)
        calls_at_once = max((1, len(state.baton), *(len(step.roles) for _, step in turns)))

        def total(places: Sequence[int], at_once: int = 1) -> Amount:
            margin = largest([margins[place] for place in places])
            return sum([*(shares[place] for place in places), *[margin] * at_once], Amount())

        later = range(len(state.baton), len(turns))
        ending = [place for place in later if turns[place][1].concludes]
        return _Needs(total(ending), total(later), total(range(len(turns)), calls_at_once))

    def _top_up(self, reserve: _Reserve, needed: Amount) -> bool:
        if missing := needed.beyond(reserve.free):
            if self._shortfall(reserve, reserve.free + missing):
                return False
            self._set_free(reserve, reserve.free + missing)
        return True

    def _shortfall(self, reserve: _Reserve, wanted: Amount) -> Problem | None:
        """If the reserve were to hold this much instead."""
        self._turn_the_day()
        for cap in self._caps(reserve.payer) if wanted else ():
            taken = self._spent.get(cap.account, Amount()) + self._held.get(cap.account, Amount()) - reserve.free
            if shortfall := cap.shortfall(wanted, taken):
                return shortfall
        return None

    def _set_free(self, reserve: _Reserve, free: Amount) -> None:
        for account in reserve.payer.accounts:
            self._held[account] += free - reserve.free
            if not self._held[account]:
                del self._held[account]
        reserve.free = free

    def _spend(self, payer: Payer, amount: Amount, *, today: bool) -> None:
        self._turn_the_day()
        if payer.match_id in self._reserves:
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
            kept = {reserve.payer.match_account for reserve in self._reserves.values()}
            self._spent = defaultdict(Amount, {account: self._spent[account] for account in kept})


def _payer(terms: Terms) -> Payer:
    return Payer(terms.id, terms.paying_community, terms.charged_to)
