"""Conversations with scripted agents, through the settings as an operator writes them."""

import os
from contextlib import AsyncExitStack, aclosing
from pathlib import Path

import pytest

from hustings.adapters.agents.roster import Roster
from hustings.bot.app.config.settings import load_settings
from hustings.bot.engine.ports import Agent


@pytest.fixture
def roster():
    return lambda **environment: Roster(load_settings({**os.environ, **environment}, Path(".env")).agents)


@pytest.fixture
async def talk(roster, caplog):
    """Gives a function from a prompt to the whole answer. Its `pieces` are those of the latest answer."""
    async with AsyncExitStack() as stack:

        async def talk(agent, **keys):
            agent.configure(**keys)
            conversation = await stack.enter_async_context(aclosing(roster().converse(Agent(agent.name))))
            await conversation.start()

            async def ask(text="Speak.", may=None):
                ask.pieces = []
                ask.finish = await conversation.prompt(text, ask.pieces.append, may)
                return "".join(ask.pieces)

            ask.aclose = conversation.aclose
            return ask

        yield talk
    assert [record.getMessage() for record in caplog.get_records("call")] == []
