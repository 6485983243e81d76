"""Holds a tournament's debates side by side, and starts one only when it can be paid for to its end."""

import asyncio
from collections import deque
from collections.abc import Callable, Sequence
from decimal import ROUND_UP, Decimal

from hustings.bot.core.outcomes import Reason
from hustings.bot.core.refusals import Code, Refusal
from hustings.bot.engine.money.caps import HOST, Payer
from hustings.bot.engine.money.estimates import Amount
from hustings.bot.engine.runtime.host import Host
from hustings.bot.engine.runtime.live_match import LiveMatch
from hustings.bot.locales import Words
from hustings.bot.report.text.money import in_cents
from hustings.bot.tournament.costs import Costs
from hustings.bot.tournament.draw import Draw, Fixture
from hustings.bot.tournament.progress import Progress

_FAILURES_TO_STOP = 8  # in a row: by then the fault is not one debate's


class Schedule:
    def __init__(self, host: Host, draw: Draw, costs: Costs, book: Progress, on_ended: Callable[[], None]) -> None:
        self._host = host
        self._draw = draw
        self._costs = costs
        self._book = book
        self._on_ended = on_ended
        self._running: dict[asyncio.Task[LiveMatch], Fixture] = {}
        self._failures = 0
        self._fault: str | None = None

    async def play(self, fixtures: Sequence[Fixture], at_once: int) -> str | None:
        """Gives the reason, if it had to stop before the last."""
        waiting: deque[Fixture] = deque()
        for fixture in fixtures:
            if live := self._host.live.get(fixture.match_id(self._book.attempt(fixture))):
                self._follow(fixture, live)
            else:
                waiting.append(fixture)
        try:
            while True:
                obstacle = self._fault
                while waiting and len(self._running) < at_once and not obstacle:
                    if not (obstacle := self._lack_of_money(waiting[0]) or await self._start(waiting[0])):
                        waiting.popleft()
                if not self._running:  # so there is no reserve left to wait for
                    return obstacle
                ended, _ = await asyncio.wait(self._running, return_when=asyncio.FIRST_COMPLETED)
                for task in ended:
                    self._enter(self._running.pop(task), task.result())
        finally:
            for task in self._running:
                task.cancel()

    async def _start(self, fixture: Fixture) -> str | None:
        try:
            self._follow(fixture, await self._host.create(self._draw.terms(fixture, self._book.attempt(fixture))))
        except Refusal as refusal:
            return Words().problem(refusal.problem)
        return None

    def _follow(self, fixture: Fixture, live: LiveMatch) -> None:
        async def to_its_end() -> LiveMatch:
            while not live.state.ended:
                await live.committed.next().wait()
            return live

        self._running[asyncio.create_task(to_its_end())] = fixture

    def _enter(self, fixture: Fixture, live: LiveMatch) -> None:
        verdict = live.state.verdict
        self._failures = 0 if self._book.enter(fixture, live.state) else self._failures + 1
        if verdict and verdict.reason is Reason.MODEL_FAILED and verdict.problem:
            self._fault = Words().problem(verdict.problem)
        elif self._failures >= _FAILURES_TO_STOP and not self._fault:
            self._fault = f"{self._failures} debates in a row had no result. Check the models with `hustings doctor`."
        self._on_ended()

    def _lack_of_money(self, fixture: Fixture) -> str | None:
        """Beside others, there must be room for the most that each can cost, or a reserve could close one early."""
        cost = self._costs.of(fixture)
        promised = sum((self._costs.of(other).most for other in self._running.values()), Amount())
        wanted = promised + cost.most if self._running else cost.to_finish
        for balance in self._host.budget.balances(Payer("")):
            cap, needed = balance.cap, balance.cap.measure(wanted)
            if cap.account != HOST or not cap.limit or not cap.measure(cost.most):
                continue  # the host itself refuses a budget of 0
            if needed > (left := max(cap.limit - balance.spent, Decimal(0))):
                if cap.code is Code.DAILY_TOKENS:
                    figures = f"{left:,.0f} of today's {cap.limit:,} tokens of unknown price are left", f"{needed:,}"
                else:
                    figures = (
                        f"${in_cents(left)} of today's ${in_cents(cap.limit)} is left",
                        f"${in_cents(needed, ROUND_UP)}",
                    )
                cure = f"Wait for 00:00 UTC, or raise {cap.setting}."
                return f"{figures[0]}, and the next debate needs {figures[1]} in hand. {cure}"
        return None
