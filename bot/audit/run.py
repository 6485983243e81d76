"""`hustings audit`: the estimate, the sitting and the card, on a host of its own."""

import asyncio
import json
import sys
from contextlib import aclosing
from dataclasses import dataclass
from decimal import ROUND_UP
from pathlib import Path

from rich.console import Console

from hustings.adapters.agents.roster import Roster
from hustings.adapters.models.catalogue import Catalogue
from hustings.adapters.terminal.typeset import THEME, Prose
from hustings.bot.app.config.settings import Settings
from hustings.bot.app.event_loop import until_interrupted
from hustings.bot.app.progress import progress
from hustings.bot.app.signals import leave_soon
from hustings.bot.app.wiring import running_host
from hustings.bot.audit.card import Card, as_json, as_markdown
from hustings.bot.audit.cases import Case, probes
from hustings.bot.audit.debates_file import read_debates
from hustings.bot.audit.forecast import Forecast, forecast
from hustings.bot.audit.trials import Trials
from hustings.bot.core.refusals import Code, Refusal, SetupError
from hustings.bot.engine.policy import Budgets
from hustings.bot.engine.ports import Model
from hustings.bot.engine.turns import debate_prompts, small_model_prompts
from hustings.bot.locales import Words
from hustings.bot.report.text.money import exactly, in_cents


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
            with progress(words("audit.judging"), ahead.rounds) as advance:
                trials = Trials(host, judge, advance)
                hearing = await until_interrupted(trials.hear(cases))
            if not hearing.cancelled():  # if it was, what is paid for still gets its card
                hearing.result()
            await host.aclose()  # a call that was cut off enters its cost as it ends
            if trials.problem and not trials.judged:
                raise Refusal(trials.problem.code, **trials.problem.values)
            prompt = (small_model_prompts if judge.small else debate_prompts).BALLOT_VERSION
            card = Card(judge.name, prompt, readings, ahead.rounds, trials.judged, await trials.spend())
            _show(card, words, options)
            if trials.problem or trials.provider_down:
                print(words.problem(trials.problem) if trials.problem else words("audit.down"), file=sys.stderr)
            if hearing.cancelled():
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


def _show(card: Card, words: Words, options: Options) -> None:
    if options.json:
        print(json.dumps(as_json(card), ensure_ascii=False, indent=2), flush=True)
    elif sys.stdout.isatty():
        Console(theme=THEME).print(Prose(as_markdown(card, words)))
    else:
        print(as_markdown(card, words), flush=True)
