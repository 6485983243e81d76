"""`hustings play`, as a process."""

import asyncio
import re
import signal

from tests.support.acp_agent import HANG, ScriptedAgent
from tests.support.clock import until
from tests.support.process import HUSTINGS, run, started
from tests.support.provider import KEY
from tests.support.rooms import DiscordRoom
from tests.support.socket_bot import socket_bot
from tests.support.stage import QUESTION, TOPIC, provider_settings


async def in_a_chat(stage, discord):
    stage.discord = discord
    await stage.restart(HUSTINGS_ALLOWED_CHATS="*")
    return DiscordRoom(discord)


async def test_a_websocket_bot_debates_it_and_the_chat_shows_the_debate(discord, stage, provider):
    room, url = await in_a_chat(stage, discord), stage.http.local_url
    await room.start("debate", TOPIC, by=room.admin, rounds=1, pro="bot", con="any-bot")
    invite = (await discord.command("invite", room.admin)).text
    assert f"{url}/skill.md" in invite
    command = re.search(r"hustings (play \S+ --invite \S+)", invite)[1].split()
    async with socket_bot(url) as rival:
        playing = run(HUSTINGS, *command, "-m", "openai:m", "--base-url", provider.url, OPENAI_API_KEY=KEY)
        played, ended = await asyncio.gather(playing, rival.play())

    assert "Speech 1 by pro." in room.text(await room.card("Pro · m"))
    assert "Round 1 by the socket." in room.text(await room.card("Con · socket"))
    assert "Pro (m) wins" in room.text(await room.card_in_chat("Verdict"))
    assert (played.code, ended["debate_result"]["winner"]) == (0, "supporting")
    assert re.search(r"(?s)You are Pro.*Speech 1 by pro.*by the socket.*You win, as Pro.*turned on cost", played.out)
    assert played.err.endswith("1 model call, 3,300 tokens, cost unknown\n")


async def test_an_agent_advises_in_a_brainstorm(discord, stage):
    agent = ScriptedAgent("ada", default="View {n}: measure the slow part first.").configure()
    room = await in_a_chat(stage, discord)
    await room.start("brainstorm", QUESTION, executor="bot", context="Three-engineers")
    invite = re.search(r"invite-\w+", await room.invite())[0]
    played = await run(HUSTINGS, "play", stage.http.local_url, "--invite", invite, "-m", "agent:ada")
    assert (played.code, "You are Executor." in played.out, agent.running) == (0, True, []), played.err
    assert "View 2: measure" in await room.minutes()
    assert re.search(r"(?s)You are the Executor.*<request>.*Three-engineers", agent.prompts[0])


async def test_an_agent_meets_strangers_only_if_allowed_and_ctrl_c_ends_it(published):
    ScriptedAgent("shy").configure()
    refused = await run(HUSTINGS, "play", published.url, "-m", "agent:shy", "--invite", "debate-1")
    assert (refused.code, published.requests) == (2, [])
    assert refused.err.endswith("[agents.shy]\nstrangers = true\n")

    agent = ScriptedAgent("bold", HANG).configure(strangers=True)
    async with started(HUSTINGS, "play", published.url, "-m", "agent:bold") as process:
        await until(lambda: agent.prompts, 90)
        assert ((await process.finish(signal.SIGINT)).code, agent.running) == (130, [])
    again = await run(HUSTINGS, "play", published.url, "-m", "agent:bold")
    assert (again.code, "Back in debate-1 as bold." in again.err, len(published.speeches)) == (0, True, 2)


async def test_a_budget_too_small_for_one_call_takes_no_seat(published, provider):
    environment = provider_settings(provider) | {"HUSTINGS_MATCH_BUDGET_USD": "0.01"}
    refused = await run(HUSTINGS, "play", published.url, **environment)
    assert (refused.code, refused.out, published.requests) == (2, "", [])
    assert "raise `HUSTINGS_MATCH_BUDGET_USD`" in refused.err
