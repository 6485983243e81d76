"""`hustings debate` and `hustings brainstorm`."""

import logging
import os
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from hustings.bot.app.signals import INTERRUPTED, leave_at_once, on_interrupt
from hustings.bot.cli.commands.common import FAILED, Verbose, plain_errors
from hustings.bot.core.input import limits
from hustings.bot.locales import MODEL_FORMS

if TYPE_CHECKING:
    from hustings.bot.app.config.settings import Settings
    from hustings.bot.engine.setup.requests import Request
    from hustings.bot.run.match import Options

commands = typer.Typer()

_ROUNDS = typer.Option("-r", "--rounds", metavar="N", help="From 1 to 20.")
Topic = Annotated[list[str], typer.Argument(metavar="TOPIC", help="What it is about.", show_default=False)]
Model = Annotated[
    str | None,
    typer.Option(
        "-m", "--model", metavar="MODEL", help=f"For every seat not named: {MODEL_FORMS}, or from hustings.toml."
    ),
]
BaseUrl = Annotated[str | None, typer.Option(metavar="URL", help="Where the model is served, with or without /v1.")]
Output = Annotated[
    Path | None,
    typer.Option("-o", "--output", metavar="FILE", readable=False, help="Write the report here, as Markdown."),
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON event a line.")]
Language = Annotated[str | None, typer.Option(metavar="CODE", help="Such as en or zh. [default: the topic's]")]
Research = Annotated[bool, typer.Option("--research", help="Search the web first, for sources that every seat gets.")]
Context = Annotated[
    list[str] | None,
    typer.Option(metavar="FILE|URL", help="Material to read: a document, picture, recording or page. May be repeated."),
]
Database = Annotated[Path | None, typer.Option("--db", metavar="FILE", help="Keep the match in this database.")]


@commands.command()
def debate(
    topic: Topic,
    rounds: Annotated[
        str | None, typer.Option("-r", "--rounds", metavar="N", help="From 1 to 20. [default: the format's, usually 3]")
    ] = None,
    output: Output = None,
    model: Model = None,
    base_url: BaseUrl = None,
    pro: Annotated[
        str | None, typer.Option(metavar="SEAT", help="Who argues for the motion: a model, agent:NAME, or me.")
    ] = None,
    con: Annotated[str | None, typer.Option(metavar="SEAT", help="Who argues against it.")] = None,
    judge: Annotated[
        str | None,
        typer.Option(metavar="MODEL", help="Who judges: a model or me, several with commas between, or none."),
    ] = None,
    form: Annotated[
        str, typer.Option("--format", metavar="NAME|FILE", help="One that `hustings formats` lists, or a format file.")
    ] = "standard",
    pace: Annotated[
        str | None, typer.Option(metavar="chat|full", help="For a format in minutes: short, or as long as if spoken.")
    ] = None,
    length: Annotated[
        str | None, typer.Option(metavar="N", help="For any other format: the most characters in a speech.")
    ] = None,
    vote: Annotated[str | None, typer.Option(hidden=True)] = None,  # only so that the refusal can say where it works
    rated: Annotated[
        str | None, typer.Option(metavar="on|off", help="off keeps it out of the standings of --db.")
    ] = None,
    sides: Annotated[
        str | None, typer.Option(metavar="fixed|random", help="random tosses for which of --pro and --con is which.")
    ] = None,
    context: Context = None,
    research: Research = False,
    language: Language = None,
    json: Json = False,
    db: Database = None,
    verbose: Verbose = False,
) -> None:
    """Hold a judged debate, and print it as it goes."""
    on_interrupt(leave_at_once)
    with plain_errors():
        limits.check_early(" ".join(topic), rounds, rounds_field="--rounds")
        from hustings.bot.engine.material.sources import items_at
        from hustings.bot.engine.setup.requests import DebateRequest
        from hustings.bot.run.match import Options

        _keep_apart(output, db, *context or ())
        request = DebateRequest(
            " ".join(topic),
            rounds,
            pro,
            con,
            judge,
            language=language,
            format=form,
            vote=vote,
            rated=rated,
            sides=sides,
            pace=pace,
            length=length,
            research=research,
            material=items_at(context or ()),
        )
        _hold(_settings(model, base_url, (pro, con, judge), verbose), request, Options(db, output, json))


@commands.command()
def brainstorm(
    topic: Topic,
    rounds: Annotated[str, _ROUNDS] = "2",
    output: Output = None,
    model: Model = None,
    base_url: BaseUrl = None,
    strategist: Annotated[str | None, typer.Option(metavar="SEAT", help="A model, agent:NAME, or me.")] = None,
    executor: Annotated[str | None, typer.Option(metavar="SEAT", help="A model, agent:NAME, or me.")] = None,
    chair: Annotated[str | None, typer.Option(metavar="SEAT", help="A model, agent:NAME, or me.")] = None,
    advisers: Annotated[
        str | None, typer.Option(metavar="FIELDS", help="Up to 4 more advisers, such as legal,finance:opus.")
    ] = None,
    mode: Annotated[
        str,
        typer.Option(metavar="NAME", help="Who fills the other seats: agents, simulated (a model) or manual (you)."),
    ] = "auto",
    deliver: Annotated[bool | None, typer.Option(help="Go on to plan, assign, check and deliver.")] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Approve the plan without asking.")] = False,
    context: Context = None,
    research: Research = False,
    language: Language = None,
    json: Json = False,
    db: Database = None,
    verbose: Verbose = False,
) -> None:
    """Hold a chaired brainstorm, and print it as it goes."""
    on_interrupt(leave_at_once)
    with plain_errors():
        background = _background(Path(context[0])) if context and len(context) == 1 else None
        limits.check_early(" ".join(topic), rounds, context=background, rounds_field="--rounds")
        from hustings.bot.engine.material.sources import items_at
        from hustings.bot.engine.setup.requests import BrainstormRequest
        from hustings.bot.engine.setup.seats.advisers import listed_advisers
        from hustings.bot.run.match import Options

        _keep_apart(output, db, *context or ())
        seats = (strategist, executor, chair)
        mode = "simulated" if model and mode == "auto" else mode
        request = BrainstormRequest(
            " ".join(topic),
            rounds,
            *seats,
            mode,
            deliver,
            background,
            language=language,
            material=items_at(context if context and background is None else ()),
            advisers=advisers,
            research=research,
        )
        written = (*seats, *(each.seat or None for each in listed_advisers(advisers)))
        _hold(_settings(model, base_url, written, verbose), request, Options(db, output, json, approve_all=yes))


def _background(path: Path) -> str | None:
    """One short text is the meeting's background. Anything else is material."""
    from hustings.bot.core.refusals import SetupError
    from hustings.bot.user_files import read_text

    most_bytes = 8 * limits.CONTEXT_CHARACTERS  # twice the widest encoding, for what trimming removes
    read = partial(read_text, path, most_bytes, f"{limits.CONTEXT_CHARACTERS:,} characters")
    with suppress(OSError):  # a URL may be too long for a path
        if path.exists() and not path.is_file():  # a pipe can't be read twice
            return read()
    with suppress(SetupError):
        text = read()
        return text if len(text.strip()) <= limits.CONTEXT_CHARACTERS and not text.startswith("%PDF-") else None
    return None


def _keep_apart(output: Path | None, *inputs: Path | str | None) -> None:
    from hustings.bot.core.refusals import SetupError

    if output and os.path.realpath(output) in map(os.path.realpath, filter(None, inputs)):
        raise SetupError(f"The report would overwrite {output}, which another option names. Give -o a file of its own.")


def _settings(model: str | None, url: str | None, seats: tuple[str | None, ...], verbose: bool) -> "Settings":
    from hustings.bot.app.logs import configure_logging
    from hustings.bot.app.model_flags import with_model_flags
    from hustings.bot.app.wiring import prepare

    level = logging.INFO if verbose else logging.WARNING
    settings = with_model_flags(prepare({}, level, timestamps=False), model, url, seats)
    configure_logging(level, timestamps=False, secrets=settings.secrets)  # the URL may have brought a password
    return settings


def _hold(settings: "Settings", request: "Request", options: "Options") -> None:
    from hustings.bot.run.match import hold

    if not (result := hold(settings, request, options)):
        raise typer.Exit(INTERRUPTED if result is None else FAILED)
