"""`hustings agents` and `hustings ask`."""

import typer

commands = typer.Typer()
