"""Our own budget, for a model that speaks on another server."""

import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal

from hustings.adapters.client.saved_seat import SavedSeat
from hustings.bot.core.refusals import Code, Refusal, SetupError
from hustings.bot.engine.money.budget import DAY_SECONDS, Unfunded
from hustings.bot.engine.money.caps import HOST, Payer, caps_for
from hustings.bot.engine.money.estimates import Amount, amount_of, largest, most_for_broken_call, most_for_call
from hustings.bot.engine.players.agent_seats import SeatedAgent
from hustings.bot.engine.policy import Budgets
from hustings.bot.engine.ports import Model, Prompt, ProviderError, Usage
from hustings.bot.engine.setup.communities import Preferences
from hustings.bot.formats.files import builtin
from hustings.bot.formats.public_names import ARENA_FORMAT
from hustings.bot.locales import Words
from hustings.bot.report.text.money import bill
from hustings.storage.records.ledger import Spend

_USUAL_PROMPT = Prompt("", (), " " * 1500, max_tokens=2200)  # of a first speech
_LEGS = 2


class SeatBudget:
    """The server chooses how many turns there are and how long their prompts, so every call is checked first."""

    def __init__(self, budgets: Budgets, saved_seat: SavedSeat, words: Words) -> None:
        self._caps = caps_for(Payer(""), budgets, Preferences())
        self._saved_seat = saved_seat
        self._words = words
        self._calls: list[tuple[int, Decimal | None]] = []  # the tokens and cost of each, in this run
        self._by_day: defaultdict[float, Amount] = defaultdict(Amount)  # in this run, which may play many debates
        self._dearest_call = Amount()  # the most that any could have taken

    @property
    def bill(self) -> str:
        if not self._calls:
            return ""
        tokens, costs = zip(*self._calls, strict=True)
        usd = sum(filter(None, costs), Decimal(0))
        return bill(Spend(len(costs), sum(tokens), usd, costs.count(None)), self._words)

    def check_any_call(self, model: Model) -> None:
        if isinstance(model, SeatedAgent):
            return
        if short := self._shortfall(model, most_for_call(model, _USUAL_PROMPT), Amount()):
            raise SetupError(short)

    def check_a_tie(self, model: Model) -> None:
        """Before the first leg, since running out of money in either leg loses both."""
        if isinstance(model, SeatedAgent):
            return
        call = largest([self._dearest_call, most_for_call(model, _USUAL_PROMPT)])
        tie = sum([call] * (_LEGS * builtin()[ARENA_FORMAT].content.usual_rounds), Amount())
        for cap in self._caps:
            if cap.is_daily and cap.shortfall(tie, self._today):
                key = "arena.own_day_too_small" if cap.shortfall(tie, Amount()) else "arena.own_day_spent"
                raise SetupError(self._words(key, model=model.name, setting=cap.setting))

    @contextmanager
    def paying(self, model: Model, prompt: Prompt) -> Iterator[Usage]:
        saved_seat, usage, before = self._saved_seat, Usage(), self._saved_seat.spent
        if isinstance(model, SeatedAgent):  # it pays with a key of its own
            yield usage
            return
        most = most_for_call(model, prompt)
        if short := self._shortfall(model, most, before):
            raise Unfunded(short)
        self._dearest_call = largest([self._dearest_call, most])
        # A call that dies with this process may be billed for more than we saw. It counts in full.
        saved_seat.spent = before + most
        saved_seat.save()
        try:
            yield usage
            saved_seat.spent = before + amount_of(model, usage)
        except (ProviderError, Refusal):
            taken = most_for_broken_call(model, prompt, usage) if usage.estimated else amount_of(model, usage)
            saved_seat.spent = before + taken
            raise
        finally:
            self._by_day[time.time() // DAY_SECONDS] += saved_seat.spent.beyond(before)
            self._calls.append((usage.tokens, model.cost(usage)))
            saved_seat.save()

    @property
    def _today(self) -> Amount:
        return self._by_day[time.time() // DAY_SECONDS]

    def _shortfall(self, model: Model, wanted: Amount, spent: Amount) -> str | None:
        for cap in self._caps:
            taken = largest([spent, self._today]) if cap.account == HOST else spent
            if problem := cap.shortfall(wanted, taken):
                if taken != spent:
                    return self._words("arena.own_day_spent", setting=cap.setting)
                if problem.code is Code.NO_PAID_CALLS:
                    return self._words.problem(problem)
                key = "play.over_tokens" if cap.in_tokens else "play.over_budget"
                return self._words(key, model=model.name, **problem.values)
        return None
