"""Runs `hustings doctor` in a thread, while the stand-ins answer on the test's loop."""

import asyncio
import logging
import re
import socket
from dataclasses import dataclass

import pytest
from typer.testing import CliRunner

from hustings.bot.cli.app import app


@dataclass
class Printed:
    code: int
    out: str

    def said(self, outcome, subject):
        """The lines of one outcome and subject, each with its cure."""
        return "".join(re.findall(rf"^{outcome} +{subject} +(.*\n(?: +Cure: .*\n)?)", self.out, re.MULTILINE))


@pytest.fixture
def doctor(monkeypatch, tmp_path):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr("platformdirs.user_cache_path", lambda name: tmp_path / "cache")
    monkeypatch.setattr(logging.root, "handlers", [])

    async def doctor(*flags, **environment):
        environment = {"HUSTINGS_PORT": "0", "FORCE_COLOR": None} | environment
        result = await asyncio.to_thread(CliRunner().invoke, app, ["doctor", *flags], env=environment)
        assert not isinstance(result.exception, Exception), result.exception
        assert result.stderr == ""
        assert not re.search(r"^(failed|warning) .*\n(?! +Cure: \S)", result.stdout, re.MULTILINE), result.stdout
        assert "itself broke" not in result.stdout
        return Printed(result.exit_code, result.stdout)

    levels = {logger: logger.level for logger in (logging.root, logging.getLogger("hustings"))}
    yield doctor
    for logger, level in levels.items():
        logger.setLevel(level)


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr("hustings.bot.doctor.check.SECONDS", 0.3)


@pytest.fixture
def closed_url():
    """Bound, so that nothing else can take it, but not listening."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"


@pytest.fixture
def silent_port():
    with socket.create_server(("127.0.0.1", 0)) as held:
        yield held.getsockname()[1]
