"""A match closes early only when most of its budget is really used."""

import json
from decimal import Decimal

import pytest

from hustings.bot.core.outcomes import Reason
from hustings.bot.core.refusals import Code
from hustings.bot.engine.ports import estimate_tokens
from tests.support.clock import until
from tests.support.provider import Say
from tests.support.stage import TOPIC

TOPICS = {"en": TOPIC, "zh": "城市应当禁止汽车"}
SENTENCES = {"en": "Cars take the room that people need. ", "zh": "汽车占用了人们需要的空间。"}
UNPRICED = "openai:unpriced"


def speech(language, characters):
    return SENTENCES[language] * (characters // len(SENTENCES[language]))


def bill_by_length(provider, language, characters, reasoning=0):
    """Every speech is that long, and every call is billed for what it read, thought and wrote."""
    usual = provider.answer

    def answer(request):
        text = speech(language, characters) if request.seat in ("pro", "con") else "".join(usual(request).pieces)
        text = json.dumps({"disagreement": "The cost.", "another_round": True}) if request.seat == "go_on" else text
        read = estimate_tokens(request.system + request.text + json.dumps(request.body.get("output_config")))
        return Say(text, bill=(read, min(estimate_tokens(text) + reasoning, request.limit)))

    provider.answer = answer


async def share_used(stage, state, model, usd):
    spend = await stage.host.store.ledger.spend(state.id)
    return spend.tokens / 200_000 if model == UNPRICED else float(spend.usd / Decimal(usd))


@pytest.mark.parametrize(
    ("model", "usd", "language", "characters", "reasoning"),
    [
        ("opus", "2", "en", 1900, 0),
        ("opus", "2", "zh", 1900, 0),
        ("opus", "2", "zh", 600, 1200),
        ("opus", "1", "en", 1900, 800),
        ("sonnet", "1", "en", 1900, 0),
        ("sonnet", "2", "zh", 1900, 0),
        ("sonnet", "0.5", "zh", 600, 0),
        ("sonnet", "0.5", "en", 900, 400),
        (UNPRICED, "2", "en", 1900, 0),
        (UNPRICED, "2", "zh", 1900, 0),
        (UNPRICED, "2", "zh", 600, 2000),
    ],
)
async def test_a_long_debate_closes_with_three_quarters_used(
    stage, provider, model, usd, language, characters, reasoning
):
    await stage.restart(HUSTINGS_MATCH_BUDGET_USD=usd)
    bill_by_length(provider, language, characters, reasoning)
    state = await stage.finished(TOPICS[language], rounds=20, pro=model, con=model, judge=model)
    assert state.verdict.problem.code in (Code.MATCH_BUDGET, Code.MATCH_TOKENS)
    assert 0.75 <= await share_used(stage, state, model, usd) <= 1
    assert (state.misses, [card.unjudged for card in state.scorecards]) == ((), [None] * state.round)
    assert (state.verdict.reason, bool(state.verdict.summary)) == (Reason.COMPLETED, True)
    assert {speech.text for speech in state.speeches} == {speech(language, characters).strip()}


@pytest.mark.parametrize(
    ("model", "usd"), [("opus", "2"), ("opus", "1"), ("sonnet", "1"), ("sonnet", "0.5"), (UNPRICED, "2")]
)
@pytest.mark.parametrize("language", TOPICS)
async def test_so_does_a_long_brainstorm(stage, provider, model, usd, language):
    await stage.restart(HUSTINGS_MATCH_BUDGET_USD=usd, HUSTINGS_MODEL=model)
    bill_by_length(provider, language, 0, reasoning=900)
    live = await stage.brainstorm(TOPICS[language], rounds=20)
    await until(lambda: live.state.ended)
    assert (live.state.misses, provider.requests[-1].seat) == ((), "wrap_up")
    assert 0.75 <= await share_used(stage, live, model, usd) <= 1


@pytest.mark.parametrize("fault", ["drop", "error"])
async def test_three_rounds_on_opus_with_every_call_cut_once_are_judged_in_full(stage, provider, clock, fault):
    bill_by_length(provider, "en", 1900)
    usual, seen = provider.answer, set()

    def cut_the_first_try(request):
        answer, prompt = usual(request), request.system + request.text
        if prompt in seen:
            return answer
        seen.add(prompt)
        return Say(answer.pieces[0][:100], fault=fault, bill=answer.bill)

    provider.answer = cut_the_first_try
    live = await stage.debate(rounds=3, pro="opus", con="opus", judge="opus")
    await clock.run_until(lambda: live.state.ended)
    state = live.state
    assert (len(provider.requests), state.misses, state.verdict.problem) == (26, (), None)
    assert ([len(card.ballots) for card in state.scorecards], bool(state.verdict.summary)) == ([2, 2, 2], True)
