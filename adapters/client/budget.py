"""Our own budget, for a model that speaks on another server."""

from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal

from hustings.adapters.client.saved_seat import Locker
from hustings.bot.core.refusals import Code, Refusal, SetupError
from hustings.bot.engine.money.budget import Unfunded
from hustings.bot.engine.money.caps import Payer, caps_for
from hustings.bot.engine.money.estimates import Amount, amount_of, most_for_broken_call, most_for_call
from hustings.bot.engine.players.agent_seats import SeatedAgent
from hustings.bot.engine.policy import Budgets
from hustings.bot.engine.ports import Model, Prompt, ProviderError, Usage
from hustings.bot.engine.setup.communities import Preferences
from hustings.bot.locales import Words
from hustings.bot.report.text.money import bill
from hustings.storage.records.ledger import Spend

_USUAL_PROMPT = Prompt("", (), " " * 1500, max_tokens=2200)  # of a first speech


class Purse:
    """The server chooses how many turns there are and how long their prompts, so every call is checked first."""

    def __init__(self, budgets: Budgets, locker: Locker, words: Words) -> None:
        self._caps = caps_for(Payer(""), budgets, Preferences())
        self._locker = locker
        self._words = words
        self._calls: list[tuple[int, Decimal | None]] = []  # the tokens and cost of each, in this run

    @property
    def bill(self) -> str:
        if not self._calls:
            return ""
        tokens, costs = zip(*self._calls, strict=True)
        usd = sum(filter(None, costs), Decimal(0))
        return bill(Spend(len(costs), sum(tokens), usd, costs.count(None)), self._words)

    def check_any_call(self, model: Model) -> None:
        if not isinstance(model, SeatedAgent) and (short := self._shortfall(model, _USUAL_PROMPT, Amount())):
            raise SetupError(short)

    @contextmanager
    def paying(self, model: Model, prompt: Prompt) -> Iterator[Usage]:
        locker, usage, before = self._locker, Usage(), self._locker.spent
        if isinstance(model, SeatedAgent):  # it pays with a key of its own
            yield usage
            return
        if short := self._shortfall(model, prompt, before):
            raise Unfunded(short)
        # A call that dies with this process may be billed for more than we saw. It counts in full.
        locker.spent = before + most_for_call(model, prompt)
        locker.save()
        try:
            yield usage
            locker.spent = before + amount_of(model, usage)
        except (ProviderError, Refusal):
            taken = most_for_broken_call(model, prompt, usage) if usage.estimated else amount_of(model, usage)
            locker.spent = before + taken
            raise
        finally:
            self._calls.append((usage.tokens, model.cost(usage)))
            locker.save()

    def _shortfall(self, model: Model, prompt: Prompt, spent: Amount) -> str | None:
        for cap in self._caps:
            if problem := cap.shortfall(most_for_call(model, prompt), spent):
                if problem.code is Code.NO_PAID_CALLS:
                    return self._words.problem(problem)
                key = "play.over_tokens" if cap.in_tokens else "play.over_budget"
                return self._words(key, model=model.name, **problem.values)
        return None
