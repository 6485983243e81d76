"""`hustings audit`."""

import typer

commands = typer.Typer()
