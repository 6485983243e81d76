"""The `hustings` command, in the test's own process."""

from typer.testing import CliRunner

from hustings.bot.cli.app import app


def hustings(*arguments):
    return CliRunner().invoke(app, [str(each) for each in arguments], catch_exceptions=False)
