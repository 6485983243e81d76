"""`run_debate` and `run_brainstorm` with models: arguments, settings and results."""

import asyncio
import logging
import sys
from pathlib import Path

import pytest

import hustings
from hustings import UsageError, run_brainstorm, run_debate
from hustings.bot.engine.calls import model_waits
from tests.support.process import run
from tests.support.provider import KEY, Fail
from tests.support.stage import QUESTION, TOPIC


async def result_of(events):
    return [event async for event in events][-1].result


async def test_three_rounds_are_six_speeches_and_nothing_is_printed(models, capfd, monkeypatch):
    monkeypatch.setattr(logging.root, "handlers", [])
    models.will("summary", Fail(400))  # which is logged as a warning
    result = await result_of(run_debate(TOPIC, rounds=3, model="sonnet"))
    spoken = [(speech.round, speech.role) for held in result.rounds for speech in held.speeches]
    assert spoken == [(number, side) for number in (1, 2, 3) for side in ("pro", "con")]
    assert result.verdict.headline == f"Pro ({result.config.seats['pro']}) wins, 22.5 to 18.9"
    assert (capfd.readouterr(), logging.root.handlers) == (("", ""), [])


@pytest.mark.parametrize("rounds", [0, -1, 999, "three", True, 2.5])
@pytest.mark.parametrize("start", [run_debate, run_brainstorm])
async def test_bad_rounds_name_the_range(models, start, rounds):
    with pytest.raises(UsageError, match="`rounds` must be a whole number from 1 to 20"):
        await anext(start(TOPIC, rounds=rounds))
    assert models.requests == []


@pytest.mark.parametrize(
    ("start", "arguments", "message"),
    [
        (run_debate, {"topic": None}, "`topic` must be a str"),
        (run_debate, {"topic": " "}, "`topic` is empty"),
        (run_debate, {"model": "gpt"}, "`model` can't be 'gpt'"),
        (run_debate, {"pro": "me"}, "`pro` can't be 'me'. Use an async function"),
        (run_debate, {"con": 3}, "`con` can't be 3"),
        (run_debate, {"judge": print}, "`judge` must be a str"),
        (run_debate, {"language": "Klingon"}, "That language isn't known"),
        (run_debate, {"base_url": "localhost"}, "`base_url` must be a URL"),
        (run_debate, {"db": 3}, "`db` must be the path"),
        (run_debate, {"db": "."}, "can't be opened"),
        (run_brainstorm, {"context": Path("notes.md")}, "`context` must be a str"),
        (run_brainstorm, {"approve": "yes"}, "`approve` must be True"),
        (run_brainstorm, {"chair": print, "deliver": True}, "Delivery needs a model"),
    ],
)
async def test_a_bad_argument_is_refused_with_its_cure(models, start, arguments, message):
    with pytest.raises(UsageError, match=message):
        await anext(start(**{"topic": TOPIC} | arguments))
    assert models.requests == []


@pytest.mark.parametrize(("model", "path"), [("sonnet", "/v1"), ("openai:x", ""), ("openai:x", "/v1/")])
async def test_the_key_comes_from_the_env_file_and_the_url_from_the_argument(provider, model, path):
    Path(".env").write_text(f"ANTHROPIC_API_KEY={KEY}\nOPENAI_API_KEY={KEY}\n")
    result = await result_of(run_debate(TOPIC, rounds=1, model=model, base_url=provider.url + path))
    assert (result.verdict.winner, len(provider.requests)) == ("pro", 5)


async def test_a_refused_key_ends_the_match_with_its_cure(models, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "another-dummy-key")
    result = await result_of(run_debate(TOPIC))
    assert (result.verdict.reason, result.verdict.winner) == ("model_failed", None)
    assert "ANTHROPIC_API_KEY" in result.verdict.problem == result.errors[-1].message


async def test_a_budget_refuses_the_match_or_closes_it_early(models, monkeypatch):
    monkeypatch.setenv("HUSTINGS_MATCH_BUDGET_USD", "0.01")
    with pytest.raises(UsageError, match="HUSTINGS_MATCH_BUDGET_USD"):
        await anext(run_debate(TOPIC))
    monkeypatch.setenv("HUSTINGS_UNPRICED_TOKENS", "60000")
    result = await result_of(run_debate(TOPIC, rounds=20, model="openai:unheard-of"))
    assert (result.verdict.reason, result.verdict.winner) == ("completed", "pro")
    assert result.verdict.problem.startswith(f"Closed early, after round {len(result.rounds)} of 20.")
    assert "HUSTINGS_UNPRICED_TOKENS" in result.errors[-1].message


async def test_debates_run_at_once(models):
    topics = [f"Motion {number}" for number in range(5)]
    results = await asyncio.gather(*(result_of(run_debate(topic, rounds=1)) for topic in topics))
    assert [(r.config.topic, r.verdict.winner, r.tokens) for r in results] == [(t, "pro", 5 * 3700) for t in topics]


async def test_a_brainstorm_ends_with_its_wrap_up_and_minutes(models):
    events = [event async for event in run_brainstorm(QUESTION, context="We are five people.")]
    result = events[-1].result
    assert len({event.type for event in events}) == 8  # all but `error`
    assert [([speech.task for speech in held.speeches], held.scores) for held in result.rounds] == [
        (["frame", "position", "challenge", "conclude"], {}),
        (["path", "limits", "actions", "wrap_up"], {}),
    ]
    assert (result.verdict.winner, result.verdict.summary) == (None, result.rounds[-1].speeches[-1].text)
    assert "Measure first." in result.verdict.summary in result.minutes
    assert "We are five people." in models.requests[0].text


@pytest.mark.parametrize(("approve", "progress"), [(True, "accepted"), (False, "waiting")])
async def test_work_is_done_only_if_it_is_approved(models, approve, progress):
    result = await result_of(run_brainstorm(QUESTION, rounds=1, deliver=True, approve=approve))
    assert ([each.progress for each in result.assignments], len(models.asked("work"))) == ([progress], approve)


async def test_a_function_may_change_a_plan_and_then_approve_it(models):
    answers, seen = ["Make it cheaper.", True], []

    async def approve(plan):
        seen.append(plan[0].deliverable)
        return answers.pop(0)

    result = await result_of(run_brainstorm(QUESTION, rounds=1, deliver=True, approve=approve))
    assert (seen, result.assignments[0].result) == (["A trial plan"] * 2, "The trial runs from 4 to 8 May.")
    assert "Make it cheaper." in models.asked("plan")[1].text


@pytest.mark.new_interpreter
async def test_importing_loads_no_engine():
    code = "import sys, hustings; print('asyncio' in sys.modules); from hustings import *; print(*sys.modules)"
    eager, *loaded = (await run(sys.executable, "-c", code)).out.split()
    assert (eager, "hustings.bot.run.library" in loaded) == ("False", True)
    assert not {"sqlalchemy", "anthropic", "openai", "pydantic", "hustings.bot.engine"} & set(loaded)
    assert not hasattr(hustings, "json")


async def test_a_wait_is_an_event_and_a_model_that_stays_away_ends_the_match_with_an_error(models, monkeypatch):
    monkeypatch.setattr(model_waits, "PATIENCE_SECONDS", 0.5)
    models.refuses = lambda _body: Fail(429, headers={"retry-after": "600"})
    *events, end = [event async for event in run_debate(TOPIC)]
    (waiting,) = (event for event in events if event.type == "waiting")
    assert (waiting.role, waiting.round, "keep trying" in waiting.message) == ("pro", 1, True)
    assert (end.result.verdict.reason, len(models.requests)) == ("model_failed", 1)
    assert "Try again once it is back" in end.result.errors[-1].message
