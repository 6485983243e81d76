"""The real anthropic and openai SDKs against the stand-in."""

from decimal import Decimal

import pytest

from hustings.adapters.models import prices
from hustings.bot.core.outcomes import Reason, Status
from hustings.bot.engine.ports import Usage
from hustings.bot.report.narration.narrators import narrator_for
from tests.support.clock import until
from tests.support.provider import Fail, Say
from tests.support.rest import SPEECH

both = pytest.mark.parametrize("model", ["sonnet", "openai:some-model"])


def ending(state):
    return narrator_for(state).verdict(state.verdict).body


async def test_claude_is_asked_with_caching_and_a_schema(stage, provider):
    await stage.restart(ANTHROPIC_BASE_URL=f"{provider.url}/v1/")
    await stage.finished(rounds=2)
    first, second = (request.body for request in provider.asked("con"))
    earlier, later = (body["messages"][0]["content"] for body in (first, second))
    assert (first["model"], first["stream"], first["system"]) == ("claude-sonnet-5-5", True, second["system"])
    assert [block["text"] for block in later[:2]] == [block["text"] for block in earlier[:-1]]
    assert ["cache_control" in block for block in later] == [False, False, False, True, False]
    schema = provider.asked("ballot")[0].body["output_config"]["format"]["schema"]
    assert schema["properties"]["D1"]["properties"]["logic"]["enum"] == list(range(11))


async def test_older_models_and_gateways_get_only_what_they_take(stage, provider):
    await stage.finished(rounds=1, pro="claude-haiku-4-5", judge="none")
    assert ["output_config" in request.body for request in provider.requests] == [False, True]
    provider.refuses = lambda body: Fail(400, "output_config: Extra inputs") if "output_config" in body else None
    assert (await stage.finished(rounds=1)).scorecards[0].ballots


async def test_every_call_is_recorded_with_its_tokens_and_cost(stage):
    state = await stage.finished(rounds=1, pro="opus", con="openai:unheard-of")
    pro, con, *judge = await stage.host.store.ledger.calls(state.id)
    tokens = [(c.input_tokens, c.cache_read_tokens, c.cache_write_tokens, c.output_tokens) for c in (pro, con)]
    assert tokens == [(1000, 2000, 400, 300), (1000, 2000, 0, 300)]
    # USD a million tokens of Opus 5.5: 4 in, 0.20 read from the cache, 5 written to it, 20 out.
    assert pro.picodollars == (1000 * 4 + 2000 * Decimal("0.2") + 400 * 5 + 300 * 20) * 10**6
    assert (con.picodollars, [call.role for call in judge]) == (None, ["judge"] * 3)
    spend = await stage.host.store.ledger.spend(state.id)
    assert narrator_for(state).spend(spend) == "5 model calls, 18,100 tokens, $0.0310 plus calls of unknown cost"


def test_an_endpoints_price_goes_by_its_address():
    usage = Usage(input_tokens=10**6)
    assert prices.price(usage, "gpt-4o", prices.OPENAI_URL) == Decimal("2.5")
    assert prices.price(usage, "gpt-4o", "http://127.0.0.1:11434/v1") is None


@both
@pytest.mark.parametrize(
    "fault",
    [*(Say("Half a speech", fault=kind) for kind in ("drop", "early", "error", "garbage")), Fail(529), Fail(429)],
)
async def test_a_passing_fault_is_retried_and_leaves_no_trace_in_the_speech(stage, provider, clock, model, fault):
    provider.will("pro", fault, SPEECH)
    live = await stage.debate(rounds=1, pro=model, judge="none")
    await until(lambda: any(seconds < 1 for seconds in clock.sleeps))
    clock.advance(1)
    await until(lambda: live.state.ended)
    assert live.state.speeches[0].text == SPEECH
    failed, retried, _ = await stage.host.store.ledger.calls(live.id)
    assert (failed.outcome, retried.outcome, retried.estimated) == ("failed", "done", False)
    assert (failed.output_tokens > 0) == (failed.input_tokens > 0) == failed.estimated == isinstance(fault, Say)


@both
async def test_a_refusal_is_a_visible_miss(stage, provider, model):
    provider.will("pro", Say(SPEECH, stop="refusal"))
    state = await stage.finished(rounds=1, pro=model)
    assert (len(state.speeches), len(provider.asked("pro"))) == (1, 1)
    assert "declined" in narrator_for(state).miss(state.misses[0]).body


@pytest.mark.parametrize(("model", "setting"), [("sonnet", "ANTHROPIC_API_KEY"), ("openai:m", "OPENAI_API_KEY")])
async def test_a_bad_key_stops_the_match_at_once_with_the_cure(stage, provider, model, setting):
    await stage.restart(**{setting: "wrong-secret-key"})
    state = await stage.finished(pro=model)
    assert (state.status, len(provider.requests)) == (Status.STOPPED, 1)
    assert f"Check `{setting}`" in ending(state)
    assert "wrong-secret-key" not in ending(state)


@both
@pytest.mark.parametrize(
    ("fault", "cure"),
    [
        (Fail(402), "Top it up"),
        (Fail(400, "Your credit balance is too low to access the API."), "Top it up"),
        (Fail(429, "You exceeded your current quota.", "insufficient_quota"), "Top it up"),
        (Fail(404), "Check the model's name"),
    ],
)
async def test_so_does_an_empty_balance_or_an_unknown_model(stage, provider, model, fault, cure):
    provider.will("pro", fault)
    state = await stage.finished(pro=model)
    assert (state.verdict.reason, len(provider.requests)) == (Reason.MODEL_FAILED, 1)
    assert cure in ending(state)


async def test_a_strict_endpoint_accepts_every_request(stage, provider):
    """The stand-in refuses two messages of one role in a row, and a name outside ASCII."""
    await stage.restart(HUSTINGS_MODEL="openai:strict")
    provider.will("pro", Say(stop="refusal"), "", "x" * 2001, SPEECH)
    provider.will("ballot", "unreadable")
    created = await stage.api.create(pro="openai:strict", con="bot", judge="openai:strict")
    bot = await stage.api.join(created["invites"]["con"], "小龙虾")
    assert (await bot.play())["status"] == "completed"
    assert {call.outcome for call in await stage.host.store.ledger.calls(bot.debate_id)} == {"done", "refused"}
    assert '<speech side="con" round="1">' in provider.asked("pro")[-1].text


async def test_an_endpoint_is_asked_only_for_what_it_has(stage, provider):
    def refuses(body):
        if "max_tokens" in body:
            return Fail(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
        if "stream_options" in body:
            return Fail(422, "Extra inputs are not permitted: stream_options")
        return Fail(400, "Unavailable now") if body.get("response_format", {}).get("type") == "json_schema" else None

    provider.refuses = refuses
    state = await stage.finished(rounds=2, judge="openai:m", pro="openai:m", con="openai:m")
    formats = [request.body["response_format"]["type"] for request in provider.asked("ballot")]
    assert (formats[0], formats[-2:], formats.count("json_object")) == ("json_schema", ["json_object"] * 2, 4)
    assert [len(card.ballots) for card in state.scorecards] == [2, 2]
    assert all(call.estimated and call.output_tokens for call in await stage.host.store.ledger.calls(state.id))


@pytest.mark.parametrize(
    ("complaint", "limits"),
    [("max_tokens is too large", [5200, 4096, 2048, 2048]), ("maximum context length", [5200, 4096, 2048] * 2)],
)
async def test_a_limit_that_is_refused_is_lowered_and_never_left_out(stage, provider, complaint, limits):
    provider.refuses = lambda body: Fail(400, complaint) if body["max_tokens"] > 3000 else None
    state = await stage.finished(rounds=1, judge="none", pro="openai:m", con="openai:m")
    assert ([request.body["max_tokens"] for request in provider.requests], len(state.speeches)) == (limits, 2)


async def test_an_answer_that_the_provider_aborted_is_tried_again(stage, provider, clock):
    provider.will("pro", Say(f"{SPEECH} And above all the", stop="insufficient_system_resource"), SPEECH)
    live = await stage.debate(rounds=1, pro="openai:m", judge="none")
    await clock.run_until(lambda: live.state.ended, step=0.1)
    assert live.state.speeches[0].text == SPEECH
