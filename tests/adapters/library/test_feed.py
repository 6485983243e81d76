"""A match's log and drafts, told as the nine events."""

import asyncio
import json

import pytest

from hustings.adapters.library.events import AgentText, as_json
from hustings.adapters.library.feed import events_of
from hustings.bot.core.commands import Stop
from tests.support.clock import until
from tests.support.provider import Fail, Say

SPEECH = "Cars make streets loud. A ban would give the space back to those who live there."


@pytest.fixture(autouse=True)
def calls_take_time(provider, clock):
    provider.refuses = lambda _body: clock.advance(1)


async def told(stage, live):
    return [event async for event in events_of(live, stage.host.store.ledger)]


def of_type(events, name):
    return [event for event in events if event.type == name]


def assembled(events, role):
    text = ""
    for event in of_type(events, "agent_text"):
        text = text[: event.offset] + event.text if event.role == role else text
    return text


async def test_a_debate_is_told_in_order(stage):
    events = await told(stage, await stage.debate(rounds=1))
    steps = [f"{e.type} {getattr(e, 'role', '')}".strip() for e in events if e.type != "agent_text"]
    turn = "agent_start {0}, agent_end {0}".format
    assert ", ".join(steps) == (
        f"debate_start, round_start, {turn('pro')}, {turn('con')}, {turn('judge')}, round_end, {turn('judge')}, "
        "verdict, debate_end"
    )
    result = events[-1].result
    (held,) = result.rounds
    assert of_type(events, "round_end")[0].debate_round == held
    assert [speech.text for speech in held.speeches] == [assembled(events, "pro"), assembled(events, "con")]
    assert (held.scores["pro"].logic, held.scores["con"].total, held.scores["con"].reason) == (
        8,
        6.3,
        "The con reason.",
    )
    assert (result.verdict.winner, result.verdict.totals) == ("pro", {"pro": 7.5, "con": 6.3})
    assert (result.verdict.summary, result.errors) == ("It turned on cost.", ())
    assert [json.loads(as_json(event))["type"] for event in events] == [event.type for event in events]


async def test_a_reader_that_comes_late_loses_nothing(stage):
    live = await stage.debate(rounds=2)
    early, late = await told(stage, live), await told(stage, live)
    assert [e for e in late if e.type != "agent_text"] == [e for e in early if e.type != "agent_text"]
    speeches = [speech.text for held in late[-1].result.rounds for speech in held.speeches]
    assert [event.text for event in of_type(late, "agent_text")] == speeches
    one, two = 0.0062, 0.0124  # each turn has its own calls
    assert [event.cost_usd for event in of_type(late, "agent_end")] == [one, one, two] * 2 + [one]


@pytest.mark.parametrize(
    ("first", "offset"),
    [({"fault": "early"}, len("Cars make streets loud.")), ({"stop": "max_tokens"}, len(SPEECH))],
    ids=["retried", "cut"],
)
async def test_a_rewritten_draft_is_sent_again_from_where_it_changed(stage, provider, clock, first, offset):
    seen, events = asyncio.Event(), []
    draft = "Cars make streets loud. They also" if "fault" in first else f"{SPEECH} They also"
    provider.will("pro", Say(draft, seen, **first), SPEECH)
    live = await stage.debate(rounds=1)
    ticking = asyncio.create_task(clock.run_until(lambda: live.state.speeches, step=0.05))
    async for event in events_of(live, stage.host.store.ledger):
        events.append(event)
        if event.type == "agent_text":
            seen.set()
    await ticking
    pieces = of_type(events, "agent_text")
    assert (pieces[0].text, pieces[1].offset) == (draft, offset)
    assert assembled(events, "pro") == events[-1].result.rounds[0].speeches[0].text


async def test_costs_add_up_with_retries(stage, provider):
    provider.will("pro", "Too short.")
    events = await told(stage, await stage.debate(rounds=2, con="haiku"))
    result, ends = events[-1].result, of_type(events, "agent_end")
    total = float((await stage.host.store.ledger.spend(result.config.id)).usd)
    assert result.cost_usd == events[-2].cost_usd == total > 0
    assert sum(event.cost_usd for event in ends) == pytest.approx(total)
    assert sum(spend.cost_usd for spend in result.spend.values()) == pytest.approx(total)
    assert ends[0].cost_usd == pytest.approx(2 * ends[3].cost_usd)
    assert (result.spend["pro"].calls, result.tokens) == (3, 10 * 3700)


async def test_an_unknown_price_is_none(stage):
    events = await told(stage, await stage.debate(rounds=1, con="openai:unheard-of"))
    result = events[-1].result
    assert [event.cost_usd is None for event in of_type(events, "agent_end")] == [False, True, False, False]
    assert (result.cost_usd, result.spend["con"].cost_usd, events[-2].cost_usd) == (None, None, None)


async def test_misses_and_an_unjudged_round_are_errors(stage, provider):
    provider.will("con", Say("", stop="refusal"))
    provider.will("ballot", *["No."] * 4)
    provider.will("summary", Fail(400))
    events = await told(stage, await stage.debate(rounds=2))
    assert [(error.role, error.round, error.message) for error in events[-1].result.errors] == [
        ("con", 1, "Missed: the model declined to speak on this."),
        ("judge", 1, "Unjudged: asked twice, the judge gave no readable scores."),
        ("judge", 2, "The judge gave no summary."),
    ]
    assert tuple(of_type(events, "error")) == events[-1].result.errors
    assert events[-1].result.rounds[0].scores == {}


async def test_a_stopped_match_counts_the_call_that_it_cut_off(stage, provider, clock):
    provider.will("pro", Say("Cars", asyncio.Event()))
    live = await stage.debate()
    reading = asyncio.create_task(told(stage, live))
    await until(lambda: any(draft.text for draft in live.drafts.values()))
    await live.submit(Stop(clock.now()))
    events = await reading
    assert [event.type for event in events[-4:]] == ["agent_end", "round_end", "verdict", "debate_end"]
    assert (events[-1].result.verdict.reason, events[-1].result.verdict.winner) == ("stopped", None)
    assert events[-4].cost_usd == events[-1].result.cost_usd > 0


def test_json_is_one_line_that_keeps_chinese():
    line = as_json(AgentText("pro", "禁车\n好\u2028", 0))
    assert line == '{"type": "agent_text", "role": "pro", "text": "禁车\\n好\\u2028", "offset": 0}'
