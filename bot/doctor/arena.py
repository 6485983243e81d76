"""Says whether the arena can hold a tie with these settings, and whether it would be rated."""

from collections.abc import AsyncIterator, Iterator
from functools import partial

from hustings.adapters.agents.roster import Roster
from hustings.adapters.models.catalogue import Catalogue
from hustings.bot.app.config.settings import Settings
from hustings.bot.app.wiring import running_host
from hustings.bot.core.refusals import Problem
from hustings.bot.doctor.check import Check
from hustings.bot.engine.arena.readiness import why_no_tie
from hustings.bot.engine.health_check import Finding, failed, ok, warning
from hustings.bot.engine.money.caps import SHORTFALLS


def arena_checks(settings: Settings) -> Iterator[Check]:
    if settings.policy.arena:
        yield Check("arena", partial(_tried, settings))


async def _tried(settings: Settings) -> AsyncIterator[Finding]:
    models, policy = Catalogue(settings.models), settings.policy
    async with running_host(None, models, Roster(settings.agents), policy, lambda _: False) as host:
        if problem := why_no_tie(host):
            yield _closed(problem)
            return
        judge = models.get(models.default_judge())
        yield warning("arena_demo", judge=judge.name) if judge.small else ok("arena_open", judge=judge.name)
        problem = why_no_tie(host, policy.arena_model) if policy.arena_model else None
        if problem and problem.code in SHORTFALLS:  # any other fault is in the model's own finding
            yield warning("arena_house_unfunded", setting=problem.values["setting"])
    share, day = policy.budgets.arena, policy.budgets.daily
    if day and (share is None or share >= day):
        yield warning("arena_takes_all")


def _closed(problem: Problem) -> Finding:
    if problem.code in SHORTFALLS:
        return failed("arena_unfunded", setting=problem.values["setting"])
    return failed("arena_no_judge", cause=lambda words: words.problem(problem).replace("`", ""))
