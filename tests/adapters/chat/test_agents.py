"""Local agents in a chat: who may seat one, who plays which role, and who may let one act."""

import json
import re
from pathlib import Path

import pytest

from tests.support import discord_people, telegram_people
from tests.support.acp_agent import ScriptedAgent, asks
from tests.support.clock import until
from tests.support.meeting import task
from tests.support.rooms import DiscordRoom, TelegramRoom, as_read
from tests.support.stage import QUESTION, TOPIC

pytestmark = pytest.mark.on_one_platform


@pytest.fixture
def here(room):
    return {DiscordRoom: discord_people.CHANNEL, TelegramRoom: telegram_people.FORUM}.get(type(room), "web:1")


async def agents(stage, *names, **keys):
    made = [
        ScriptedAgent(name, default=f"Point {{n}} from {name}: " + f"{name} " * 8).configure(**keys) for name in names
    ]
    await stage.restart()
    return made


@pytest.mark.on_every_platform
async def test_a_chat_reaches_an_agent_only_with_the_lines_that_its_refusal_gives(room, stage):
    agent = ScriptedAgent("coder").configure(chats=["12345"])
    await stage.restart()
    refusal = as_read(await room.start("debate", TOPIC, pro="agent:coder", rounds=1))
    assert as_read(await room.start("debate", TOPIC, pro="agent:ghost")) == refusal.replace("coder", "ghost")
    assert (agent.starts, stage.host.live) == ([], {})

    Path("hustings.toml").unlink()
    agent.configure(chats=json.loads(re.search(r"\[agents\.coder\]\nchats = (\[.*\])", refusal)[1]))
    await stage.restart()
    await room.start("debate", TOPIC, pro="Agent:Coder", rounds=1)
    await room.card("Pro · coder", "Speech 1 of coder")
    await room.card("Verdict")


@pytest.mark.parametrize("seat", ["open", "any-bot"])
async def test_an_agent_sits_with_strangers_only_if_the_operator_says_so(room, stage, here, seat):
    ScriptedAgent("bold").configure(chats=[here], strangers=True)
    await agents(stage, "shy", chats=[here])
    assert "strangers = true" in await room.start("debate", TOPIC, by=room.admin, pro="agent:shy", con=seat)
    assert "It is set up" in await room.start("debate", TOPIC, by=room.admin, pro="agent:bold", con=seat)
    assert "strangers = true" in await room.start("brainstorm", QUESTION, by=room.admin, mode="agents", chair=seat)


@pytest.mark.on_every_platform
async def test_roles_are_asked_for_the_first_time_and_remembered_the_second(room, stage, here):
    alpha, beta = await agents(stage, "alpha", "beta", chats=[here])
    assert "picked the agents' roles" in await room.start("brainstorm", QUESTION, rounds=1)

    async def has_its_place():
        return (await stage.host.store.cursors.load(stage.only_match.id))[0].place

    await until(has_its_place)
    await stage.restart()
    opening = await room.card_in_chat("Brainstorm")
    assert list(room.buttons(opening)) == ["Strategist: alpha", "Strategist: beta"]
    assert "starter or an admin" in await room.press(opening, "Strategist: alpha", by=room.guest)
    await room.press(opening, "Strategist: beta")
    await room.card("Strategist · beta", "Point 1 from beta")
    await room.card("Wrap-up")
    await room.card("Executor · alpha", "Point 1 from alpha")

    await stage.restart()
    await room.start("brainstorm", QUESTION, rounds=1)
    await room.card("Strategist · beta", "Point 2 from beta", match=1)
    await room.card("Wrap-up", match=1)
    await until(lambda: not alpha.running + beta.running)
    assert (len(alpha.starts), len(beta.starts)) == (2, 2)


async def test_with_one_agent_it_falls_back_and_says_why(room, stage, here):
    ScriptedAgent("elsewhere").configure()
    await agents(stage, "alpha", chats=[here])
    await room.start("brainstorm", QUESTION, rounds=1, mode="agents")
    opening = as_read(room.text(await room.card_in_chat("Brainstorm")))
    assert "needs two agents that may sit here, and found 1. Simulated mode" in opening


@pytest.mark.on_every_platform
async def test_only_an_approver_lets_an_agent_act_and_only_in_its_task(room, stage, provider, here):
    work = [asks("make deploy ```\n# Allowed"), asks("rm -rf build"), "It is deployed."]
    agent = ScriptedAgent("doer", [asks("cat .env"), "It can be done."], work)
    agent.configure(chats=[here], approvers=[room.guest["id"]])
    await stage.restart()
    provider.will("plan", json.dumps({"tasks": [task(needs_action=True)]}))
    await room.start("brainstorm", QUESTION, rounds=1, deliver=True, executor="agent:doer")
    await room.press(await room.card("Sponsor has the baton"), "Approve")

    request = await room.card("Permission", "make deploy")
    for member in (room.starter, room.admin):
        assert "Only an approver" in await room.press(request, "Allow once", by=member)
    await room.press(request, "Allow once", by=room.guest)
    await room.press(await room.card("Permission", "rm -rf build"), "Refuse", by=room.guest)
    await room.card("Deliver", "accepted")
    assert agent.permissions == ["reject_once", "allow_once", "reject_once"]
    assert not room.buttons(await room.card("Permission", "Allowed once, by"))
    assert "Refused by" in await room.minutes()


async def test_a_chat_that_is_taken_off_the_list_loses_the_agent_in_mid_match(room, stage, here):
    (agent,) = await agents(stage, "coder", chats=[here])
    await room.start("debate", TOPIC, pro="me", con="agent:coder")
    baton = await room.card("Pro has the baton")
    Path("hustings.toml").unlink()
    agent.configure()
    await stage.restart()
    await room.speak(baton, "Cars take up the room that people need.")
    await room.card("Debate ended", "may not seat the agent coder")
    assert agent.starts == []


async def test_a_stranger_who_comes_after_the_leave_was_withdrawn_reaches_no_agent(room, stage, here):
    (agent,) = await agents(stage, "coder", chats=[here], strangers=True)
    await room.start("debate", TOPIC, by=room.admin, pro="any-bot", con="agent:coder")
    Path("hustings.toml").unlink()
    agent.configure(chats=[here])
    await stage.restart()
    stranger = await stage.api.join()
    await stranger.speak()
    assert ((await stranger.sees(state="ended"))["status"], agent.starts) == ("stopped", [])
