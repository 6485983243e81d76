"""The contract suite: each test that takes `room` runs on every chat platform."""

import pytest

from tests.support.rooms import DiscordRoom, TelegramRoom
from tests.support.web_room import WebRoom

# The supplied clock leaps while a group's allowance is spent, and no test is about running out of time by it.
LONG_TURNS = {f"HUSTINGS_{name}_SECONDS": "3000" for name in ("TURN", "HUMAN_TURN", "VOTE")}


@pytest.fixture(params=["discord", "telegram", "web"])
async def room(request, discord, telegram, stage, starts_the_stage):
    if request.param == "web":
        if mark := request.node.get_closest_marker("not_in_the_web_room"):
            pytest.skip(f"The web room {mark.args[0]}.")
        await stage.restart(**LONG_TURNS)
        async with WebRoom.opened(stage) as room:
            yield room
    else:
        chat, make = (discord, DiscordRoom) if request.param == "discord" else (telegram, TelegramRoom)
        setattr(stage, request.param, chat)
        await stage.restart(HUSTINGS_ALLOWED_CHATS="*", **LONG_TURNS)
        yield make(chat)
