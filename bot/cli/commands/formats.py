"""`hustings formats`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from hustings.bot.cli.commands.common import plain_errors

commands = typer.Typer()


@commands.command()
def formats(
    name: Annotated[
        str | None, typer.Argument(metavar="[NAME|FILE]", help="Print this format, to copy. A file is checked first.")
    ] = None,
) -> None:
    """List the debate formats, or print one's file."""
    with plain_errors():
        from hustings.bot.app.config.settings import load_settings
        from hustings.bot.core.refusals import SetupError
        from hustings.bot.formats.checks import unknown
        from hustings.bot.formats.files import find, is_a_path, read_format
        from hustings.bot.locales import Words

        if name and is_a_path(name):
            print(read_format(Path(name)).text, end="")
            return
        offered = load_settings(os.environ, Path(".env")).policy.formats
        if name is None:
            for each in offered.values():
                print(f"{each.name:{max(map(len, offered))}}  {Words().pick(each.content.about)}")
        elif file := find(offered, name):
            print(file.text, end="")
        else:
            raise SetupError(unknown("format", name, offered))
