"""`hustings debate` and `hustings brainstorm`."""

import logging
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from hustings.bot.commands.common import FAILED, Verbose, plain_errors

if TYPE_CHECKING:
    from hustings.bot.engine.requests import Request
    from hustings.bot.hold import Options

commands = typer.Typer()

_ROUNDS = typer.Option("-r", "--rounds", metavar="N", help="From 1 to 20.")
Topic = Annotated[list[str], typer.Argument(metavar="TOPIC", help="What it is about.", show_default=False)]
Model = Annotated[
    str | None,
    typer.Option(
        "-m", "--model", help="For every seat not named: sonnet, opus, haiku, claude-…, openai:MODEL or local."
    ),
]
Language = Annotated[str | None, typer.Option(help="Such as en or zh. [default: the topic's]")]
Database = Annotated[Path | None, typer.Option("--db", metavar="FILE", help="Keep the match in this database.")]


@commands.command()
def debate(
    topic: Topic,
    rounds: Annotated[str, _ROUNDS] = "3",
    model: Model = None,
    pro: Annotated[str | None, typer.Option(help="Who argues for the motion: a model, or me.")] = None,
    con: Annotated[str | None, typer.Option(help="Who argues against it.")] = None,
    judge: Annotated[str | None, typer.Option(help="The model that judges, or none.")] = None,
    language: Language = None,
    db: Database = None,
    verbose: Verbose = False,
) -> None:
    """Hold a judged debate, and print it as it goes."""
    with plain_errors():
        from hustings.bot.engine.requests import DebateRequest
        from hustings.bot.hold import Options

        _hold(DebateRequest(" ".join(topic), rounds, pro, con, judge, language=language), Options(db), model, verbose)


@commands.command()
def brainstorm(
    topic: Topic,
    rounds: Annotated[str, _ROUNDS] = "2",
    output: Annotated[
        Path | None, typer.Option("-o", "--output", metavar="FILE", help="Write the minutes here.")
    ] = None,
    model: Model = None,
    strategist: Annotated[str | None, typer.Option(help="A model, or me.")] = None,
    executor: Annotated[str | None, typer.Option(help="A model, or me.")] = None,
    chair: Annotated[str | None, typer.Option(help="A model, or me.")] = None,
    mode: Annotated[str, typer.Option(help="Who fills the other seats: simulated (a model) or manual (you).")] = "auto",
    deliver: Annotated[bool | None, typer.Option(help="Go on to plan, assign, check and deliver.")] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Approve the plan without asking.")] = False,
    context: Annotated[Path | None, typer.Option(metavar="FILE", help="A text file of background.")] = None,
    language: Language = None,
    db: Database = None,
    verbose: Verbose = False,
) -> None:
    """Hold a chaired brainstorm, and print it as it goes."""
    with plain_errors():
        from hustings.bot.engine.requests import BrainstormRequest
        from hustings.bot.env_file import read_text
        from hustings.bot.hold import Options

        seats, background = (strategist, executor, chair), read_text(context) if context else None
        request = BrainstormRequest(" ".join(topic), rounds, *seats, mode, deliver, background, language=language)
        _hold(request, Options(db, output, approve_all=yes), model, verbose)


def _hold(request: "Request", options: "Options", model: str | None, verbose: bool) -> None:
    from hustings.adapters.models.catalogue import is_model
    from hustings.bot.app import prepare
    from hustings.bot.hold import hold

    if model and not is_model(model):
        raise typer.BadParameter("use sonnet, opus, haiku, claude-…, openai:MODEL or local.", param_hint="--model")
    flags = {"HUSTINGS_MODEL": model, "HUSTINGS_JUDGE": model}
    if not hold(prepare(flags, logging.INFO if verbose else logging.WARNING, timestamps=False), request, options):
        raise typer.Exit(FAILED)
