"""However a turn ends early, a run in a gateway is cancelled and no process is left."""

import asyncio
import signal
from contextlib import aclosing

import pytest

from hustings import run_debate
from hustings.bot.core.outcomes import Cause
from hustings.bot.engine.ports import AgentFailed
from tests.support import acp_agent as will
from tests.support.acp_agent import ScriptedAgent
from tests.support.clock import until
from tests.support.process import HUSTINGS, started
from tests.support.stage import TOPIC, provider_settings

WAIT = "hustings.adapters.agents.conversation.CANCEL_SECONDS"


def bridge(*first, seconds=0.05):
    return ScriptedAgent("claw", [*first, will.runs_in_a_gateway(seconds)])


def left_by(agent):
    assert agent.logged("run")
    return agent.gateway_runs, agent.running


async def cancel(task):
    task.cancel()
    with pytest.raises(asyncio.CancelledError):
        await task


async def test_a_gateway_gets_its_second_and_the_wait_ends_with_the_reply(talk, monkeypatch):
    monkeypatch.setattr(WAIT, 3600)
    ask = await talk(agent := bridge(seconds=1))
    asking = asyncio.create_task(ask())
    await until(lambda: agent.gateway_runs)
    await cancel(asking)
    assert (left_by(agent), agent.logged("cancel")) == ((0, []), [True])


async def test_one_that_ignores_the_cancel_is_ended(talk, monkeypatch):
    monkeypatch.setattr(WAIT, 0.2)
    ask = await talk(agent := ScriptedAgent("a", [will.SPAWN, will.FREEZE]))
    asking = asyncio.create_task(ask())
    await until(lambda: agent.logged("child"))
    await cancel(asking)
    assert (agent.logged("cancel"), agent.running) == ([True], [])


async def test_one_that_has_answered_is_sent_no_cancel(talk):
    ask = await talk(agent := ScriptedAgent("a"))
    await ask()
    await ask.aclose()
    assert (agent.logged("cancel"), agent.running) == ([], [])


async def test_an_open_request_for_permission_is_answered_as_cancelled(talk):
    ask, asked = await talk(agent := bridge(will.asks("ls"))), asyncio.Event()

    async def may(_what):
        asked.set()
        await asyncio.Event().wait()

    asking = asyncio.create_task(ask(may=may))
    await asked.wait()
    await cancel(asking)
    assert (agent.permissions, left_by(agent)) == (["cancelled"], (0, []))


@pytest.mark.parametrize("step", ["x" * 200_001, will.FLOOD_STDOUT, will.FLOOD_STDERR], ids=range(3))
async def test_a_turn_that_passes_a_limit_is_cancelled(talk, step):
    ask = await talk(agent := ScriptedAgent("a", [step, will.HANG]))
    with pytest.raises(AgentFailed, match=r"ran past|flooded"):
        await ask()
    assert (agent.logged("cancel"), agent.running) == ([True], [])


@pytest.mark.parametrize("ending", ["stop", "forget", "deadline", "shutdown"])
async def test_in_a_match(stage, clock, ending):
    agent = bridge().configure()
    await stage.restart()
    live = await stage.debate(pro="agent:claw", con="me", judge="none")
    await until(lambda: agent.gateway_runs)
    if ending == "deadline":
        clock.advance(live.state.seconds_left(live.state.baton[0], clock.now()))
    else:
        await {"stop": live.stop, "forget": lambda: stage.host.forget(live), "shutdown": stage.stop}[ending]()
    if ending != "shutdown":
        await until(lambda: not agent.running)
    assert left_by(agent) == (0, [])


async def test_the_match_goes_on_while_an_agent_is_slow_to_stop(stage, clock, monkeypatch):
    monkeypatch.setattr(WAIT, 3600)
    agent = ScriptedAgent("claw", [will.HANG, will.asks("ls"), will.runs_in_a_gateway(1)]).configure()
    await stage.restart()
    live = await stage.debate(pro="agent:claw", con="me", judge="none")
    await until(lambda: agent.prompts)
    clock.advance(live.state.seconds_left(live.state.baton[0], clock.now()))

    async def call_is_booked():
        return [call for call in await stage.host.store.ledger.calls(live.id) if call.outcome != "unfinished"]

    await until(call_is_booked)
    assert (live.state.misses[0].cause, agent.logged("aborted")) == (Cause.TIMEOUT, [])


async def test_leaving_the_librarys_stream(provider, monkeypatch):
    for name, value in provider_settings(provider).items():
        monkeypatch.setenv(name, value)
    agent = bridge().configure()
    async with aclosing(run_debate(TOPIC, pro="agent:claw", model="sonnet")) as stream:
        await anext(stream)
        await until(lambda: agent.gateway_runs)
    assert left_by(agent) == (0, [])


@pytest.mark.parametrize(
    ("command", "number"),
    [
        (("ask", "claw", "Hello"), signal.SIGINT),
        (("ask", "claw", "Hello"), signal.SIGKILL),
        (("debate", TOPIC, "--pro", "agent:claw", "--con", "agent:claw", "--judge", "none"), signal.SIGTERM),
    ],
    ids=["ctrl-c", "killed", "sigterm"],
)
async def test_a_signal_to_the_program(command, number):
    agent = bridge(seconds=1).configure()
    async with started(HUSTINGS, *command) as process:
        await until(lambda: agent.gateway_runs)
        await process.finish(number)
    if number == signal.SIGKILL:
        await until(lambda: not agent.running)
    assert left_by(agent) == (0, [])
