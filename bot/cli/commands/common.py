"""What every command shares: exit codes, options, and errors with no traceback."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer

from hustings.bot.app.signals import INTERRUPTED

FAILED = 1
WRONG_USAGE = 2

Verbose = Annotated[bool, typer.Option("-v", "--verbose", help="Log more, to standard error.")]


@contextmanager
def plain_errors() -> Iterator[None]:
    from hustings.bot.core.refusals import Code, Refusal, SetupError
    from hustings.bot.locales import Words

    try:
        yield
    except SetupError as error:
        print(error, file=sys.stderr)
        raise typer.Exit(WRONG_USAGE) from None
    except Refusal as refusal:
        print(Words().problem(refusal.problem), file=sys.stderr)
        raise typer.Exit(FAILED if refusal.code is Code.STORAGE_DOWN else WRONG_USAGE) from None
    except KeyboardInterrupt:
        raise typer.Exit(INTERRUPTED) from None
