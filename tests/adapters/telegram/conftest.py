"""A host whose real python-telegram-bot client is polling the stand-in."""

import pytest

from hustings.adapters.chat.outbound.publishers import Publishers


@pytest.fixture
async def team(telegram, stage, starts_the_stage):
    stage.telegram = telegram
    await stage.restart(HUSTINGS_ALLOWED_CHATS="*")
    return telegram


@pytest.fixture
async def unclaimed(telegram, stage, starts_the_stage):
    stage.telegram = telegram
    await stage.restart()
    return telegram


@pytest.fixture
def ports(monkeypatch):
    """Each port that the host makes. Ask for it before `team`."""
    made, make = [], Publishers.__init__
    monkeypatch.setattr(Publishers, "__init__", lambda self, host, port: made.append(port) or make(self, host, port))
    return made
