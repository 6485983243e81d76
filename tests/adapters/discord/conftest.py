"""A host whose real discord.py client is connected to the stand-in."""

import pytest

from tests.support.discord_people import GUILD


@pytest.fixture
async def unclaimed(discord, stage, starts_the_stage):
    stage.discord = discord
    await stage.restart()
    return discord


@pytest.fixture
async def club(discord, stage, starts_the_stage):
    stage.discord = discord
    await stage.restart(HUSTINGS_ALLOWED_CHATS=GUILD)
    return discord
