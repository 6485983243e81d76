"""Runs every check side by side, and prints the findings in a fixed order."""

import asyncio
from collections.abc import Callable, Iterable

from hustings.bot.app.config.settings import Settings
from hustings.bot.core.refusals import SetupError
from hustings.bot.doctor.agents import agent_checks
from hustings.bot.doctor.arena import arena_checks
from hustings.bot.doctor.chats import chat_checks
from hustings.bot.doctor.check import Check
from hustings.bot.doctor.database import database_checks
from hustings.bot.doctor.models import model_checks
from hustings.bot.doctor.network import network_checks
from hustings.bot.doctor.output import Output
from hustings.bot.doctor.search import search_checks
from hustings.bot.doctor.settings import read_settings
from hustings.bot.doctor.voice import voice_checks
from hustings.bot.engine.health_check import Outcome, failed
from hustings.bot.locales import Words

# To check something more, add its function here and its words to `LANGUAGE.doctor.toml`. All are called before any
# clock starts, so they are the place for slow imports.
CHECKS: tuple[Callable[[Settings], Iterable[Check]], ...] = (
    database_checks,
    network_checks,
    chat_checks,
    model_checks,
    arena_checks,
    voice_checks,
    search_checks,
    agent_checks,
)


class UnreadableSettings(Exception):
    """Nothing else could be checked. The cause has been printed."""


def examine(flags: dict[str, str | None]) -> bool:
    """Whether nothing failed."""
    try:
        settings, findings = read_settings(flags)
    except SetupError as error:
        Output(Words(), ()).show("settings", [failed("settings_unreadable", cause=error)])
        raise UnreadableSettings from None
    output = Output(Words(settings.policy.language), settings.secrets)
    output.show("settings", findings)
    with output.checking():
        asyncio.run(_run([check for checks in CHECKS for check in checks(settings)], output))
    output.sum_up()
    return not output.counts[Outcome.FAILED]


async def _run(checks: list[Check], output: Output) -> None:
    running = [asyncio.create_task(check.run()) for check in checks]
    for check, findings in zip(checks, running, strict=True):
        output.show(check.subject, await findings)
