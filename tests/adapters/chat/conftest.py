"""The contract suite: each test that takes `room` runs on every chat platform, unless a marker says otherwise."""

import pytest

from tests.support.rooms import DiscordRoom, TelegramRoom
from tests.support.web_room import WebRoom

# The supplied clock leaps while a group's allowance is spent, and no test is about running out of time by it.
LONG_TURNS = {f"HUSTINGS_{name}_SECONDS": "3000" for name in ("TURN", "HUMAN_TURN", "VOTE")}


def pytest_generate_tests(metafunc):
    test = metafunc.definition
    if "room" not in metafunc.fixturenames or any(mark.args[0] == "room" for mark in test.iter_markers("parametrize")):
        return
    platforms = ["discord", "telegram", *([] if test.get_closest_marker("not_in_the_web_room") else ["web"])]
    if test.get_closest_marker("on_one_platform") and not test.get_closest_marker("on_every_platform"):
        platforms = ["discord"]  # the quickest
    metafunc.parametrize("room", platforms, indirect=True)


@pytest.fixture
def stand_in(request):
    """Of the room's platform. The web room needs none."""
    platform = request.node.callspec.params["room"]
    return None if platform == "web" else request.getfixturevalue(platform)


@pytest.fixture
async def room(request, stand_in, stage, starts_the_stage):
    if request.param == "web":
        await stage.restart(**LONG_TURNS)
        async with WebRoom.opened(stage) as room:
            yield room
    else:
        setattr(stage, request.param, stand_in)
        await stage.restart(HUSTINGS_ALLOWED_CHATS="*", **LONG_TURNS)
        yield {"discord": DiscordRoom, "telegram": TelegramRoom}[request.param](stand_in)
