"""`hustings audit`: the estimate, the sitting and the card, on a host of its own."""

import asyncio
import json
import sys
from contextlib import aclosing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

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
from hustings.bot.audit.estimate import announce, readings_by
from hustings.bot.audit.forecast import rounds_of
from hustings.bot.audit.judges import names_of
from hustings.bot.audit.trials import Trials
from hustings.bot.core.input.text import clean
from hustings.bot.core.refusals import Code, Refusal
from hustings.bot.engine.ports import Model
from hustings.bot.engine.setup.seats.seating import listed_seats
from hustings.bot.engine.turns import debate_prompts, small_model_prompts
from hustings.bot.locales import Words


@dataclass(frozen=True, slots=True)
class Options:
    debates: Path | None
    size: int | None
    json: bool
    estimate_only: bool
    judges: tuple[str, ...] = ()  # none is the host's default


def audit(settings: Settings, options: Options) -> bool | None:
    """Whether every case was put to the judge and any was judged, or None if it was interrupted."""
    debates = read_debates(options.debates)[: options.size] if options.debates else []
    return asyncio.run(_audit(settings, options, debates))


async def _audit(settings: Settings, options: Options, debates: list[Case]) -> bool | None:
    policy, words = settings.policy, Words(settings.policy.language)
    async with aclosing(Catalogue(settings.models)) as models:
        judges = panel_of(models, options)
        for language in {case.language for case in debates}:
            for judge in judges:
                await judge.check_language(language)
        reads_chinese = [await _reads_chinese(judge) for judge in judges]
        cases = [*probes(options.size, english_only=not all(reads_chinese)), *debates]
        rounds = [each for case in cases for each in rounds_of(case)]
        announce(rounds, judges, policy, is_all=options.estimate_only, as_json=options.json)
        if options.estimate_only:
            return True
        async with running_host(None, models, Roster(settings.agents), policy, lambda _terms: False) as host:
            with progress(words("audit.judging"), len(rounds)) as advance:
                trials = Trials(host, judges, advance)
                hearing = await until_interrupted(trials.hear(cases))
            if not hearing.cancelled():  # if it was, what is paid for still gets its card
                hearing.result()
            await host.aclose()  # a call that was cut off enters its cost as it ends
            if trials.problem and not trials.judged:
                raise Refusal(trials.problem.code, **trials.problem.values)
            versions = ((small_model_prompts if each.small else debate_prompts).BALLOT_VERSION for each in judges)
            prompt, readings = ",".join(dict.fromkeys(versions)), sum(readings_by(each, policy) for each in judges)
            card = Card(names_of(judges), prompt, readings, len(rounds), trials.judged, await trials.spend())
            show(as_json(card) if options.json else as_markdown(card, words))
            if trials.problem or trials.provider_down:
                print(words.problem(trials.problem) if trials.problem else words("audit.down"), file=sys.stderr)
            if hearing.cancelled():
                leave_soon()
                return None
    return card.unjudged.total() < card.rounds == len(rounds)


async def _reads_chinese(judge: Model) -> bool:
    try:
        await judge.check_language("zh")
    except Refusal as refusal:
        if refusal.code is not Code.ENGLISH_ONLY:
            raise
        return False
    return True


def panel_of(models: Catalogue, options: Options) -> list[Model]:
    return [models.get(name) for name in options.judges or listed_seats(models.default_judge())]


def show(result: str | dict[str, Any]) -> None:
    """Markdown, or data."""
    if not isinstance(result, str):
        print(clean(json.dumps(result, ensure_ascii=False, indent=2)), flush=True)
    elif sys.stdout.isatty():
        Console(theme=THEME).print(Prose(clean(result)))
    else:
        print(clean(result), flush=True)
