"""Holds one match for a program, from its terms to its last event."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

from hustings.adapters.library.feed import events_of
from hustings.adapters.library.functions import Functions, seat_functions
from hustings.adapters.library.stream import Bridge
from hustings.adapters.library.turns import Speaker
from hustings.bot.core.commands import Stop
from hustings.bot.core.input.limits import NAME_CHARACTERS
from hustings.bot.core.input.text import shorten
from hustings.bot.core.refusals import Refusal, SetupError
from hustings.bot.core.seats import Member
from hustings.bot.core.terms import Terms
from hustings.bot.engine.material.intake import read_for
from hustings.bot.engine.players.agent_access import agent_name
from hustings.bot.engine.ports import Models
from hustings.bot.engine.runtime.host import Host
from hustings.bot.engine.runtime.live_match import LiveMatch
from hustings.bot.engine.setup.create_match import check_language, with_agents
from hustings.bot.engine.setup.requests import Request
from hustings.bot.engine.setup.seats.advisers import seats_named_in
from hustings.bot.engine.setup.seats.seating import Asker, keyword, listed_seats, tidy
from hustings.bot.engine.setup.terms import terms_for
from hustings.bot.formats.public_names import Role
from hustings.bot.locales import MODEL_FORMS
from hustings.storage.records.material import Stored

_CALLER = Asker(operator=Member("library:caller", "caller"))


def check_model(models: Models, name: str, written: object, otherwise: str = "") -> None:
    if written is not None and not (isinstance(written, str) and (not tidy(written) or models.is_model(tidy(written)))):
        raise SetupError(
            f"`{name}` can't be {shorten(repr(written), NAME_CHARACTERS)}. Use {otherwise}a model: "
            f"{MODEL_FORMS} or a name from hustings.toml."
        )


def check_seat(models: Models, role: str, written: object) -> None:
    for each in listed_seats(written) if isinstance(written, str) else [written]:
        if not (isinstance(each, str) and agent_name(each)):
            check_model(models, role, each, "an async function, agent:NAME, or ")


async def terms_of(host: Host, request: Request, speakers: Mapping[Role, Speaker]) -> Terms:
    policy = replace(host.policy, human_turn_seconds=host.policy.turn_seconds)
    caller = await with_agents(_CALLER, request, host.agents)
    for judge in listed_seats(getattr(request, "judge", None)):
        if keyword(judge) == "me":  # there is no card to put a ballot on
            check_model(host.models, "judge", judge, '"none" or ')
    for seat in seats_named_in(getattr(request, "advisers", None)):
        if not agent_name(seat):
            check_model(host.models, "advisers", seat, "agent:NAME or ")
    return seat_functions(terms_for(request, caller, host.models, policy), speakers, policy)


async def hold(
    host: Host, request: Request, terms: Terms, bridge: Bridge, speakers: Mapping[Role, Speaker], approve: object
) -> None:
    material: list[Stored] = []

    async def prepare() -> None:
        nonlocal terms, material
        await check_language(host.models, terms)
        terms, material = await read_for(host, request, terms, by_operator=True)

    await bridge.unless_left(prepare())
    if bridge.left.cancelled():
        return
    live = await host.create(terms, material=material)
    try:
        await bridge.unless_left(_tell(host, live, bridge, Functions(live, host.clock, bridge, speakers, approve)))
    finally:
        with suppress(Refusal):  # it has ended. Otherwise a server on this database would take it up later
            await live.submit(Stop(host.clock.now()))


async def _tell(host: Host, live: LiveMatch, bridge: Bridge, functions: Functions) -> None:
    async with asyncio.TaskGroup() as tasks:
        tasks.create_task(functions.play())
        async for event in events_of(live, host.store.ledger, functions.causes):
            bridge.tell(event)
