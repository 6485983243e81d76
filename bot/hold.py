"""`hustings debate` and `brainstorm`: one match on a host of its own, printed as it goes."""

import asyncio
import getpass
import logging
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from hustings.adapters.models.catalogue import Catalogue
from hustings.adapters.terminal.console import print_match
from hustings.adapters.terminal.keyboard import Keyboard
from hustings.bot.app import running_host
from hustings.bot.core.commands import Stop
from hustings.bot.core.outcomes import Status, Winner
from hustings.bot.core.plan import Task
from hustings.bot.core.refusals import SetupError
from hustings.bot.core.seats import Member, Role
from hustings.bot.core.state import Match
from hustings.bot.engine.booking import book
from hustings.bot.engine.requests import Request
from hustings.bot.engine.seating import Asker
from hustings.bot.locales import Words
from hustings.bot.report.minutes import minutes
from hustings.bot.settings import Settings

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Options:
    database: Path | None = None
    minutes: Path | None = None
    approve_all: bool = False


def hold(settings: Settings, request: Request, options: Options) -> bool:
    """Whether the match ran to a result."""
    if options.minutes:
        _check_writable(options.minutes)
    return asyncio.run(_hold(settings, request, options))


async def _hold(settings: Settings, request: Request, options: Options) -> bool:
    models = Catalogue(settings.models)
    # Other matches in this database are not ours to spend on.
    async with running_host(options.database, models, settings.policy, lambda _terms: False) as host:
        asker = Asker(operator=Member("terminal:operator", _user_name()), field_names={"rounds": "--rounds"})
        live = (await book(host, request, asker)).live
        try:
            await print_match(live, host.store.ledger, Keyboard(host.clock, approve_all=options.approve_all))
        finally:
            if not live.state.ended:  # interrupted: a server must not take it up later
                await live.submit(Stop(host.clock.now()))
            if options.minutes and live.state.speeches:
                _write(options.minutes, minutes(live.state, live.events))
        if live.state.verdict and live.state.verdict.problem and not sys.stdout.isatty():
            log.error("%s", Words().problem(live.state.verdict.problem))  # or the cure would be lost in a file
        return _has_a_result(live.state)


def _has_a_result(state: Match) -> bool:
    if state.verdict is None or state.status is Status.STOPPED or not state.speeches:
        return False
    if Role.CHAIR in state.seats:
        return state.speech_for(Task.WRAP_UP) is not None
    return Role.JUDGE not in state.seats or state.verdict.winner is not Winner.NONE


def _user_name() -> str:
    with suppress(KeyError, OSError):  # a container's user may have no name
        return getpass.getuser()
    return "me"


def _check_writable(path: Path) -> None:
    """Before anything is spent, and without touching what is there."""
    existed = path.exists()
    _write(path, "", mode="a")
    if not existed:
        path.unlink()


def _write(path: Path, text: str, mode: str = "w") -> None:
    try:
        with path.open(mode, encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        raise SetupError(
            f"{path} can't be written: {error.strerror}. Give -o a file in a folder that exists."
        ) from None
