"""The database that `--db` names, or else the host's."""

import os
from pathlib import Path

from hustings.bot.core.refusals import SetupError
from hustings.storage.location import FILE_PREFIX, Location, names_a_server, server_at


def locate(written: str | None) -> Location:
    if not written:
        from hustings.bot.app.config.settings import load_settings  # slow to import, and of no use with --db

        if configured := load_settings(os.environ, Path(".env")).database:
            return configured
        raise SetupError("HUSTINGS_DATABASE_URL names a database in memory, which keeps nothing. Use --db FILE.")
    try:
        if names_a_server(written):
            return server_at(written)
        if "://" in written.removeprefix(FILE_PREFIX):  # as a path it would be printed, with any password
            raise ValueError("an SQLite file, or a URL that begins with postgresql://")
    except ValueError as error:
        raise SetupError(f"--db must be {error}.") from None
    return Path(written.removeprefix(FILE_PREFIX))
