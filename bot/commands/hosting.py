"""The commands for running a host."""

import logging
from typing import Annotated

import typer

from hustings.bot.commands.common import Verbose, plain_errors

commands = typer.Typer()


@commands.command()
def serve(
    host: Annotated[str | None, typer.Option(help="The address to listen on. [default: 127.0.0.1]")] = None,
    port: Annotated[str | None, typer.Option(metavar="N", help="The port to listen on. [default: 8081]")] = None,
    verbose: Verbose = False,
) -> None:
    """Run the host: HTTP always, and Discord and Telegram when their tokens are set."""
    with plain_errors():
        from hustings.bot.app import prepare
        from hustings.bot.core.limits import whole_number
        from hustings.bot.serve import serve

        checked_port = None if port is None else str(whole_number(port, "--port", 65535, lowest=0))
        flags = {"HUSTINGS_HOST": host, "HUSTINGS_PORT": checked_port}
        serve(prepare(flags, logging.DEBUG if verbose else logging.INFO, timestamps=True))
