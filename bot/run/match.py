"""`hustings debate` and `brainstorm`: one match on a host of its own, printed as it goes."""

import asyncio
import getpass
import logging
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import platformdirs

from hustings.adapters.agents.roster import Roster
from hustings.adapters.library.events import as_json
from hustings.adapters.library.feed import events_of
from hustings.adapters.models.catalogue import Catalogue
from hustings.adapters.terminal.console import showing
from hustings.adapters.terminal.roles import ask_who_plays, remember_roles, remembered_roles
from hustings.bot.app.config.settings import Settings
from hustings.bot.app.event_loop import on_the_loop, run_command
from hustings.bot.app.output_file import check_writable, write
from hustings.bot.app.signals import leave_soon, on_interrupt
from hustings.bot.app.wiring import running_host
from hustings.bot.core import decide
from hustings.bot.core.format import Task
from hustings.bot.core.outcomes import Status
from hustings.bot.core.seats import NO_WINNER, Member
from hustings.bot.core.state import Match
from hustings.bot.core.terms import Terms
from hustings.bot.engine.material.intake import read_for
from hustings.bot.engine.runtime.host import Host
from hustings.bot.engine.runtime.live_match import LiveMatch
from hustings.bot.engine.setup.create_match import check_language, with_agents
from hustings.bot.engine.setup.requests import Request, names_both_agents
from hustings.bot.engine.setup.seats.agent_roles import open_question, roles_to_remember
from hustings.bot.engine.setup.seats.seating import Asker
from hustings.bot.engine.setup.terms import terms_for
from hustings.bot.formats.public_names import Role
from hustings.bot.locales import Words
from hustings.bot.report.documents.document import report
from hustings.storage.records.ledger import Ledger

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Options:
    database: Path | None = None
    output: Path | None = None
    json: bool = False
    approve_all: bool = False


def hold(settings: Settings, request: Request, options: Options) -> bool | None:
    """Whether the match ran to a result, or None if it was interrupted."""
    if options.output:
        check_writable(options.output)
    return run_command(_hold(settings, request, options))


async def _hold(settings: Settings, request: Request, options: Options) -> bool | None:
    models, interrupted = Catalogue(settings.models), asyncio.Event()
    agents, policy = Roster(settings.agents), settings.policy
    asker = Asker(operator=Member("terminal:operator", _user_name()), field_names={"rounds": "--rounds"})
    # Booking may import an SDK or download a model. That is done first, while Ctrl+C has nothing to wait for.
    terms = _with_roles_settled(
        await with_agents(asker, request, agents),
        names_both_agents(request),
        lambda each: terms_for(request, each, models, policy),
    )
    await check_language(models, terms)
    # Other matches in this database are not ours to spend on.
    async with running_host(
        options.database, models, agents, policy, lambda _terms: False, reading=settings.reading
    ) as host:
        terms, material = await read_for(host, request, terms, by_operator=True)
        on_interrupt(on_the_loop(interrupted.set))
        host.agent_seats.attended = os.isatty(0)  # what is piped in can't have read the request
        live = await host.create(terms, material=material)
        try:
            await _watch(host, live, options, interrupted)
        finally:
            await host.aclose()
            if options.output:
                write(options.output, report(live.inside_view, live.events, await host.store.ledger.calls(live.id)))
        if interrupted.is_set():
            leave_soon()
        elif (
            live.inside_view.verdict and live.inside_view.verdict.problem and (options.json or not sys.stdout.isatty())
        ):
            log.error("%s", Words().problem(live.inside_view.verdict.problem))  # or the cure would be lost in a file
    return None if interrupted.is_set() else _has_a_result(live.inside_view)


def _with_roles_settled(asker: Asker, named: bool, terms_of: Callable[[Asker], Terms]) -> Terms:
    path = platformdirs.user_data_path("hustings") / "agent-roles.json"
    roles, answers = remembered_roles(path), []
    while True:
        _, state = decide.create(terms_of(replace(asker, agent_roles=roles)), 0)
        if (question := open_question(state)) is None:
            break
        answers.append(ask_who_plays(Words(state.terms.language), *question))
        name = answers[-1] or question[1][0]
        roles = {role: agent for role, agent in roles.items() if agent != name} | {question[0]: name}
    if (named or (answers and all(answers))) and (settled := roles_to_remember(state)):
        remember_roles(path, settled)
    return state.terms


async def _watch(host: Host, live: LiveMatch, options: Options, interrupted: asyncio.Event) -> None:
    ledger = host.store.ledger
    with showing(live, host.clock, approve_all=options.approve_all, stdout_taken=options.json) as show:
        readers = [asyncio.create_task(show.follow())]
        if options.json:
            readers.append(asyncio.create_task(_print_events(live, ledger)))
        waiting = asyncio.create_task(interrupted.wait())
        await asyncio.wait([*readers, waiting], return_when=asyncio.FIRST_COMPLETED)
        waiting.cancel()
        if not live.inside_view.ended:  # a server must not take it up later
            await live.stop()
        await asyncio.gather(*readers)
        await host.aclose()  # a call that was cut off enters its cost as it ends
        show.print_bill(await ledger.spend(live.id))


async def _print_events(live: LiveMatch, ledger: Ledger) -> None:
    async for event in events_of(live, ledger):
        print(as_json(event), flush=True)


def _has_a_result(state: Match) -> bool:
    if state.verdict is None or state.status is Status.STOPPED or not state.speeches:
        return False
    if Role.CHAIR in state.seats:
        return state.speech_for(Task.WRAP_UP) is not None
    return not state.judges or state.verdict.winner != NO_WINNER


def _user_name() -> str:
    with suppress(KeyError, OSError):  # a container's user may have no name
        return getpass.getuser()
    return "me"
