"""The `hustings` command. Each command imports what it needs when it runs, so that `--help` is quick."""

import io
import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

FAILED = 1
WRONG_USAGE = 2
INTERRUPTED = 130

app = typer.Typer(
    help="Host judged debates between models, people and bots.",
    context_settings={"help_option_names": ["-h", "--help"]},
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,  # they would print local variables, and so keys
    rich_markup_mode=None,
)

Verbose = Annotated[bool, typer.Option("-v", "--verbose", help="Log more, to standard error.")]


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a speech may be in any language, whatever the locale
            stream.reconfigure(encoding="utf-8", errors="replace")
    app(prog_name="hustings")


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
    """Run the host: HTTP always, and Discord when DISCORD_TOKEN is set."""
    with _plain_errors():
        from hustings.bot.app import prepare
        from hustings.bot.core.limits import whole_number
        from hustings.bot.serve import serve

        checked_port = None if port is None else str(whole_number(port, "--port", 65535, lowest=0))
        flags = {"HUSTINGS_HOST": host, "HUSTINGS_PORT": checked_port}
        serve(prepare(flags, logging.DEBUG if verbose else logging.INFO, timestamps=True))


@app.command()
def debate(
    topic: Annotated[list[str], typer.Argument(metavar="TOPIC", help="The motion.", show_default=False)],
    rounds: Annotated[str, typer.Option("-r", "--rounds", metavar="N", help="From 1 to 20.")] = "3",
    model: Annotated[
        str | None,
        typer.Option("-m", "--model", help="For every seat: sonnet, opus, haiku, claude-…, openai:MODEL or local."),
    ] = None,
    pro: Annotated[str | None, typer.Option(help="The model that argues for the motion.")] = None,
    con: Annotated[str | None, typer.Option(help="The model that argues against it.")] = None,
    judge: Annotated[str | None, typer.Option(help="The model that judges, or none.")] = None,
    language: Annotated[str | None, typer.Option(help="Such as en or zh. [default: the topic's]")] = None,
    db: Annotated[Path | None, typer.Option(metavar="FILE", help="Keep the debate in this database.")] = None,
    verbose: Verbose = False,
) -> None:
    """Hold a debate between models, and print it as it goes."""
    with _plain_errors():
        from hustings.adapters.models.catalogue import is_model
        from hustings.bot.app import prepare
        from hustings.bot.debate import debate
        from hustings.bot.engine.booking import DebateRequest

        if model and not is_model(model):
            raise typer.BadParameter("use sonnet, opus, haiku, claude-…, openai:MODEL or local.", param_hint="--model")
        settings = prepare({"HUSTINGS_MODEL": model}, logging.INFO if verbose else logging.WARNING, timestamps=False)
        request = DebateRequest(" ".join(topic), rounds, pro, con, judge, language=language)
        if not debate(settings, request, db):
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
