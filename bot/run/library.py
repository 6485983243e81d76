"""`run_debate` and `run_brainstorm`: one match on a host of its own, told as events.

The engine and the SDKs take seconds to import, so that is left to the match's own thread.
"""

import logging
import os
import threading
from collections.abc import Mapping, Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from hustings.adapters.library.stream import Bridge, EventStream
from hustings.adapters.library.turns import Approver, Speaker
from hustings.bot.core.input import limits
from hustings.bot.core.refusals import Refusal, SetupError
from hustings.bot.formats.public_names import Role
from hustings.bot.locales import Words

if TYPE_CHECKING:
    from hustings.bot.app.config.settings import Settings

# Without any handler, Python would print our warnings.
logging.getLogger("hustings").addHandler(logging.NullHandler())
# Neither Alembic nor a first import is safe in two threads at once.
STARTING = threading.Lock()


class UsageError(ValueError):
    """The match can't start with these arguments, settings or budgets. The message names the cure."""


def run_debate(
    topic: str,
    *,
    rounds: int | None = None,
    model: str | None = None,
    pro: str | Speaker | None = None,
    con: str | Speaker | None = None,
    judge: str | None = None,
    format: str | os.PathLike[str] = "standard",  # noqa: A002 (its name on every route)
    pace: Literal["chat", "full"] = "chat",
    length: int | None = None,
    rated: bool = True,
    material: Sequence[str | os.PathLike[str]] = (),
    research: bool = False,
    language: str | None = None,
    seconds: int | None = None,
    base_url: str | None = None,
    db: str | os.PathLike[str] | None = None,
) -> EventStream:
    """Hold a judged debate, and give its events to `async for`. Leaving the loop cancels it.

    `model` fills every seat that is not named. `pro` and `con` may be async functions from a `Turn` to a speech,
    and `judge` may be "none". `format` is a format's name or the path of its file, and has its own number of rounds.
    `pace` sets the length of speeches in a format that gives them in minutes, and `length` in any other.
    `material` lists files and URLs, as a brief for both sides and the judge. `research` adds sources from the web.
    `rated=False` keeps it out of the standings of `db`. The first step raises `UsageError` if the debate can't start.
    """
    options: dict[str, Any] = {
        "topic": topic,
        "rounds": rounds,
        "judge": judge,
        "language": language,
        "seconds": seconds,
    }
    options |= {"format": format, "pace": pace, "length": length, "rated": rated, "research": research}
    return EventStream(
        partial(_hold, _Order(options, {Role.PRO: pro, Role.CON: con}, model, base_url, db, material=material))
    )


def run_brainstorm(
    topic: str,
    *,
    rounds: int = 2,
    model: str | None = None,
    strategist: str | Speaker | None = None,
    executor: str | Speaker | None = None,
    chair: str | Speaker | None = None,
    advisers: str | None = None,
    context: str | None = None,
    deliver: bool | None = None,
    approve: bool | Approver = False,
    material: Sequence[str | os.PathLike[str]] = (),
    research: bool = False,
    language: str | None = None,
    seconds: int | None = None,
    base_url: str | None = None,
    db: str | os.PathLike[str] | None = None,
) -> EventStream:
    """Hold a chaired brainstorm, with the same events as `run_debate`.

    `advisers` adds up to four by their fields, each with its model if that is not the default: "legal,finance:opus".
    With `deliver` the chair goes on to plan the work, which is done only if `approve` is True, or is an async
    function that returns True for the plan.
    """
    options = {"topic": topic, "rounds": rounds, "context": context, "deliver": deliver, "mode": "simulated"}
    options |= {"language": language, "seconds": seconds, "advisers": advisers, "research": research}
    seats = {Role.STRATEGIST: strategist, Role.EXECUTOR: executor, Role.CHAIR: chair}
    return EventStream(partial(_hold, _Order(options, seats, model, base_url, db, approve, material)))


@dataclass(frozen=True, slots=True)
class _Order:
    options: Mapping[str, Any]  # for the request
    seats: Mapping[Role, str | Speaker | None]
    model: str | None
    base_url: str | None
    db: str | os.PathLike[str] | None
    approve: bool | Approver = False
    material: Sequence[str | os.PathLike[str]] = ()

    @property
    def database(self) -> Path | None:
        return Path(self.db).expanduser() if self.db else None


async def _hold(order: _Order, bridge: Bridge) -> None:
    _check_types(order)
    speakers = {role: seat for role, seat in order.seats.items() if callable(seat)}
    written: dict[str, Any] = {role: "me" if role in speakers else seat for role, seat in order.seats.items()}
    try:
        limits.check_early(order.options["topic"], *map(order.options.get, ("rounds", "seconds", "context")))
        async with AsyncExitStack() as stack:
            with STARTING:
                from hustings.adapters.agents.roster import Roster
                from hustings.adapters.library import hosting
                from hustings.adapters.models.catalogue import Catalogue
                from hustings.bot.app.wiring import running_host
                from hustings.bot.engine.material.sources import items_at
                from hustings.bot.engine.setup.requests import BrainstormRequest, DebateRequest

                settings = _settings(order)
                models, database = Catalogue(settings.models), order.database
                for role in written.keys() - speakers.keys():
                    hosting.check_seat(models, role, written[role])
                # Other matches in this database are not ours to spend on.
                running = running_host(
                    database,
                    models,
                    Roster(settings.agents),
                    settings.policy,
                    lambda _: False,
                    reading=settings.reading,
                )
                host = await stack.enter_async_context(running)
                request = (DebateRequest if Role.PRO in written else BrainstormRequest)(
                    **order.options, **written, material=items_at(order.material)
                )
                terms = await hosting.terms_of(host, request, speakers)
            await hosting.hold(host, request, terms, bridge, speakers, order.approve)
    except Refusal as refusal:
        raise UsageError(Words().problem(refusal.problem)) from None
    except SetupError as error:
        raise UsageError(str(error)) from None


def check_texts(required: str, **arguments: object) -> None:
    """All but the one that is required may also be None."""
    for name, value in arguments.items():
        if not isinstance(value, str if name == required else str | None):
            raise UsageError(f"`{name}` must be a str, not {type(value).__name__}.")


def _check_types(order: _Order) -> None:
    texts = {name: order.options.get(name) for name in ("topic", "context", "judge", "advisers")}
    check_texts("topic", **texts, base_url=order.base_url)
    if not isinstance(order.db, str | os.PathLike | None):
        raise UsageError("`db` must be the path of a file.")
    if not (
        isinstance(order.material, list | tuple) and all(isinstance(each, str | os.PathLike) for each in order.material)
    ):
        raise UsageError('`material` must be a list of paths and URLs, such as ["plan.pdf"].')
    if not (isinstance(order.approve, bool) or callable(order.approve)):
        raise UsageError("`approve` must be True, False or an async function.")


def _settings(order: _Order) -> "Settings":
    from hustings.adapters.library.hosting import check_model
    from hustings.adapters.models.catalogue import Catalogue
    from hustings.bot.app.config.settings import load_settings
    from hustings.bot.app.model_flags import AS_ARGUMENTS, with_model_flags
    from hustings.bot.engine.setup.seats.advisers import listed_advisers

    settings = load_settings(os.environ, Path(".env"))
    check_model(Catalogue(settings.models), "model", order.model)
    seats = [*order.seats.values(), *([order.options["judge"]] if "judge" in order.options else [])]
    seats += [each.seat or None for each in listed_advisers(order.options.get("advisers"))]
    named = [seat for seat in seats if isinstance(seat, str | None)]
    return with_model_flags(settings, order.model, order.base_url, named, AS_ARGUMENTS)
