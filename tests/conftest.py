"""Fixtures for every test: a clean environment, a supplied clock, stand-ins and a host."""

import gc
import importlib
import logging
import os
import sys
from contextlib import aclosing, closing
from unittest.mock import patch

import pytest
from hypothesis import settings

from hustings.adapters.chat import rate_limit
from hustings.adapters.discord import client as discord_client
from hustings.bot.app.gc_tuning import collect_less_often
from hustings.bot.engine.turns import meeting_prompts, small_model_prompts
from hustings.storage.connection import sqlite
from tests.support import empty_database, jitter, process
from tests.support.clock import ManualClock
from tests.support.discord_server import DiscordStandIn
from tests.support.environment import isolate
from tests.support.forked import ForkServer
from tests.support.local_model import tiny_model_file
from tests.support.loops import AsyncioLoop, UvLoop
from tests.support.provider import Provider
from tests.support.search import Web
from tests.support.stage import Stage
from tests.support.telegram_server import TelegramStandIn

# Many tests start the program, and each would compile it again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")

if jitter.IS_ON:
    jitter.delay_commits()


def pytest_asyncio_loop_factories(config, item):
    """`serve` runs on uvloop, and the library and the terminal on Python's own loop."""
    if item.path.parent.name in ("audit", "client", "library", "models", "run"):
        return {"asyncio": AsyncioLoop}
    return {"uvloop": UvLoop}


def pytest_collection_modifyitems(items):
    """The long tests go first, so that no worker is left alone with one at the end."""
    items.sort(key=lambda item: item.get_closest_marker("timeout") is None)


def pytest_collection_finish(session):
    """Import now what would stall a test's loop for seconds. Then spare all of it the collector, as `serve` does."""
    if any("stage" in item.fixturenames for item in session.items):
        importlib.import_module("anthropic")
    if "PYTEST_XDIST_WORKER" in os.environ:  # a short run seldom needs it
        importlib.import_module("openai.resources.chat")
    collect_less_often()
    gc.freeze()


def pytest_runtest_logstart():
    """The last test's host is collected while it is small, and what outlived it is never walked again."""
    gc.collect()
    gc.freeze()


@pytest.fixture(scope="session")
def fork_server():
    isolate(environment := dict(os.environ))
    with closing(ForkServer(environment)) as server:
        yield server


@pytest.fixture(autouse=True)
def forking(request, monkeypatch, fork_server):
    """Commands skip their imports. Only Linux is safe to fork in after them."""
    if sys.platform == "linux" and not request.node.get_closest_marker("new_interpreter"):
        monkeypatch.setattr(process, "fork_server", fork_server)


@pytest.fixture(autouse=True)
def new_databases_are_copied(request, monkeypatch):
    """The storage's own tests run the migrations, and so does a new interpreter."""
    if request.path.parent.name != "storage" or "stage" in request.fixturenames:
        monkeypatch.setattr(sqlite, "upgrade", empty_database.copy_or_upgrade)


@pytest.fixture(autouse=True)
def clean_environment(monkeypatch, tmp_path):
    """No test may see a real key, endpoint, `.env`, database or agent."""
    monkeypatch.chdir(tmp_path)
    with patch.dict(os.environ):
        isolate(os.environ)
        os.environ["HUSTINGS_DATABASE_URL"] = f"sqlite:///{tmp_path / 'hustings.db'}"
        yield


@pytest.fixture
def clock():
    return ManualClock()


@pytest.fixture
async def provider():
    async with Provider().running() as provider:
        yield provider


@pytest.fixture
async def pages():
    async with Web().running() as pages:
        yield pages


@pytest.fixture
async def discord(monkeypatch):
    monkeypatch.setattr(discord_client, "GUILDS_READY_SECONDS", 0.02)  # the stand-in sends its guild with READY
    async with DiscordStandIn().running() as discord:
        yield discord
    assert discord.violations == []


@pytest.fixture
async def telegram(clock):
    async with TelegramStandIn(clock).running() as telegram:
        yield telegram
    assert telegram.violations == []


@pytest.fixture
def unpaced(monkeypatch):
    """The supplied clock stands still, so a paced call would wait for ever."""
    monkeypatch.setattr(rate_limit, "SECOND", 0)


@pytest.fixture
def starts_the_stage():
    """A fixture asks for this if it starts the stage with settings of its own, so that it isn't started twice."""


@pytest.fixture
async def stage(request, clock, provider, tmp_path, caplog, unpaced):
    """A host in this process. Any error that it logs fails the test, unless the test clears the log."""
    async with aclosing(Stage(clock, provider, tmp_path / "hustings.db")) as stage:
        stage.serves_at_once = "end_to_end" in request.path.parts
        if "starts_the_stage" not in request.fixturenames:
            await stage.start()
        yield stage
    assert [record.getMessage() for record in caplog.get_records("call") if record.levelno >= logging.ERROR] == []


@pytest.fixture(scope="session")
def tiny_model():
    return tiny_model_file()


@pytest.fixture
def few_words(monkeypatch):
    """A real model takes its time over each token."""
    monkeypatch.setattr(small_model_prompts, "PARAGRAPH_TOKENS", 24)
    monkeypatch.setattr(meeting_prompts, "SENTENCE_TOKENS", 20)
    monkeypatch.setattr(meeting_prompts, "SMALL_LONG_TOKENS", 100)
