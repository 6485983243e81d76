"""`hustings audit`: the estimate, the sitting and the card, on a host of its own."""

import asyncio
import json
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import aclosing, contextmanager
from dataclasses import dataclass
from decimal import ROUND_UP
from itertools import count
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

from hustings.adapters.agents.roster import Roster
from hustings.adapters.models.catalogue import Catalogue
from hustings.adapters.terminal.typeset import THEME, Prose
from hustings.bot.app import running_host
from hustings.bot.audit.card import Card, as_json, as_markdown
from hustings.bot.audit.cases import Case, probes
from hustings.bot.audit.debates_file import read_debates
from hustings.bot.audit.forecast import Forecast, forecast
from hustings.bot.audit.sitting import Sitting
from hustings.bot.core.refusals import Code, Refusal, SetupError
from hustings.bot.engine import briefs, small_briefs
from hustings.bot.engine.policy import Budgets
from hustings.bot.engine.ports import Model
from hustings.bot.interrupts import leave_soon, on_interrupt
from hustings.bot.locales import Words
from hustings.bot.report.money import exactly, in_cents
from hustings.bot.settings import Settings

_LINES_IN_A_LOG = 10


@dataclass(frozen=True, slots=True)
class Options:
    debates: Path | None
    size: int | None
    json: bool
    estimate_only: bool


def audit(settings: Settings, options: Options) -> bool | None:
    """Whether every case was put to the judge and any was judged, or None if it was interrupted."""
    debates = read_debates(options.debates)[: options.size] if options.debates else []
    return asyncio.run(_audit(settings, options, debates))


async def _audit(settings: Settings, options: Options, debates: list[Case]) -> bool | None:
    policy, words = settings.policy, Words(settings.policy.language)
    async with aclosing(Catalogue(settings.models)) as models:
        judge = models.get(models.default_judge())
        for language in {case.language for case in debates}:
            await judge.check_language(language)
        cases = [*probes(options.size, english_only=not await _reads_chinese(judge)), *debates]
        readings = 1 if judge.small else policy.judge_readings
        ahead = forecast(cases, judge, readings)
        if options.estimate_only:
            print(json.dumps(_forecast_json(ahead)) if options.json else _told(ahead, judge, policy.budgets, words))
            return True
        print(_told(ahead, judge, policy.budgets, words), file=sys.stderr)
        if policy.budgets.daily is not None and ahead.least.usd > policy.budgets.daily:
            raise SetupError(words("audit.too_dear"))
        async with running_host(None, models, Roster(settings.agents), policy, lambda _terms: False) as host:
            with _progress(ahead.rounds, words) as advance:
                sitting = Sitting(host, judge, advance)
                finished = await _hear(sitting, cases)
            await host.aclose()  # a call that was cut off enters its cost as it ends
            if sitting.problem and not sitting.judged:
                raise Refusal(sitting.problem.code, **sitting.problem.values)
            prompt = (small_briefs if judge.small else briefs).BALLOT_VERSION
            card = Card(judge.name, prompt, readings, ahead.rounds, sitting.judged, await sitting.spend())
            _show(card, words, options)
            if sitting.problem or sitting.provider_down:
                print(words.problem(sitting.problem) if sitting.problem else words("audit.down"), file=sys.stderr)
            if not finished:
                leave_soon()
                return None
    return card.unjudged.total() < card.rounds == ahead.rounds


async def _reads_chinese(judge: Model) -> bool:
    try:
        await judge.check_language("zh")
    except Refusal as refusal:
        if refusal.code is not Code.ENGLISH_ONLY:
            raise
        return False
    return True


async def _hear(sitting: Sitting, cases: Sequence[Case]) -> bool:
    """False if it was interrupted. What is paid for by then still gets its card."""
    loop, hearing = asyncio.get_running_loop(), asyncio.create_task(sitting.hear(cases))
    on_interrupt(lambda: loop.is_closed() or loop.call_soon_threadsafe(hearing.cancel))
    await asyncio.wait([hearing])
    return not hearing.cancelled() and hearing.result() is None


def _told(ahead: Forecast, judge: Model, budgets: Budgets, words: Words) -> str:
    calls = words.count("call", ahead.calls)
    work = words("audit.work", judge=judge.name, rounds=words.count("round", ahead.rounds), calls=calls)
    if ahead.most.tokens:
        return words.sentences(work, words("audit.unpriced", least=ahead.least.tokens, most=ahead.most.tokens))
    if not ahead.most.usd:
        return words.sentences(work, words("audit.free"))
    cost = words("audit.cost", least=in_cents(ahead.least.usd, ROUND_UP), most=in_cents(ahead.most.usd, ROUND_UP))
    return words.sentences(work, cost, "" if budgets.daily is None else words("audit.cap", usd=exactly(budgets.daily)))


def _forecast_json(ahead: Forecast) -> dict[str, object]:
    cost = None if ahead.most.tokens else [float(ahead.least.usd), float(ahead.most.usd)]
    return {"rounds": ahead.rounds, "calls": ahead.calls, "cost_usd": cost}


@contextmanager
def _progress(total: int, words: Words) -> Iterator[Callable[[], object]]:
    """A bar on a terminal, and a few lines in a log."""
    counter = count(1)

    def log_line() -> None:
        if (done := next(counter)) * _LINES_IN_A_LOG % total < _LINES_IN_A_LOG:
            print(f"{words('audit.judging')} {done}/{total}", file=sys.stderr)

    if not sys.stderr.isatty():
        yield log_line
        return
    columns = (words("audit.judging"), BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True, speed_estimate_period=3600) as bar:
        task = bar.add_task("", total=total)
        yield lambda: bar.advance(task)


def _show(card: Card, words: Words, options: Options) -> None:
    if options.json:
        print(json.dumps(as_json(card), ensure_ascii=False, indent=2), flush=True)
    elif sys.stdout.isatty():
        Console(theme=THEME).print(Prose(as_markdown(card, words)))
    else:
        print(as_markdown(card, words), flush=True)
