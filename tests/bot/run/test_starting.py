"""What `list` and `serve` import as they start, since that is nearly all of the time that they take."""

import shutil
import signal
import sys
from pathlib import Path

import aiohttp
import pytest

from hustings.storage.store import open_store
from tests.support.clock import until
from tests.support.process import START_SECONDS, run, started
from tests.support.rest import Api
from tests.support.telegram_server import TOKEN

pytestmark = pytest.mark.new_interpreter

NEWEST_FIXTURE = Path(__file__).parents[2] / "storage" / "fixtures" / "revision-15.sqlite3"
LOADED_BEHIND = {"anthropic", "genai_prices.data", "hanzidentifier"}
UNUSED = {"alembic", "discord", "mcp", "openai", "PIL", "psycopg", "rustworkx", "telegram"}
CLAUDE = {"ANTHROPIC_API_KEY": "dummy", "ANTHROPIC_BASE_URL": "http://127.0.0.1:9"}
# It names each module as its import begins, with the thread that asked for it.
WATCHED = """
import os, sys, threading
class Watcher:
    def find_spec(name, *_):
        os.write(2, f"\\n{threading.current_thread().name}: {name}\\n".encode())
sys.meta_path.insert(0, Watcher)
from hustings.bot.cli.main import main
main()
"""


def imported(err, by):
    return {line.removeprefix(f"{by}: ") for line in err.splitlines() if line.startswith(f"{by}: ")}


async def test_list_imports_no_models_events_or_sdks(tmp_path):
    database = shutil.copy(NEWEST_FIXTURE, tmp_path)
    finished = await run(sys.executable, "-c", WATCHED, "list", "--db", database)
    loaded = imported(finished.err, "MainThread")
    assert (finished.code, "sqlalchemy" in loaded, "TOPIC" in finished.out) == (0, True, True)
    assert not loaded & {*UNUSED, *LOADED_BEHIND, "sqlmodel", "hustings.bot.core.events", "hustings.bot.engine"}


async def test_serve_leaves_the_slow_imports_to_a_thread(tmp_path):
    async with open_store(database := tmp_path / "hustings.db"):
        pass
    settings = CLAUDE | {"HUSTINGS_DATABASE_URL": f"sqlite:///{database}"}
    async with started(sys.executable, "-c", WATCHED, "serve", "--port", "0", **settings) as host:
        async with aiohttp.ClientSession((await host.printed(r"listening on (\S+)"))[1]) as session:
            assert (await Api(session).get("/healthz"))["status"] == "ok"
        await until(lambda: imported(host.err, "imports") >= LOADED_BEHIND, START_SECONDS)
        finished = await host.finish(signal.SIGTERM)  # most likely while the SDK is still loading
    loaded = imported(finished.err, "MainThread")
    assert (finished.code, "fastapi" in loaded, "Traceback" in finished.err) == (0, True, False)
    assert not loaded & (UNUSED | LOADED_BEHIND)


async def test_a_chat_connects_only_after_the_imports_that_would_hold_its_first_command(telegram):
    settings = CLAUDE | {"TELEGRAM_TOKEN": TOKEN, "TELEGRAM_API_URL": telegram.url}
    async with started(sys.executable, "-c", WATCHED, "serve", "--port", "0", **settings) as host:
        await until(lambda: telegram.calls, START_SECONDS)
        finished = await host.finish(signal.SIGTERM)
    before, is_connecting, after = finished.err.partition("MainThread: httpcore\n")  # for Telegram's first request
    assert is_connecting
    assert imported(before, "imports") >= LOADED_BEHIND
    assert "httpx" in imported(before, "MainThread")  # half of it, in a thread, would break a call to OpenAI's SDK
    assert imported(after, "imports") == set()
