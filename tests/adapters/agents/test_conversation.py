"""What an agent says reaches us whole, and nothing that it does costs more than the turn."""

import asyncio
import sys
from pathlib import Path

import pytest

from hustings.bot.engine.ports import AgentFailed, Finish
from tests.support import acp_agent as will
from tests.support.acp_agent import ScriptedAgent
from tests.support.clock import until

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")


async def test_only_the_speech_comes_through_the_noise(talk):
    thought = will.updates("agent_thought_chunk", content={"type": "text", "text": "private"})
    steps = [will.prints(will.BANNER), thought, will.prints('loading {"a": [{ 50%\r'), "正方：", will.updates("novel")]
    steps += [will.prints('{"level":"info"}'), "你好\u2028👋", will.prints("x", 10**6, stream=2), will.prints("...")]
    ask = await talk(ScriptedAgent("a", steps, "Again.", on_start=[will.prints(will.BANNER + "Ready> "), "Welcome!"]))
    await ask()
    assert (ask.pieces, ask.finish) == (["正方：", "你好\u2028👋"], Finish.DONE)
    assert await ask() == "Again."


async def test_text_after_a_tool_call_is_a_new_paragraph(talk):
    ask = await talk(ScriptedAgent("a", ["Let me look.", will.updates("tool_call", toolCallId="1"), "Found", " it."]))
    assert await ask() == "Let me look.\n\nFound it."


@pytest.mark.parametrize(("reason", "finish"), [("max_tokens", Finish.CUT_OFF), ("refusal", Finish.REFUSED)])
async def test_stop_reasons(talk, reason, finish):
    ask = await talk(ScriptedAgent("a", ["Well", will.stops(reason)]))
    assert (await ask(), ask.finish) == ("Well", finish)


@pytest.mark.parametrize(
    ("steps", "named"),
    [
        ([will.prints("\x1b[31mNo such model\n", stream=2), will.DIE], "exit code 3. It last wrote: No such model$"),
        ([will.FLOOD_STDERR], "flooded its error stream"),
        ([will.FLOOD_STDOUT], "flooded its output"),
        (["x" * 150_000, "x" * 150_000, will.HANG], "ran past 200,000"),
        ([will.errs("Authentication required", -32000)], "Log in to it.*Authentication required"),
        (["Half", will.stops("cancelled")], "cancelled its own turn"),
    ],
    ids=range(6),
)
async def test_a_failure_is_named_and_leaves_no_process(talk, steps, named):
    agent = ScriptedAgent("a", [will.SPAWN, *steps])
    ask = await talk(agent)
    with pytest.raises(AgentFailed, match=named):
        await ask()
    assert (len(agent.logged("child")), agent.running) == (1, [])
    with pytest.raises(AgentFailed):
        await ask()


@on_linux
async def test_cancelling_a_hung_agent_ends_even_a_child_that_left_its_group(talk):
    agent = ScriptedAgent("a", [will.SPAWN, will.SPAWN_DETACHED, will.HANG])
    ask = await talk(agent)
    asking = asyncio.create_task(ask())
    await until(lambda: len(agent.running) == 3)
    asking.cancel()
    with pytest.raises(asyncio.CancelledError):
        await asking
    assert agent.running == []
    assert not Path(agent.starts[0]["cwd"]).exists()


async def test_one_that_never_starts(talk, monkeypatch):
    monkeypatch.setattr("hustings.adapters.agents.conversation.START_SECONDS", 0.5)
    agent = ScriptedAgent("a", on_start=[will.HANG])
    with pytest.raises(AgentFailed, match="didn't start"):
        await talk(agent)
    assert agent.running == []


@pytest.mark.parametrize(
    ("keys", "named"), [({"command": "no-such-agent acp"}, "Install it"), ({"cwd": "gone"}, "is not a folder")]
)
async def test_one_that_cannot_start(talk, keys, named):
    with pytest.raises(AgentFailed, match=named):
        await talk(ScriptedAgent("a"), **keys)


@pytest.mark.parametrize(
    ("name", "steps"),
    [
        ("hermes-agent", ["HTTP 401: Incorrect API key"]),
        ("hermes-agent", ["Billing or credits exhausted: top up.\n\nSee your provider."]),
        ("hermes-agent", ["(empty)", will.USAGE]),
        ("other", ["HTTP 401: Incorrect API key"]),
        ("other", ["API call failed after 3 retries: Connection error."]),
    ],
)
async def test_an_error_given_as_text_is_no_speech(talk, name, steps):
    ask = await talk(ScriptedAgent("a", steps, calls_itself=name))
    with pytest.raises(AgentFailed, match=f"gave an error: .?{steps[0][1:5]}"):
        await ask()
    assert ask.pieces == []


@pytest.mark.parametrize(
    ("name", "steps"),
    [
        ("hermes-agent", ["HTTP 401: the status that my opponent's plan deserves.", will.USAGE]),
        ("hermes-agent", ["Streamed, ", "with no usage."]),
        ("other", ["Error: that is my word for this motion. An HTTP 401: unauthorised."]),
        ("other", ["HTTP 401 is the wrong status for an expired token."]),
        ("other", ["HTTP 401: a status.\n\nAnd here is my case against it."]),
        ("other", ["HTTP 401:", " a status that I shall defend."]),
    ],
)
async def test_a_speech_about_errors_is_a_speech(talk, name, steps):
    ask = await talk(ScriptedAgent("a", steps, calls_itself=name))
    assert await ask() == "".join(step for step in steps if isinstance(step, str))


async def test_permission_is_refused_unless_agreed_and_then_given_once(talk):
    wish, asked = will.asks(["touch", "a b"], "Tidy up"), []
    unaskable = [will.asks("ls", kinds=["allow_always"]), will.asks("ls " + "a" * 2000)]
    agent = ScriptedAgent("a", [wish], [wish, wish, *unaskable])

    async def may(what):
        asked.append(what)
        return len(asked) == 1

    ask = await talk(agent)
    await ask()
    await ask(may=may)
    assert agent.permissions == ["reject_once", "allow_once", "reject_once", "cancelled", "reject_once"]
    assert asked == ["Tidy up\n$ touch 'a b'"] * 2


async def test_a_request_that_gives_only_an_id_is_described_from_the_tool_call(talk):
    call = will.updates("tool_call", toolCallId="7", title="Edit", locations=[{"path": "/notes.md"}])
    asked = asyncio.Queue()
    ask = await talk(ScriptedAgent("a", [call, {"ask": {"toolCallId": "7"}, "kinds": ["allow_once"]}]))
    await ask(may=asked.put)
    assert asked.get_nowait() == "Edit\n/notes.md"


async def test_no_files_or_terminal_are_offered(talk):
    steps = [will.calls("fs/read_text_file", path="hustings.toml"), will.calls("terminal/create", command="true")]
    agent = ScriptedAgent("a", steps)
    await (await talk(agent))()
    assert "True" not in str(agent.logged("greeting"))
    assert [reply["error"]["code"] for reply in agent.logged("reply")] == [-32601, -32601]


async def test_it_gets_an_empty_folder_and_no_secret_but_those_named(talk, monkeypatch):
    for name in ("DISCORD_TOKEN", "ANTHROPIC_API_KEY", "HUSTINGS_API_TOKEN", "AWS_SECRET_ACCESS_KEY"):
        monkeypatch.setenv(name, "s3cret")
    Path(".env").write_text("TELEGRAM_TOKEN=1:s3cret\nITS_KEY=its-own\n")
    agent = ScriptedAgent("a", [will.prints("Bad key its-own\n", stream=2), will.DIE])
    ask = await talk(agent, env=["ITS_KEY"])
    [start] = agent.starts
    assert "s3cret" not in str(start)
    assert (start["environment"]["ITS_KEY"], start["files"]) == ("its-own", [])
    with pytest.raises(AgentFailed, match=r"Bad key \[secret\]"):
        await ask()
