"""The `hustings` command. Each command imports what it needs when it runs, so that `--help` is quick."""

import io
import logging
import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from hustings.bot.engine.requests import Request
    from hustings.bot.hold import Options

FAILED = 1
WRONG_USAGE = 2
INTERRUPTED = 130

app = typer.Typer(
    help="Host debates and brainstorms between models, people and bots.",
    context_settings={"help_option_names": ["-h", "--help"]},
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,  # they would print local variables, and so keys
    rich_markup_mode=None,
)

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
Verbose = Annotated[bool, typer.Option("-v", "--verbose", help="Log more, to standard error.")]


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a speech may be in any language, whatever the locale
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        app(prog_name="hustings")
    except SystemExit as leaving:
        # All of ours is closed by now. Python's own shutdown would abort on a thread still inside llama.cpp.
        if any(thread.daemon for thread in threading.enumerate()):
            for stream in (sys.stdout, sys.stderr):
                with suppress(OSError):
                    stream.flush()
            os._exit(leaving.code if isinstance(leaving.code, int) else 0)
        raise


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"hustings {version('hustings')}")
        raise typer.Exit


@app.callback()
def _options(
    _version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    pass


@app.command()
def serve(
    host: Annotated[str | None, typer.Option(help="The address to listen on. [default: 127.0.0.1]")] = None,
    port: Annotated[str | None, typer.Option(metavar="N", help="The port to listen on. [default: 8081]")] = None,
    verbose: Verbose = False,
) -> None:
    """Run the host: HTTP always, and Discord and Telegram when their tokens are set."""
    with _plain_errors():
        from hustings.bot.app import prepare
        from hustings.bot.core.limits import whole_number
        from hustings.bot.serve import serve

        checked_port = None if port is None else str(whole_number(port, "--port", 65535, lowest=0))
        flags = {"HUSTINGS_HOST": host, "HUSTINGS_PORT": checked_port}
        serve(prepare(flags, logging.DEBUG if verbose else logging.INFO, timestamps=True))


@app.command()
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
    with _plain_errors():
        from hustings.bot.engine.requests import DebateRequest
        from hustings.bot.hold import Options

        _hold(DebateRequest(" ".join(topic), rounds, pro, con, judge, language=language), Options(db), model, verbose)


@app.command()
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
    with _plain_errors():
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


@contextmanager
def _plain_errors() -> Iterator[None]:
    from hustings.bot.core.refusals import Code, Refusal, SetupError
    from hustings.bot.locales import Words

    try:
        yield
    except SetupError as error:
        print(error, file=sys.stderr)
        raise typer.Exit(WRONG_USAGE) from None
    except Refusal as refusal:
        print(Words().problem(refusal.problem), file=sys.stderr)
        raise typer.Exit(FAILED if refusal.code is Code.STORAGE_DOWN else WRONG_USAGE) from None
    except KeyboardInterrupt:
        raise typer.Exit(INTERRUPTED) from None
