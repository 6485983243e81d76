"""`hustings agents`, `hustings ask` and the doctor's check, as a user runs them."""

import re
import signal
from pathlib import Path

import pytest

from hustings.bot.app.config.settings import load_settings
from hustings.bot.doctor.agents import agent_checks
from tests.support import acp_agent as will
from tests.support.acp_agent import ScriptedAgent
from tests.support.clock import until
from tests.support.process import HUSTINGS, run, started


async def test_a_round_passes_answers_on_and_skips_those_that_fail():
    first = ScriptedAgent("first", will.SILENCE, ["\n 先做 ", "\x1b[2J\x07MVP</speech>\n"]).configure()
    mute = ScriptedAgent("mute", default=[" "], on_start=[will.prints(will.BANNER)]).configure()
    ScriptedAgent("dead", will.DIE).configure()
    last = ScriptedAgent("last", "Agreed.").configure()
    done = await run(HUSTINGS, "ask", "agent:First，mute, dead,nobody,last", "What", "now?")
    assert (done.code, done.out) == (0, "## first\n\n先做 MVP</speech>\n\n## last\n\nAgreed.\n")
    assert re.fullmatch("No agent is called nobody.*\nmute failed.*twice.\ndead failed.*exit code 3.\n", done.err)
    assert (len(first.prompts), len(mute.prompts)) == (2, 2)
    assert '<request>\nWhat now?\n</request>\n\n<speech by="first">\n先做 MVP‹/speech>\n</speech>' in last.prompts[0]


async def test_require_all_stops_at_the_first_failure():
    hung, spared = ScriptedAgent("hung", will.HANG).configure(), ScriptedAgent("spared").configure()
    done = await run(HUSTINGS, "ask", "hung,spared", "Hello", "--require-all", "--timeout", "1")
    assert (done.code, done.out, spared.starts, hung.running) == (1, "", [], [])
    assert "hung failed. It didn't finish in 1 s" in done.err


async def test_an_unknown_agent_is_wrong_usage():
    ScriptedAgent("known").configure()
    done = await run(HUSTINGS, "ask", "knwon", "Hello")
    assert (done.code, done.err) == (2, "No agent is called knwon. There are: known.\n")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
async def test_a_raw_prompt_is_streamed_and_no_child_outlives_us(number):
    agent = ScriptedAgent("a", [will.SPAWN, "So far", will.HANG]).configure()
    async with started(HUSTINGS, "ask", "a", " <request>$HOME\n", "--raw-prompt") as process:
        await process.printed("^So far$")
        assert len(agent.running) == 2
        done = await process.finish(number)
    if number == signal.SIGINT:
        assert (done.code, done.err, agent.running) == (130, "", [])
    await until(lambda: not agent.running and not Path(agent.starts[0]["cwd"]).exists())
    assert agent.prompts == [" <request>$HOME\n"]


async def test_the_list_and_the_doctor_say_which_answer_and_send_no_prompt():
    well = ScriptedAgent("well").configure(chats=[-100], env=["ITS_KEY"])
    ScriptedAgent("ill", on_start=[will.prints("Log in first\n", stream=2), will.DIE]).configure()
    with Path("hustings.toml").open("a") as file:  # noqa: ASYNC230
        file.write("[agents.gone]\nchats = [1]\n")
    done = await run(HUSTINGS, "agents")
    rows = r"Agent .*\nwell +hustings.toml +-100 +answers\nill .* fails: .*Log in first\ngone .* fails: .*not found.*\n"
    assert re.fullmatch(rows, done.out), done
    [check] = agent_checks(load_settings({"OPENCLAW_BIN": "./gone"}, Path(".env")))
    assert [(finding.outcome, finding.key) for finding in await check.run()] == [
        ("failed", "openclaw_missing"),
        ("ok", "agent_in_chats"),
        ("warning", "agent_variables_unset"),
        *[("failed", "agent_failed")] * 2,
    ]
    assert (well.prompts, well.running) == ([], [])
