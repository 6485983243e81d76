"""Checks each model that is configured or offered: a remote one by a tiny call, the embedded one by its file."""

import re
from collections.abc import AsyncIterator, Iterator
from contextlib import aclosing
from functools import partial

from hustings.adapters.models.catalogue import LOCAL, Catalogue, full_name
from hustings.adapters.models.embedded.files import LocalSetup, downloaded
from hustings.adapters.models.remote.faults import Unreachable
from hustings.bot.app.config.settings import Settings
from hustings.bot.core.refusals import Code, Refusal
from hustings.bot.doctor.check import Check, known
from hustings.bot.engine.health_check import Finding, failed, off, ok, warning
from hustings.bot.engine.policy import Budgets
from hustings.bot.engine.ports import Model, Prompt, ProviderError, Usage
from hustings.bot.locales import Words
from hustings.bot.report.text.money import dollars

PATIENCE = 3  # a model may have to think, and a server such as Ollama to load it
_PROMPT = Prompt("This is a test of the connection.", (), "Answer with the one word OK.", max_tokens=16)
_SENTENCE_END = re.compile(r"(?<=\.) |(?<=。)")  # also after a name that ends in a digit
_OWN_FINDINGS = (Code.BAD_KEY, Code.NO_BALANCE, Code.NO_SUCH_MODEL)


def model_checks(settings: Settings) -> Iterator[Check]:
    setup, words = settings.models, Words(settings.policy.language)
    catalogue, default = Catalogue(setup), None
    try:
        default = catalogue.default_seat()
    except Refusal as refusal:  # people and bots can still debate, so having no model at all is no failure
        found = warning if refusal.code is Code.NO_MODEL else failed
        yield known("model", found("refused", **_in_parts(refusal, words)))
    names: dict[str, str] = {}
    named = (each.name for each in setup.named.values())
    in_use = (default, setup.judge, settings.policy.arena_model)
    for name in (*in_use, *(setup.allowed or ()), *catalogue.offered(), *named):
        if name and catalogue.is_model(name):
            names.setdefault(full_name(name), name)
    for name in names.values():
        try:
            model = catalogue.get(name)
        except Refusal as refusal:
            yield known("model", failed("refused", **_in_parts(refusal, words)))
            continue
        if model.name == LOCAL:
            yield known("model", _local(setup.local, needed=LOCAL in map(full_name, filter(None, in_use))))
        else:
            label = model.name if name.casefold() == model.name.casefold() else f"{name} ({model.name})"
            call = partial(_call, model, label, settings.policy.budgets)
            yield Check("model", call, failed("model_silent", model=label), PATIENCE)


def _in_parts(refusal: Refusal, words: Words) -> dict[str, str]:
    """A refusal says what is wrong in its first sentence, and the cure in the rest."""
    whole = words.problem(refusal.problem).replace("`", "")
    fault = _SENTENCE_END.split(whole, 1)[0]
    return {"fault": fault, "cure": whole.removeprefix(fault).strip() or whole}


def _local(setup: LocalSetup, *, needed: bool) -> Finding:
    file = downloaded(setup)
    if file is None:
        return (warning if needed else ok)("local_not_downloaded")
    try:
        with file.open("rb") as opened:
            is_model = opened.read(4) == b"GGUF"
    except OSError:
        is_model = False
    return ok("local_ready", file=file.name) if is_model else failed("local_damaged", file=file)


async def _call(model: Model, label: str, budgets: Budgets) -> AsyncIterator[Finding]:
    async with aclosing(model):
        price = model.cost(Usage(input_tokens=1000, output_tokens=1000))
        if price != 0 and (setting := _budget_at_zero(budgets, priced=price is not None)):
            yield off("model_no_budget", model=label, setting=setting)
            return
        usage = Usage()
        try:
            await model.stream(_PROMPT, usage, lambda _text: None)
        except Refusal as refusal:
            yield _refused(label, refusal)
        except ProviderError as error:
            yield _failure(label, error)
        else:
            if (cost := model.cost(usage)) is None:
                yield ok("model_answers", model=label, tokens=usage.tokens)
                yield warning("model_unpriced", model=label)
            else:
                yield ok("model_answers_for", model=label, usd=dollars(cost))


def _budget_at_zero(budgets: Budgets, *, priced: bool) -> str | None:
    for name in ("daily", "community", "member", "match"):
        if getattr(budgets, name) == 0:
            return f"HUSTINGS_{name.upper()}_BUDGET_USD"
    return "HUSTINGS_UNPRICED_TOKENS" if not priced and budgets.unpriced_tokens == 0 else None


def _refused(label: str, refusal: Refusal) -> Finding:
    setting = str(refusal.problem.values["setting"])
    if refusal.code is Code.BAD_KEY and setting == "key_env":  # a named model that was given no key
        return failed("model_keyless", model=label)
    if refusal.code in _OWN_FINDINGS:
        return failed(f"model_{refusal.code}", model=label, setting=setting)
    return failed(
        "model_refuses",
        fault=lambda words: _in_parts(refusal, words)["fault"],
        cause=" ".join(getattr(refusal, "__notes__", ())),
        cure=lambda words: _in_parts(refusal, words)["cure"],
    )


def _failure(label: str, error: ProviderError) -> Finding:
    if isinstance(error, Unreachable):
        direct = failed("model_unreachable", model=label, cause=error.failure.cause, setting=error.setting)
        return error.failure.finding(label, direct)
    return failed("model_busy" if error.passing else "model_rejects", model=label, cause=error)
