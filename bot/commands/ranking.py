"""`hustings standings` and `hustings tournament`."""

import typer

commands = typer.Typer()
