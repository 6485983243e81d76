"""`hustings audit`."""

import logging
from pathlib import Path
from typing import Annotated

import typer

from hustings.bot.app.signals import INTERRUPTED, leave_at_once, on_interrupt
from hustings.bot.cli.commands.common import FAILED, Verbose, plain_errors
from hustings.bot.cli.commands.matches import BaseUrl
from hustings.bot.cli.commands.records import AsJson, Database
from hustings.bot.locales import MODEL_FORMS

commands = typer.Typer()


@commands.command()
def audit(
    ids: Annotated[
        list[str] | None,
        typer.Argument(metavar="[ID]...", help="Judge these stored debates again, in place of the tests."),
    ] = None,
    latest: Annotated[str | None, typer.Option(metavar="N", help="Likewise the latest N finished debates.")] = None,
    db: Database = None,
    judge: Annotated[
        str | None,
        typer.Option(metavar="MODEL", help="The model to test, or a panel: a,b,c. [default: the judge of matches]"),
    ] = None,
    debates: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Also compare it with people's votes on these debates, in JSON Lines."),
    ] = None,
    size: Annotated[
        str | None, typer.Option(metavar="N", help="Use only the first N test motions, and N debates. [default: all]")
    ] = None,
    estimate: Annotated[bool, typer.Option("--estimate", help="Say what it would cost, and call no model.")] = False,
    base_url: BaseUrl = None,
    as_json: AsJson = False,
    verbose: Verbose = False,
) -> None:
    """Test a judge for bias, and for tricks that sway it. With ids or --latest, compare it with stored verdicts."""
    on_interrupt(leave_at_once)
    with plain_errors():
        from hustings.adapters.models.catalogue import Catalogue
        from hustings.bot.app.database_flag import locate
        from hustings.bot.app.logs import configure_logging
        from hustings.bot.app.model_flags import with_model_flags
        from hustings.bot.app.wiring import prepare
        from hustings.bot.audit import run
        from hustings.bot.audit.stored.run import judge_again
        from hustings.bot.core.input.limits import MAX_JUDGES, NAME_CHARACTERS, whole_number
        from hustings.bot.core.input.text import one_line, shorten
        from hustings.bot.core.refusals import Code, Refusal, SetupError
        from hustings.bot.engine.setup.seats.seating import listed_seats, tidy

        is_stored = bool(ids) or latest is not None
        if is_stored and (debates or size is not None):
            raise SetupError("--debates and --size are for the tests. Leave them out to judge stored debates again.")
        if db and not is_stored:
            raise SetupError("--db needs the debates to judge again. Give their ids, or --latest N.")
        newest = None if latest is None else whole_number(latest, "--latest", 100_000)
        level = logging.INFO if verbose else logging.WARNING
        settings = prepare({}, level, timestamps=False)
        models = Catalogue(settings.models)
        names = listed_seats(tidy(judge) or models.default_judge())
        if len(names) > MAX_JUDGES:
            raise Refusal(Code.PANEL_TOO_LARGE, given=len(names), limit=MAX_JUDGES)
        for name in names:
            if not models.is_model(name):
                raise SetupError(
                    f'--judge can\'t be "{shorten(one_line(name), NAME_CHARACTERS)}". '
                    f"Use {MODEL_FORMS} or a name from hustings.toml."
                )
        most = None if size is None else whole_number(size, "--size", 100_000)
        options = run.Options(debates, most, as_json, estimate, tuple(names))
        settings = with_model_flags(settings, names[0], base_url, names)
        configure_logging(level, timestamps=False, secrets=settings.secrets)  # the URL may have brought a password
        done = (
            judge_again(settings, options, locate(db), ids or (), newest) if is_stored else run.audit(settings, options)
        )
    if not done:
        raise typer.Exit(INTERRUPTED if done is None else FAILED)
