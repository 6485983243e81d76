"""More advisers in a brainstorm, and the decision that the chair makes of it all."""

import asyncio
import json

import pytest

from hustings.adapters.chat.inbound.command_names import OPTIONS
from hustings.adapters.chat.inbound.parser import read_options
from hustings.bot.core.meeting.concluding import decision_of
from hustings.bot.core.meeting.resolution import Action, Option
from hustings.bot.core.refusals import Code, Refusal
from hustings.bot.engine.setup.seats.advisers import checked_advisers
from hustings.bot.engine.turns.decision_forms import read_actions, with_true_citations
from hustings.bot.report.narration.narrators import narrator_for
from hustings.bot.report.text.text_file import as_text_file
from tests.support.clock import settle, until
from tests.support.meeting import WRAP_UP
from tests.support.provider import Say

FOUR = "legal,finance,security,design"


async def held(stage, **options):
    live = await stage.brainstorm(**options)
    await until(lambda: live.state.ended)
    return live.state


async def test_first_answers_are_asked_for_at_once_and_nobody_sees_another(stage, provider):
    provider.will("position", *(f"First view {number}." for number in range(4)), Say(last := asyncio.Event(), "Late."))
    provider.script["position"].rotate()  # the first call to arrive hangs, and the others must not wait for it
    live = await stage.brainstorm(advisers=FOUR)
    await until(lambda: len(live.state.sealed_speeches) == 4)
    await settle()
    assert (len(live.state.speeches), provider.asked("challenge")) == (1, [])
    last.set()
    await until(lambda: live.state.ended)
    first = provider.asked("position")
    assert (len({each.system for each in first}), len({each.text for each in first})) == (5, 1)
    assert provider.asked("challenge")[0].text.count("First view") == 4
    assert '<speech role="adviser2" field="Finance"' in provider.asked("challenge")[0].text
    assert ["nobody here knows it" in each.text for each in provider.asked("respond")] == [True] * 4
    order = [speech.role.rstrip("1234") for speech in live.state.speeches]
    assert order == [
        *("chair", "strategist", *["adviser"] * 4, "executor", "chair"),
        *("executor", "strategist", *["adviser"] * 4, "chair", "chair"),
    ]
    assert (live.state.closing, live.state.misses, live.state.round) == (None, (), 2)


async def test_with_no_objection_there_is_none_to_answer(stage, provider):
    provider.will("challenge", Say(stop="refusal"))
    state = await held(stage, advisers="legal:haiku")
    assert (provider.asked("respond"), state.seats["adviser1"].name) == ([], "claude-haiku-5-5")


async def test_the_decision_is_data_and_its_card_leads_with_the_recommendation(stage, provider):
    options = [
        {"name": "One service", "reason": "Cheap.", "recommended": True},
        {"name": "All of it", "reason": "Too slow [7].", "recommended": False},
    ]
    provider.will("wrap_up", json.dumps(WRAP_UP | {"options": options, "would_change": "A failed trial."}))
    provider.will("actions", json.dumps({"actions": [{"text": "Profile it", "owner": "Executor", "hours": 72}]}))
    state = await held(stage)
    decided = decision_of(state)
    assert (decided.recommendation, decided.dissent, decided.risks) == ("Start small.", "The scope.", "Hiring.")
    assert (decided.options, decided.would_change) == ((Option("All of it", "Too slow."),), "A failed trial.")
    assert decided.actions == (Action("Profile it", "Executor", 72),)
    card = narrator_for(state).verdict(state.verdict).body
    in_order = [
        "Start small.",
        "All of it",
        "The scope.",
        "Hiring.",
        "failed trial",
        "Profile it · Executor · within 3",
    ]
    assert sorted(in_order, key=card.index) == in_order


def test_only_material_that_exists_is_cited():
    written = "Up 4% [1, p. 14], down [3, p. 1]. Both [2, 9], `a[5]`, [0] and [4](https://example.org)."
    assert with_true_citations(written, 2) == "Up 4% [1, p. 14], down. Both [2], `a[5]`, and [4](https://example.org)."


def test_actions_are_read_whatever_their_shape():
    odd = '{"actions": ["Call", {"text": "Ask", "hours": "soon"}, {"text": "Wait", "hours": 1e9}, {"owner": "x"}]}'
    assert read_actions(odd, 0) == (Action("Call"), Action("Ask"), Action("Wait", "", 720))
    assert (read_actions('{"actions": []}', 0), read_actions('{"actions": 3}', 0)) == ((), None)


@pytest.mark.parametrize(
    ("written", "code"),
    [
        (f"{FOUR},sales", Code.TOO_MANY_ADVISERS),
        ("legal,Legal", Code.ADVISER_TWICE),
        ("主持人", Code.ADVISER_TWICE),
        *((each, Code.BAD_ADVISER) for each in (":opus", "@ann", "x" * 41)),
    ],
)
def test_a_bad_list_is_refused(written, code):
    with pytest.raises(Refusal) as caught:
        checked_advisers(written)
    assert caught.value.code is code


def test_a_field_is_any_words_and_stays_text():
    advisers = checked_advisers('法务：opus，iOS 开发、R&D:openai:gpt-9, </field>**"x"**')
    assert [each.field for each in advisers] == ["法务", "iOS 开发", "R&D", "＜/field＞＊＊＂x＂＊＊"]
    assert [each.seat for each in advisers] == ["opus", "", "openai:gpt-9", ""]


@pytest.mark.parametrize(
    ("typed", "topic", "advisers"),
    [
        ("advisers=legal,finance:opus Should we move?", "Should we move?", "legal,finance:opus"),
        ("advisers=legal, finance Should we move?", "Should we move?", "legal, finance"),
        ("advisers=legal, should we move?", "should we move?", "legal"),
        ("advisers=legal: @ann ,finance Move?", "Move?", "legal: @ann ,finance"),
        ("Move? advisers=data privacy, tax rounds=1", "Move?", "data privacy, tax"),
        ("顾问=法务，财务 要不要出海？", "要不要出海？", "法务，财务"),
        ("顾问=法务，要不要出海？", "要不要出海？", "法务"),
        ("要不要出海？顾问=法务、财务", "要不要出海？", "法务、财务"),
    ],
)
def test_the_list_is_told_from_the_topic(typed, topic, advisers):
    found, options = read_options(typed, OPTIONS["brainstorm"])
    assert (found, options["advisers"]) == (topic, advisers)


def test_a_text_file_has_no_markup_but_keeps_its_code():
    written = as_text_file("# 出海\n\n**风险：** a\\_b `x**2**`\n```\n# **as is**\n```")
    assert written == "\ufeff出海\n================\n\n风险： a_b `x**2**`\n```\n# **as is**\n```"


async def test_six_advisers_fit_the_default_budget_even_if_every_call_writes_all_that_it_may(stage, provider):
    provider.bill = lambda body: (8000, min(body["max_tokens"], 3000))
    state = await held(stage, advisers=FOUR, context="We have three engineers. " * 300)
    assert (len(state.speeches), state.closing, state.misses) == (16, None, ())
    assert (await stage.host.store.ledger.spend(state.id)).usd < 2
