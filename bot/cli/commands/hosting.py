"""The commands for running a host."""

import logging
from typing import Annotated

import typer

from hustings.bot.app.signals import leave_on_sigterm
from hustings.bot.cli.commands.common import FAILED, WRONG_USAGE, Verbose, plain_errors
from hustings.bot.cli.commands.records import Database

commands = typer.Typer()

Address = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Where to listen. [default: 127.0.0.1]")]
Port = Annotated[str | None, typer.Option(metavar="N", help="The port to listen on. [default: 8081]")]
NewLink = Annotated[bool, typer.Option("--new-link", help="Revoke every link to the room, and print a new one.")]


@commands.command()
def serve(host: Address = None, port: Port = None, new_link: NewLink = False, verbose: Verbose = False) -> None:
    """Run the host: the web room and HTTP always, and Discord and Telegram when their tokens are set."""
    leave_on_sigterm()
    with plain_errors():
        from hustings.bot.app.wiring import prepare
        from hustings.bot.run.serve import serve

        settings = prepare(_as_settings(host, port), logging.DEBUG if verbose else logging.INFO, timestamps=True)
        serve(settings, new_link=new_link)


@commands.command()
def link(
    claim: Annotated[bool, typer.Option("--claim", help="Print a code for /claim instead.")] = False,
    db: Database = None,
) -> None:
    """Print a new admin link to the room. It is safe beside a running host."""
    with plain_errors():
        from hustings.bot.run.links import print_link

        print_link(db, claim=claim)


@commands.command()
def doctor(host: Address = None, port: Port = None) -> None:
    """Check the set-up, and name the cure for each fault.

    Checks the settings, database, port, chat tokens, models and public URL. It is safe beside a running host.
    Each remote model gets one tiny call, which costs a fraction of a cent.
    """
    with plain_errors():
        from hustings.bot.doctor.run_checks import UnreadableSettings, examine

        try:
            well = examine(_as_settings(host, port))
        except UnreadableSettings:
            raise typer.Exit(WRONG_USAGE) from None
    if not well:
        raise typer.Exit(FAILED)


def _as_settings(host: str | None, port: str | None) -> dict[str, str | None]:
    from hustings.bot.core.input.limits import whole_number

    checked_port = None if port is None else str(whole_number(port, "--port", 65535, lowest=0))
    return {"HUSTINGS_HOST": host, "HUSTINGS_PORT": checked_port}
