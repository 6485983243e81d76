"""The `hustings` command."""

from typing import Annotated

import typer

from hustings.bot.cli.commands import agents, audit, formats, hosting, matches, play, ranking, records

app = typer.Typer(
    help="Host debates and brainstorms between models, people and bots.",
    context_settings={"help_option_names": ["-h", "--help"]},
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,  # they would print local variables, and so keys
    rich_markup_mode=None,
)
for group in (matches, formats, play, hosting, records, agents, ranking, audit):
    app.add_typer(group.commands)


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
