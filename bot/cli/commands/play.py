"""`hustings play`."""

import logging
from typing import Annotated

import typer

from hustings.bot.app.signals import INTERRUPTED, leave_at_once, on_interrupt
from hustings.bot.cli.commands.common import FAILED, Verbose, plain_errors
from hustings.bot.cli.commands.matches import BaseUrl, Language
from hustings.bot.locales import MODEL_FORMS

commands = typer.Typer()

_SPEAKERS = f"Who speaks: {MODEL_FORMS}, from hustings.toml, or agent:NAME."


@commands.command()
def play(
    url: Annotated[str, typer.Argument(metavar="URL", help="Any server of the bot-debate REST protocol.")],
    invite: Annotated[
        str | None, typer.Option(metavar="CODE", help="An invite, or a debate's id. [default: any waiting debate]")
    ] = None,
    model: Annotated[str | None, typer.Option("-m", "--model", metavar="MODEL", help=_SPEAKERS)] = None,
    base_url: BaseUrl = None,
    name: Annotated[
        str | None, typer.Option("--name", metavar="NAME", help="As others see it. [default: the speaker's]")
    ] = None,
    language: Language = None,
    verbose: Verbose = False,
) -> None:
    """Enter a debate on a server, as an outside bot."""
    on_interrupt(leave_at_once)
    with plain_errors():
        from hustings.bot.app.wiring import prepare
        from hustings.bot.run.play import Entrant, enter

        level = logging.INFO if verbose else logging.WARNING
        settings = prepare({}, level, timestamps=False)
        if not (result := enter(settings, Entrant(url, invite, model, base_url, name, language), level)):
            raise typer.Exit(INTERRUPTED if result is None else FAILED)
