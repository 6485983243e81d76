"""`hustings link`: a new admin link or claim code, made by only reading the database."""

import sys
import time

from hustings.adapters.chat.allowlist import new_claim_code
from hustings.adapters.web.room import admin_keys
from hustings.bot.app.database_flag import locate
from hustings.bot.core.refusals import SetupError
from hustings.bot.engine.setup.one_time_codes import VALID_MINUTES
from hustings.bot.engine.viewing import watch_tokens
from hustings.storage.connection.inspection import reading
from hustings.storage.records.metadata import read_fact


def print_link(db: str | None, *, claim: bool) -> None:
    database = locate(db)
    with reading(database) as connection:
        url = read_fact(connection, admin_keys.ADDRESS)
        secret = read_fact(connection, watch_tokens.SECRET if claim else admin_keys.SECRET)
    if not (url and secret):
        raise SetupError(f"This version of Hustings has never served {database}. Start `hustings serve` first.")
    key, now = bytes.fromhex(secret), time.time()
    print(f"/claim {new_claim_code(key, now)}" if claim else admin_keys.new_admin_link(url, key, now), flush=True)
    use = "Type it in the server or group to switch on" if claim else "The browser that opens it stays the admin"
    print(f"It works once, within {VALID_MINUTES} minutes. {use}.", file=sys.stderr)
