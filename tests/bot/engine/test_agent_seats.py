"""An agent in a seat: what it is told, what its faults cost, and who is cast in which role."""

import asyncio
import json
import signal
from dataclasses import replace

import pytest

from hustings import run_debate
from hustings.adapters.agents.permissions import describe
from hustings.adapters.models import catalogue
from hustings.bot.core.commands import Decide, Pause, Resume, Stop
from hustings.bot.core.input.text import clean
from hustings.bot.core.outcomes import Cause, Choice
from hustings.bot.engine.setup.create_match import book
from hustings.bot.engine.setup.requests import BrainstormRequest
from hustings.bot.engine.setup.seats.agent_roles import open_question, picks
from hustings.bot.formats.public_names import Role
from hustings.bot.report.narration.narrators import narrator_for
from tests.support.acp_agent import (
    BANNER,
    DIE,
    FLOOD_STDERR,
    HANG,
    SILENCE,
    SPAWN,
    ScriptedAgent,
    asks,
    prints,
    waits_for,
)
from tests.support.clock import until
from tests.support.meeting import task
from tests.support.process import HUSTINGS, piped, run, started
from tests.support.provider import KEY
from tests.support.stage import OPERATOR, QUESTION, TOPIC, provider_settings
from tests.support.terminal import in_terminal


async def seated(stage, *answers, **environment):
    agent = ScriptedAgent("coder", *answers).configure()
    await stage.restart(**environment)
    return agent


async def test_each_seat_has_a_conversation_of_its_own_and_hears_each_thing_once(stage, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
    agent = await seated(stage, HUSTINGS_DAILY_BUDGET_USD="0")
    state = await stage.finished(rounds=3, pro="agent:coder", con="agent:coder", judge="none")
    assert (len(state.speeches), len(agent.starts)) == (6, 2)
    pro = "\n".join(agent.prompts[::2])
    assert (pro.count("</motion>"), pro.count("Speech 2 of coder"), "You are Con" in pro) == (1, 1, False)
    assert KEY not in json.dumps(agent.starts)
    assert narrator_for(state).spend(await stage.host.store.ledger.spend(state.id)).endswith("cost unknown")
    await until(lambda: not agent.running)


async def test_its_speech_streams_and_no_child_outlives_a_stop(stage, clock):
    agent = await seated(stage, [SPAWN, "My first words", HANG])
    live = await stage.debate(pro="agent:coder")
    await until(lambda: live.drafts and live.drafts[1].text == "My first words")
    await live.submit(Stop(clock.now()))
    await until(lambda: not agent.running)


async def test_a_banner_and_no_text_gets_one_retry_and_a_visible_miss_and_nothing_empty_is_judged(stage, provider):
    agent = await seated(stage, [prints(BANNER)], SILENCE)
    state = await stage.finished(rounds=1, pro="agent:coder")
    assert (len(agent.prompts), [speech.role for speech in state.speeches]) == (2, [Role.CON])
    assert narrator_for(state).miss(state.misses[0]).body == "*Missed: asked twice, the agent gave no usable speech.*"
    assert '<speech side="pro"' not in provider.asked("ballot")[0].text


@pytest.mark.parametrize(("fault", "cause"), [(HANG, Cause.TIMEOUT), (FLOOD_STDERR, Cause.TIMEOUT), (DIE, Cause.AGENT)])
async def test_a_fault_costs_one_turn_and_it_begins_afresh(stage, clock, fault, cause):
    agent = await seated(stage, ["Half a", fault])
    live = await stage.debate(rounds=2, pro="agent:coder", judge="none")
    if cause is Cause.TIMEOUT:
        await until(lambda: live.drafts and live.drafts[1].text)
        clock.advance(120)
    await until(lambda: live.state.ended)
    assert ([miss.cause for miss in live.state.misses], len(live.state.speeches)) == ([cause], 3)
    assert (len(agent.starts), "</motion>" in agent.prompts[1]) == (2, True)
    await until(lambda: not agent.running)


async def test_http_can_never_seat_one(stage):
    agent = ScriptedAgent("coder").configure(strangers=True)
    await stage.restart()
    for seat in ("pro", "con"):
        assert (await stage.api.create(**{seat: "agent:coder"})).error == (403, "FORBIDDEN")
    assert (await stage.api.create(judge="agent:coder")).status == 400
    assert agent.starts == []


@pytest.mark.parametrize(("names", "cast"), [("ab", "baa"), ("abc", "bca")])
async def test_with_no_model_the_chair_is_a_third_agent_or_the_first_again(stage, clock, monkeypatch, names, cast):
    for name in names:
        ScriptedAgent(name, HANG).configure()
    monkeypatch.setattr(catalogue, "find_spec", lambda name: None)
    await stage.restart(ANTHROPIC_API_KEY="", OPENAI_API_KEY="", OPENAI_BASE_URL="")
    live = await stage.brainstorm()
    for name in cast[: len(names) - 1]:
        for command in picks(live.state, open_question(live.state)[0], name, clock.now()):
            await live.submit(command)
    assert "".join(seat.name for seat in live.state.seats.values()).startswith(cast)
    assert live.state.baton[0].role == Role.CHAIR


@pytest.mark.parametrize("attended", [False, True])
async def test_a_request_that_nobody_answers_is_refused(stage, provider, clock, attended):
    agent = await seated(stage, "It can be done.", [asks("make deploy"), "I was refused."])
    stage.host.agent_seats.attended = attended
    live = await stage.brainstorm(rounds=1, deliver=True, executor="agent:coder")
    turn = await until(lambda: live.state.turn_of(Role.SPONSOR))
    await live.submit(Decide(clock.now(), turn.id, turn.role, Choice.YES))
    if attended:
        await until(lambda: live.state.open_permission and 300 in clock.sleeps)
        await live.submit(Pause(clock.now()))
        clock.advance(300)
        await live.submit(Resume(clock.now()))
        await until(lambda: clock.sleeps.count(300) == 2)
        assert live.state.open_permission
        clock.advance(300)
    await until(lambda: live.state.ended)
    assert (agent.permissions, len(live.state.permissions)) == (["reject_once"], attended)


async def test_an_agent_in_the_chair_may_still_advise_and_the_roles_stand(stage):
    ScriptedAgent("a", HANG).configure(), ScriptedAgent("b", HANG).configure()
    await stage.restart()
    asker = replace(OPERATOR, agent_roles={Role.STRATEGIST: "b", Role.EXECUTOR: "a"})
    live = (await book(stage.host, BrainstormRequest(QUESTION, chair="agent:b"), asker)).live
    assert [seat.name for seat in live.state.seats.values()][:3] == ["b", "a", "b"]


@pytest.mark.parametrize(
    ("call", "shown"),
    [
        ({"kind": "edit", "rawInput": {"text": "x" * 400 + " touch it"}}, "touch it"),
        ({"title": "Edit", "content": [{"type": "diff", "path": "/a", "newText": "touch it"}]}, "/a\ntouch it"),
        ({"title": "Run", "content": [{"type": "content", "content": {"text": "touch it"}}]}, "touch it"),
        ({"title": "Run", "rawInput": {"command": "echo \x1b[;sh x\u202e"}}, r"$ echo \x1b[;sh x\u202e"),
    ],
)
def test_an_approver_sees_all_that_would_be_run_or_written(call, shown):
    assert shown in clean(describe(call))


async def test_the_library_seats_one_with_no_set_up():
    agent = ScriptedAgent("coder").configure()
    events = [event async for event in run_debate(TOPIC, rounds=1, pro="agent:coder", con="agent:coder", judge="none")]
    assert [speech.text[:17] for speech in events[-1].result.rounds[0].speeches] == [
        "Speech 1 of coder",
        "Speech 2 of coder",
    ]
    assert agent.running == []


async def test_the_terminal_asks_for_roles_once_and_takes_no_permission_from_a_pipe(provider, tmp_path):
    alpha = ScriptedAgent("alpha", signs={"Deliver this": [asks("make deploy"), "Deployed."]}, default="Can do {n}.")
    alpha.configure(), ScriptedAgent("beta", default="Rewrite part {n}.").configure()
    provider.will("plan", json.dumps({"tasks": [task(needs_action=True)]}))
    environment = {**provider_settings(provider), "XDG_DATA_HOME": str(tmp_path)}
    command = (HUSTINGS, "brainstorm", QUESTION, "-r", "1")
    first = await piped("who\n2\nyes\n", *command, "--deliver", "--yes", **environment)
    assert (first.code, first.err.count("Who is the Strategist?"), alpha.permissions) == (0, 2, ["reject_once"])
    second = await run(*command, **environment)
    assert ("Who is" in second.err, "Strategist · beta" in second.out, "Agents mode" in second.out) == (
        False,
        True,
        True,
    )


async def test_the_terminal_asks_for_permission_even_with_yes_and_ignores_what_was_typed_before(provider, tmp_path):
    work = [waits_for(tmp_path / "go"), asks("rm -rf build"), asks("make deploy"), "Deployed."]
    agent = ScriptedAgent("coder", "It can be done.", work).configure()
    flags = ("-r1", "--deliver", "--yes", "--executor", "agent:coder")
    async with in_terminal("brainstorm", QUESTION, *flags, **provider_settings(provider)) as terminal:
        await until(lambda: len(agent.prompts) == 2, 90)
        terminal.type("y\r")
        (tmp_path / "go").touch()
        for request, answer in {"$ rm -rf build": "no\r", "$ make deploy": "yes\r"}.items():
            await terminal.shows(request)
            await asyncio.sleep(2)  # long enough to have read it
            terminal.type(answer)
        assert await terminal.finish() == 0
    assert agent.permissions == ["reject_once", "allow_once"]


async def test_ctrl_c_leaves_no_agent_behind(provider):
    agent = ScriptedAgent("coder", [SPAWN, HANG]).configure()
    async with started(HUSTINGS, "debate", TOPIC, "--pro", "agent:coder", **provider_settings(provider)) as process:
        await until(lambda: agent.logged("child"), 60)
        assert (await process.finish(signal.SIGINT)).code == 130
    await until(lambda: not agent.running, 2)


async def test_an_agent_plays_a_whole_side(stage):
    await seated(stage)
    state = await stage.finished(format="cross", pro="agent:coder", con="sonnet", judge="none")
    assert (len(state.speeches), state.misses) == (12, ())
