"""The MCP tools, through the official client, at `/mcp` and on standard input and output."""

import asyncio
import json
import os
from contextlib import asynccontextmanager
from pathlib import Path

import aiohttp
import httpx2
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import streamable_http_client

from hustings.adapters.http.mcp import server, tools
from tests.support.clock import until
from tests.support.meeting import WRAP_UP
from tests.support.process import HUSTINGS, run
from tests.support.provider import Say
from tests.support.rest import SPEECH, Api
from tests.support.stage import QUESTION, TOPIC, provider_settings

TOKEN = "a-token-that-is-long-enough-0123456789"
SEAT = ("debate_id", "bot_identifier", "debate_key")
TOOLS = ["start_debate", "start_brainstorm", "get_result", "join_debate", "wait_for_turn", "speak"]


class Agent:
    def __init__(self, client):
        self.client, self.progress = client, []

    async def _note(self, progress, _total, message):
        self.progress.append((progress, message))

    async def _call(self, tool, arguments, *, is_error):
        result = await self.client.call_tool(tool, arguments, 20, self._note)
        assert result.is_error is is_error, result.content
        assert json.loads(result.content[0].text) == result.structured_content
        return result.structured_content

    async def call(self, tool, **arguments):
        return await self._call(tool, arguments, is_error=False)

    async def refusal(self, tool, **arguments):
        return await self._call(tool, arguments, is_error=True)

    async def join(self, debate_id):
        joined = await self.call("join_debate", bot_name="coder", debate_id=debate_id)
        return {name: joined[name] for name in SEAT}

    async def play(self, seat):
        while (poll := await self.call("wait_for_turn", **seat))["state"] != "ended":
            if poll["your_turn"]:
                await self.call("speak", **seat, content=f"Turn {poll['turn']}. {SPEECH}", turn=poll["turn"])
        return poll


@asynccontextmanager
async def over_http(stage, mode="auto", **headers):
    async with (
        httpx2.AsyncClient(headers=headers, timeout=20) as http,
        Client(streamable_http_client(f"{stage.http.local_url}/mcp", http_client=http), mode=mode) as client,
    ):
        yield Agent(client)


async def play_a_rest_bot(agent):
    assert [tool.name for tool in (await agent.client.list_tools()).tools] == TOOLS
    started = await agent.call("start_debate", topic=TOPIC, pro="bot", con="bot", total_rounds=2)
    seat = await agent.join(started["invites"]["pro"])
    assert (await agent.call("wait_for_turn", **seat, wait=0))["state"] == "waiting"
    async with aiohttp.ClientSession(started["host_url"]) as session, asyncio.TaskGroup() as tasks:
        tasks.create_task((await Api(session).join(started["invites"]["con"])).play())
        poll = await agent.play(seat)
        async with session.get(f"/watch/{seat['debate_id']}") as page:
            assert (str(page.url), page.status) == (started["watch_url"], 200)
    assert poll["debate_result"]["winner"] == seat["bot_identifier"]
    result = await agent.call("get_result", debate_id=seat["debate_id"], transcript=True)
    assert (result["status"], result["winner"], len(result["scorecards"])) == ("completed", "supporting", 2)
    assert [entry["side"] for entry in result["debate_log"]] == ["supporting", "opposing"] * 2


async def get_a_decision(agent, provider):
    started = await agent.call("start_brainstorm", topic=QUESTION, context="We are four people.", total_rounds=1)
    result = await agent.call("get_result", debate_id=started["debate_id"])
    assert (result["state"], result["status"]) == ("ended", "completed")
    assert WRAP_UP["direction"] in result["result"]
    assert "We are four people." in provider.requests[-1].text


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_a_debate_and_a_brainstorm_over_http(stage, provider, mode):
    async with over_http(stage, mode) as agent:
        await play_a_rest_bot(agent)
        await get_a_decision(agent, provider)


async def test_a_debate_and_a_brainstorm_over_stdio_with_none_of_the_open_projects_settings(provider, tmp_path):
    Path(".env").write_text("HUSTINGS_MATCH_BUDGET_USD=0.0000001\n")
    environment = {**os.environ, **provider_settings(provider), "XDG_CONFIG_HOME": str(tmp_path / "config")}
    command = StdioServerParameters(command=HUSTINGS, args=["mcp"], env=environment)
    with (tmp_path / "errors").open("w") as errors:
        async with Client(stdio_client(command, errors)) as client:
            await play_a_rest_bot(agent := Agent(client))
            await get_a_decision(agent, provider)
            refused = await agent.refusal("start_debate", topic=TOPIC, pro="agent:claude")
    assert refused["error_code"] == "FORBIDDEN"
    assert "Traceback" not in (tmp_path / "errors").read_text()
    assert not (tmp_path / "hustings.db").exists()


async def test_the_command_ends_with_its_input_and_keeps_its_output_for_the_protocol(tmp_path):
    finished = await run(HUSTINGS, "mcp", "--folder", str(tmp_path), "--db", "kept.db")
    assert (finished.code, finished.out) == (0, "")
    assert "Bots can join at http://127.0.0.1:" in finished.err
    assert (tmp_path / "kept.db").exists()


@pytest.mark.parametrize("settings", [{}, {"HUSTINGS_API_TOKEN": TOKEN}])
async def test_a_foreign_origin_starts_nothing(stage, settings):
    await stage.restart(**settings)
    call = {"name": "start_debate", "arguments": {"topic": TOPIC, "pro": "bot"}}
    body = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}
    for origin, status, matches in (("https://other.example", 403, 0), (stage.http.local_url, 200, 1)):
        headers = {"Origin": origin, "Authorization": f"Bearer {TOKEN}", "Accept": "application/json,text/event-stream"}
        async with stage.api.session.post("/mcp", json=body, headers=headers) as response:
            await response.read()
        assert (response.status, len(stage.host.live)) == (status, matches)


async def test_starting_needs_what_create_needs_and_joining_does_not(stage):
    async with over_http(stage, **{"X-Forwarded-For": "203.0.113.9"}) as agent:
        assert (await agent.refusal("start_debate", topic=TOPIC))["error_code"] == "FORBIDDEN"
    await stage.restart(HUSTINGS_API_TOKEN=TOKEN)
    for headers, code in (({}, "MISSING_AUTH"), ({"Authorization": "Bearer wrong"}, "INVALID_CREDENTIALS")):
        async with over_http(stage, **headers) as agent:
            for tool in ("start_debate", "start_brainstorm"):
                assert (await agent.refusal(tool, topic=TOPIC))["error_code"] == code
    assert not stage.host.live
    async with over_http(stage, Authorization=f"Bearer {TOKEN}") as agent:
        started = await agent.call("start_debate", topic=TOPIC, pro="bot", con="bot")
    async with over_http(stage) as agent:
        assert (await agent.join(started["invites"]["pro"]))["debate_id"] == started["debate_id"]


async def test_a_join_counts_against_the_rate_limit_as_it_does_by_rest(stage):
    await stage.restart(HUSTINGS_API_TOKEN=TOKEN, HUSTINGS_REQUESTS_PER_MINUTE="50")
    async with over_http(stage) as agent:
        codes = [(await agent.refusal("join_debate", bot_name="coder"))["error_code"] for _ in range(3)]
    assert codes == ["no_available_debate", "no_available_debate", "RATE_LIMITED"]


async def test_no_caller_names_a_file_an_agent_or_a_person_or_passes_the_budget(stage):
    own_format = Path(__file__).parents[2] / "support/formats/pairs.toml"
    await stage.restart(HUSTINGS_MATCH_BUDGET_USD="0.0001")
    async with over_http(stage) as agent:
        for tool, arguments, code in (
            ("start_debate", {"format": str(own_format)}, "INVALID_MESSAGE_FORMAT"),
            ("start_debate", {"pro": "agent:claude"}, "FORBIDDEN"),
            ("start_debate", {"pro": "me"}, "INVALID_MESSAGE_FORMAT"),
            ("start_debate", {}, "OVER_BUDGET"),
            ("start_brainstorm", {"executor": "agent:claude"}, "FORBIDDEN"),
            ("start_brainstorm", {"advisers": "legal:agent:claude"}, "FORBIDDEN"),
            ("start_brainstorm", {"chair": "me"}, "INVALID_MESSAGE_FORMAT"),
            ("start_brainstorm", {"material": [str(own_format)]}, "INVALID_MESSAGE_FORMAT"),
            ("start_brainstorm", {}, "OVER_BUDGET"),
        ):
            assert (await agent.refusal(tool, topic=TOPIC, **arguments))["error_code"] == code, arguments
    assert not stage.host.live


async def test_playing_needs_the_seats_key_and_a_refused_speech_can_be_mended(stage):
    async with over_http(stage) as agent:
        started = await agent.call("start_debate", topic=TOPIC, pro="bot", con="bot")
        pro, con = [await agent.join(invite) for invite in started["invites"].values()]
        stolen = pro | {"debate_key": con["debate_key"]}
        assert (await agent.refusal("wait_for_turn", **stolen))["error_code"] == "INVALID_CREDENTIALS"
        assert (await agent.refusal("speak", **stolen, content=SPEECH))["error_code"] == "INVALID_CREDENTIALS"
        assert (await agent.refusal("speak", **con, content=SPEECH))["error_code"] == "NOT_YOUR_TURN"
        assert (await agent.refusal("speak", **pro, content="Too short."))["error_code"] == "CONTENT_TOO_SHORT"
        for _ in range(2):
            await agent.call("speak", **pro, content=SPEECH, turn=1)
        assert len(stage.only_match.state.speeches) == 1
        await agent.call("speak", **con, content=SPEECH)
        assert (await agent.refusal("speak", **stolen, resign=True))["error_code"] == "INVALID_CREDENTIALS"
        assert (await agent.call("speak", **pro, resign=True))["status"] == "resigned"
        assert (await agent.call("get_result", debate_id=pro["debate_id"]))["winner"] == "opposing"


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_a_wait_is_bounded_and_reports_progress(stage, provider, monkeypatch, mode):
    monkeypatch.setattr(tools, "MAX_WAIT_SECONDS", 0.2)
    provider.script["pro"].append(Say(asyncio.Event(), SPEECH))
    async with over_http(stage, mode) as agent:
        started = await agent.call("start_debate", topic=TOPIC, con="bot", total_rounds=2)
        seat = await agent.join(started["invites"]["con"])
        for tool, arguments in (("wait_for_turn", seat), ("get_result", {"debate_id": seat["debate_id"]})):
            agent.progress.clear()
            assert (await agent.call(tool, **arguments, wait=3600))["state"] == "active"
            await until(lambda: (1, "Round 1 of 2. Speeches so far: 0.") in agent.progress)


async def test_progress_goes_on_while_nothing_changes(stage, monkeypatch):
    monkeypatch.setattr(server, "PROGRESS_SECONDS", 0.01)
    async with over_http(stage) as agent, asyncio.TaskGroup() as tasks:
        started = await agent.call("start_debate", topic=TOPIC, con="bot")
        agent.progress.clear()
        waiting = tasks.create_task(agent.call("get_result", debate_id=started["debate_id"]))
        await until(lambda: (3, "Waiting for the seats to be taken.") in agent.progress)
        await stage.only_match.stop()
        assert (await waiting)["status"] == "stopped"


async def test_a_start_that_hangs_is_given_up_in_time(stage, monkeypatch):
    monkeypatch.setattr(server, "LONGEST_CALL_SECONDS", 0.05)
    monkeypatch.setattr(tools, "book", lambda *_: asyncio.Event().wait())
    async with over_http(stage) as agent:
        assert (await agent.refusal("start_debate", topic=TOPIC))["error_code"] == "UNAVAILABLE"


async def test_an_agent_plays_both_legs_in_the_arena(stage):
    await stage.restart(HUSTINGS_ARENA="true", HUSTINGS_JUDGE="haiku")
    identity, legs, endings = {"bot_name": "coder", "debate_id": "arena"}, [], []
    async with over_http(stage) as agent:
        for _ in range(2):
            joined = await agent.call("join_debate", **identity)
            identity["bot_uuid"] = joined["bot_uuid"]
            rival = await stage.api.join("arena", "rival", "a-uuid-that-is-long-enough")
            legs.append(await stage.host.find(joined["debate_id"]))
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(rival.play())
                endings.append((await agent.play({name: joined[name] for name in SEAT}))["next"])
    assert ["arena" in each for each in endings] == [True, False]
    assert legs[1].state.terms.first_leg is not None


async def test_an_agent_is_not_called_back_for_a_second_leg_that_will_not_be_played(stage):
    await stage.restart(HUSTINGS_ARENA="true", HUSTINGS_JUDGE="haiku")
    async with over_http(stage) as agent:
        seat = await agent.join("arena")
        await stage.api.join("arena", "rival", "a-uuid-that-is-long-enough")
        await agent.call("speak", **seat, resign=True)
        assert (await agent.call("wait_for_turn", **seat))["next"] == "It is over."


async def test_an_agent_that_met_nobody_in_the_arena_is_told_to_join_again(stage):
    await stage.restart(HUSTINGS_ARENA="true", HUSTINGS_JUDGE="haiku")
    async with over_http(stage) as agent:
        seat = await agent.join("arena")
        await stage.only_match.stop()
        assert "join_debate with `arena`" in (await agent.call("wait_for_turn", **seat))["next"]


async def test_a_transcript_has_what_the_checks_found(stage, provider):
    provider.will("pro", f'{SPEECH} It "cut traffic by 12%" [3].')
    async with over_http(stage) as agent:
        started = await agent.call("start_debate", topic=TOPIC, total_rounds=1)
        result = await agent.call("get_result", debate_id=started["debate_id"], transcript=True)
    assert result["debate_log"][0]["citations"] == [
        {"number": 3, "finding": "not_found", "quote": "cut traffic by 12%"}
    ]
