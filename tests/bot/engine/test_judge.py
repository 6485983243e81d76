"""What the judge is shown, and what is made of its two readings."""

import asyncio
import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.console import Console

from hustings.adapters.terminal import looks
from hustings.bot.core.events import RoundScored
from hustings.bot.core.format import Step, StepKind
from hustings.bot.core.judging.scoring import round_total
from hustings.bot.core.outcomes import Cause, Reason
from hustings.bot.engine.calls import strategies
from hustings.bot.engine.judging.quotes import find_quote
from hustings.bot.engine.judging.readings import Reading
from hustings.bot.engine.setup.requests import DebateRequest
from hustings.bot.engine.setup.terms import terms_for
from hustings.bot.formats.public_names import SIDES, Role, Winner
from hustings.bot.report.documents.data import in_full
from hustings.bot.report.documents.document import report
from hustings.bot.report.narration.narrators import narrator_for
from tests.support.clock import settle, until
from tests.support.provider import Fail, Say, ballot
from tests.support.stage import OPERATOR, TOPIC

PRO = "Cars **kill** a million people a year. It's `unsafe` to\nwalk, says [the WHO](https://who.int). Ban them."
CON = "Ambulances need roads, and so do the plumbers who keep a city alive."


def card_text(state):
    return narrator_for(state).scorecard(state.scorecards[0]).body


def second(request):
    return request.labels["con"] < request.labels["pro"]


async def test_the_second_reading_exchanges_the_labels_and_nothing_else(stage, provider):
    await stage.finished(rounds=2, pro="haiku", con="openai:rival")
    one, other = sorted(provider.asked("ballot")[2:], key=second)
    assert (one.labels, other.labels) == ({"pro": "D1", "con": "D2"}, {"con": "D1", "pro": "D2"})
    assert list(one.speeches.items()) == list(other.speeches.items())
    assert list(other.speeches) == ["pro", "con"]
    for word in ("haiku", "rival", "Pro", "Con ", '"pro"', "reason."):
        assert word not in one.system + one.text.replace(one.task, "")


async def test_only_a_blind_round_is_also_read_in_the_other_order(stage, provider):
    terms = terms_for(DebateRequest(TOPIC, 1), OPERATOR, stage.host.models, stage.host.policy)
    live = await stage.host.create(
        replace(terms, plan=(Step(StepKind.SPEAK, 1, SIDES, "open", secret=True), *terms.plan[2:]))
    )
    await until(lambda: live.state.ended)
    assert [list(each.speeches) for each in sorted(provider.asked("ballot"), key=second)] == [
        ["pro", "con"],
        ["con", "pro"],
    ]


async def test_one_reading_alternates_the_labels_by_round(stage, provider):
    await stage.restart(HUSTINGS_JUDGE_READINGS="1")
    state = await stage.finished(rounds=3)
    assert [request.labels["pro"] for request in provider.asked("ballot")] == ["D1", "D2", "D1"]
    assert "reading" not in card_text(state)


async def test_readings_that_disagree_are_too_close_to_call_and_draw_the_debate(stage, provider):
    provider.judge = lambda request: ballot(5, 7) if second(request) else ballot(9, 5)
    live = await stage.debate(rounds=1)
    await until(lambda: live.state.ended)
    state, narrator = live.state, narrator_for(live.state)
    assert ([round_total(state.scorecards[0], side) for side in SIDES], state.verdict.winner) == ([7, 6], Winner.DRAW)
    assert "Too close to call" in card_text(state)
    assert "Con 6.0 (too close to call)" in narrator.verdict(state.verdict).body
    scored, screen = next(each for each in live.events if isinstance(each, RoundScored)), Console(record=True)
    screen.print(looks.of_event(narrator, scored, narrator.tell(scored)))
    assert "Too close to call" in screen.export_text()

    await stage.restart()
    stored = await stage.host.find(state.id)
    (scores,) = in_full(stored.state, [])["scores"]
    assert scores["too_close"]
    assert [(b["model"], b["prompt_version"], b["first_label"], b["pro"]["total"]) for b in scores["ballots"]] == [
        ("claude-sonnet-5-5", "3", "pro", 9),
        ("claude-sonnet-5-5", "3", "con", 5),
    ]
    document = report(stored.state, stored.events, [])
    assert "**Reading 2** · claude-sonnet-5-5 · prompt 3 · Con under the first label\n\n**Pro 5.0**" in document


@pytest.mark.parametrize("fault", ["unreadable", "refused", "failed", "slow"])
async def test_one_reading_stands_if_the_other_is_lost_and_the_card_says_so(stage, provider, monkeypatch, fault):
    if fault == "slow":
        monkeypatch.setattr(strategies, "MARGIN_SECONDS", 120)  # so that the judge's clock has all but run out
    lost = {"unreadable": Say("No."), "refused": Say(stop="refusal"), "failed": Fail(400), "slow": Say(asyncio.Event())}
    provider.refuses = lambda _: provider.requests[-1].labels.get("pro") == "D1" and lost[fault]
    state = await stage.finished(rounds=1)
    assert ([each.first for each in state.scorecards[0].ballots], state.verdict.winner) == ([Role.CON], Winner.PRO)
    assert "Only one of the two readings" in card_text(state)


async def test_both_readings_are_asked_for_at_once_on_one_clock(stage, provider, clock):
    provider.will("ballot", *[Say(asyncio.Event())] * 2)
    live = await stage.debate(rounds=1)
    await until(lambda: len(provider.asked("ballot")) == 2)
    await settle()  # until both answers have begun, since a silent model's clock would be held
    clock.advance(120)
    await until(lambda: live.state.ended and all(request.closed for request in provider.requests))
    assert live.state.scorecards[0].unjudged is Cause.PROVIDER


async def test_a_bad_key_in_both_readings_stops_the_match(stage, provider):
    provider.will("ballot", *[Fail(401)] * 2)
    assert (await stage.finished(rounds=2)).verdict.reason is Reason.MODEL_FAILED


async def test_reasons_name_sides_and_a_label_that_a_speech_uses_is_left_to_it(stage, provider):
    provider.will("pro", f"Vitamin D2 needs sunlight. {CON}")
    reason = "Speaker {pro}'s D2 point beat {con}."
    provider.judge = lambda request: ballot().replace("The pro reason.", reason.format(**request.labels))
    state = await stage.finished(rounds=1)
    assert {marks.reason for marks in state.scorecards[0].marks_for(Role.PRO)} == {"Pro's D2 point beat Con."}


@pytest.mark.parametrize(
    ("written", "shown"),
    [("D1方没有回应 D2 的质疑。", "反方没有回应正方的质疑。"), ("辩手d2方案更好，3D1不算", "正方方案更好，3D1不算")],
)
def test_labels_become_sides_in_chinese(written, shown):
    assert (
        Reading(1, {Role.CON: "D1", Role.PRO: "D2"}, frozenset(SIDES)).unlabelled(
            written, {Role.PRO: "正方", Role.CON: "反方"}
        )
        == shown
    )


async def test_a_quote_is_kept_only_from_that_sides_speech_of_that_round(stage, provider):
    provider.will("pro", PRO)
    provider.will("con", CON)
    line = "“cars kill a million people”"
    provider.judge = lambda _: ballot(quotes={"pro": line, "con": line})
    state = await stage.finished(rounds=2)
    quotes = [[each[side]["quote"] for side in SIDES] for each in in_full(state, [])["scores"]]
    assert quotes == [["Cars kill a million people", None], [None, None]]
    assert card_text(state).count("Deciding line: “Cars kill a million people”") == 1
    assert line not in json.dumps(in_full(state, []), ensure_ascii=False)


@pytest.mark.parametrize(
    ("quote", "speech", "shown"),
    [
        ("it’s unsafe to walk, says the WHO", PRO, "It's unsafe to walk, says the WHO."),
        ("…**kill** a million…", PRO, "kill a million"),
        ("safe to walk, says", PRO, "unsafe to walk, says"),
        ("5 million people", "About 1.5 million people die.", "1.5 million people"),
        ("「汽车,害人不浅」", "我认为**汽车，害人不浅**。其次", "汽车，害人不浅。"),
        ("Cars kill … people a year", PRO, ""),
        ("Cars kill two million people", PRO, ""),
        ("Ban", PRO, ""),
        ("", PRO, ""),
    ],
)
def test_a_quote_is_shown_in_the_speechs_own_words(quote, speech, shown):
    assert find_quote(quote, speech) == shown


@given(st.text("abß 汽ﬁé1.,", max_size=60), st.integers(0, 30), st.integers(0, 60))
def test_whatever_is_quoted_is_in_the_speech(speech, start, end):
    assert find_quote(speech[start:end].upper(), speech) in " ".join(speech.split())


@pytest.mark.parametrize(
    ("pro", "con", "judge", "said"),
    [
        ("haiku", "openai:gpt-4o", "opus", "family as Pro,"),
        ("openai:dolphin", "openai:Qwen/Qwen3-8B", "openai:qwq:32b", "family as Con,"),
        ("sonnet", "mine", "openai:qwen3", "family as Con,"),
        ("openai:m", "openai:m", "openai:m", "family as both"),
        ("openai:dolphin", "sonnet", "openai:phi4", None),
    ],
)
async def test_the_verdict_says_when_the_judge_is_kin_to_a_debater(stage, pro, con, judge, said):
    stage.database.with_name("hustings.toml").write_text('[models.mine]\nmodel = "qwen2.5:7b"')
    await stage.restart()
    state = await stage.finished(rounds=1, pro=pro, con=con, judge=judge)
    body = narrator_for(state).verdict(state.verdict).body
    assert said in body if said else "family" not in body


@pytest.mark.parametrize(
    ("quote", "speech", "shown"),
    [
        ("saves 3*4 tonnes", "It **saves** 3*4 tonnes a year", "saves 3*4 tonnes"),
        ("50% of drivers", ">50% of drivers switch", ">50% of drivers"),
        ("Cars are safe", "Cars are ~~safe~~ deadly", "Cars are ~~safe~~"),
        ("безопасно для детей", "Это небезопасно для детей", "небезопасно для детей"),
        ("应该禁止汽车", "城市不应该禁止汽车", "不应该禁止汽车"),
    ],
)
def test_a_quote_keeps_what_its_meaning_depends_on(quote, speech, shown):
    assert find_quote(quote, speech) == shown
