"""OpenClaw's agents and Hermes are found with no set-up. Shell scripts stand in for both programs."""

import json
import shlex
import shutil
from contextlib import aclosing
from pathlib import Path

import pytest

from tests.support.acp_agent import BANNER, ScriptedAgent

NOISE = BANNER + '[lcm] tools: [] {"id": "log"} [{"plugin": 1}]\n'
JSON5 = """// mine
{ gateway: { url: "ws://a/*b" }, /* two */ agents: { list: [{ id: 'Main', default: true }, { "id": "ops", },], }, }"""


@pytest.fixture
def install(monkeypatch, tmp_path):
    """On a PATH that holds nothing else. The program prints `listing` and runs `then`, or else is a scripted agent."""
    cat, env, sleep = map(shutil.which, ("cat", "env", "sleep"))
    (folder := tmp_path / "bin").mkdir()
    monkeypatch.setenv("PATH", str(folder))
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("HUSTINGS_DISCOVER_AGENTS")

    def install(name, listing="", hangs=False):
        agent, printed = ScriptedAgent(name), tmp_path / f"{name}.txt"
        printed.write_text(listing)
        lists = f"{env} >> {tmp_path}/listed; {cat} {printed}; {f'{sleep} 60' if hangs else ':'}"
        script = f'if [ "$*" = "agents list --json" ]; then {lists}; else exec {shlex.join(agent.command)} "$@"; fi'
        (folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (folder / name).chmod(0o755)
        return agent

    return install


def listing(*ids):
    return json.dumps([{"id": name, "bindings": []} for name in ids], indent=2) + "\n"


def configure(folder, text=JSON5):
    Path(folder).mkdir(parents=True)
    Path(folder, "openclaw.json").write_text(text)


async def test_nothing_is_installed(install, roster):
    configure(".openclaw")
    assert await roster().found() == {}


@pytest.mark.parametrize("noise", ["", NOISE, "loading..."], ids=["clean", "noisy", "glued"])
@pytest.mark.parametrize("ids", [[], ["main"], ["main", "ops"]], ids=len)
async def test_openclaw_lists_its_agents(install, roster, ids, noise):
    install("openclaw", noise + listing(*ids) + noise)
    assert list(await roster().found()) == ids


async def test_a_listing_that_never_exits_is_still_read(install, roster, monkeypatch):
    monkeypatch.setattr("hustings.adapters.agents.discovery.LISTING_SECONDS", 1)
    install("openclaw", listing("main", "--not an id"), hangs=True)
    assert list(await roster().found()) == ["main"]


@pytest.mark.parametrize(
    ("state", "home", "passed"),
    [(".openclaw", "", None), ("h/.openclaw", "~/h", "OPENCLAW_HOME"), ("state", "state", "OPENCLAW_STATE_DIR")],
)
async def test_the_config_file_is_the_fallback_and_its_home_is_taken_both_ways(install, roster, state, home, passed):
    install("openclaw", "error: unknown option [--json] []x\n")
    configure(state)
    assert list(await roster(OPENCLAW_HOME=home).found()) == ["main", "ops"]
    seen = Path("listed").read_text()
    assert [name for name in ("OPENCLAW_HOME", "OPENCLAW_STATE_DIR") if f"{name}=/" in seen] == [passed] * bool(passed)


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        ("{agents: {defaults: {}, entries: {Main: {default: true}, 'ops': {}, '$include': 'x',}}}", ["main", "ops"]),
        ("{agents: {list: [{id: 'old'}], entries: {new: {}}}}", ["new"]),
        ("{agents: {list: [{id: 'old'}], entries: {}}}", ["old"]),
        ("{agents: {list: [{id: '\\u006fps', name: 'a\\\nb', 名字: +.5}]}}", ["ops"]),
        ("{agents: {entries: {}}}", ["main"]),
        ("{agents: {entries: {ops: ", []),
        ("[" * 2000, []),
    ],
    ids=range(7),
)
async def test_the_config_file_may_list_its_agents_or_key_them(install, roster, text, ids):
    install("openclaw", "error: the gateway is down\n")
    configure(".openclaw", text)
    assert list(await roster().found()) == ids


async def test_each_conversation_has_a_fresh_key_and_only_what_was_named(install, roster, monkeypatch):
    agent = install("claw", listing("ops"))
    monkeypatch.setenv("TELEGRAM_TOKEN", "1:s3cret")
    Path(".env").write_text("OPENCLAW_BIN=bin/claw\nOPENCLAW_GATEWAY_TOKEN=its-own\n")
    Path("hustings.toml").write_text('[agents.Ops]\nchats = [7]\nenv = ["OPENCLAW_GATEWAY_TOKEN"]\n')
    agents = roster()
    for _ in range(2):
        ops = (await agents.found())["ops"]
        async with aclosing(agents.converse(ops)) as conversation:
            await conversation.start()
    keys = {start["arguments"][2] for start in agent.starts}
    assert (ops.chats, [key[:19] for key in keys]) == (("7",), ["agent:ops:hustings-"] * 2)
    assert agent.starts[0]["environment"]["OPENCLAW_GATEWAY_TOKEN"] == "its-own"
    seen = Path("listed").read_text()
    assert seen.count("OPENCLAW_HIDE_BANNER") == 1  # the listing is remembered
    assert "s3cret" not in seen + str(agent.starts)


async def test_hermes_is_found_beside_an_openclaw_agent_of_that_name(install, roster):
    hermes, _ = install("hermes"), install("openclaw", listing("hermes"))
    agents = roster(HERMES_HOME="/its/home")
    found = await agents.found()
    assert set(found) == {"hermes", "openclaw-hermes"}
    async with aclosing(agents.converse(found["hermes"])) as conversation:
        await conversation.start()
    assert (hermes.starts[0]["arguments"], hermes.starts[0]["environment"]["HERMES_HOME"]) == (["acp"], "/its/home")
    assert await roster(HUSTINGS_DISCOVER_AGENTS="false").found() == {}
