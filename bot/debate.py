"""`hustings debate`: one debate on a host of its own, printed as it goes."""

import asyncio
import logging
import sys
from pathlib import Path

from hustings.adapters.models.catalogue import Catalogue
from hustings.adapters.terminal.console import print_debate
from hustings.bot.app import running_host
from hustings.bot.core.commands import Stop
from hustings.bot.core.outcomes import Status
from hustings.bot.engine.booking import Asker, DebateRequest, book_debate
from hustings.bot.locales import Words
from hustings.bot.settings import Settings

log = logging.getLogger(__name__)


def debate(settings: Settings, request: DebateRequest, database: Path | None) -> bool:
    """Whether the debate ran to a result."""
    return asyncio.run(_debate(settings, request, database))


async def _debate(settings: Settings, request: DebateRequest, database: Path | None) -> bool:
    # Other matches in this database are not ours to spend on.
    async with running_host(database, Catalogue(settings.models), settings.policy, lambda _terms: False) as host:
        asker = Asker(operator=True, field_names={"rounds": "--rounds"})
        live = (await book_debate(host, request, asker)).live
        try:
            await print_debate(live, host.store.ledger)
        finally:
            if not live.state.ended:  # interrupted: a server must not take it up later
                await live.submit(Stop(host.clock.now()))
        if live.state.verdict and live.state.verdict.problem and not sys.stdout.isatty():
            log.error("%s", Words().problem(live.state.verdict.problem))  # or the cure would be lost in a file
        return live.state.status is not Status.STOPPED
