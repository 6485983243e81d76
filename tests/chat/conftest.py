"""The contract suite: each test that takes `room` runs on every chat platform."""

import pytest

from tests.support.rooms import DiscordRoom, TelegramRoom


@pytest.fixture(params=["discord", "telegram"])
async def room(request, discord, telegram, stage):
    chat, make = (discord, DiscordRoom) if request.param == "discord" else (telegram, TelegramRoom)
    setattr(stage, request.param, chat)
    # The supplied clock leaps while a group's allowance is spent, and no test is about running out of time by it.
    await stage.restart(HUSTINGS_ALLOWED_CHATS="*", HUSTINGS_TURN_SECONDS="3000", HUSTINGS_HUMAN_TURN_SECONDS="3000")
    return make(chat)
