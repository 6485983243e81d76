"""`/spend`, and what a chat is told when money runs short."""

import asyncio
import re
from decimal import ROUND_UP, Decimal

import pytest

from hustings.bot.engine.money.caps import Payer
from tests.support.clock import until
from tests.support.provider import Say
from tests.support.rooms import as_read
from tests.support.stage import TOPIC

pytestmark = pytest.mark.on_one_platform

LIFTED = {f"HUSTINGS_{name}_BUDGET_USD": "none" for name in ("MATCH", "MEMBER", "COMMUNITY", "DAILY")}


def figures(answer, label):
    (line,) = (line for line in answer.splitlines() if label in line)
    return [Decimal(amount) for amount in re.findall(r"\$([\d.]+)", line)]


def up_to_cents(usd):
    return usd.quantize(Decimal("0.01"), ROUND_UP)


async def cost_of_a_debate(room, stage, **options):
    before = {debit.match_id for debit in await stage.host.store.ledger.debits(0, ())}
    await room.ask("debate", topic=TOPIC, rounds=1, **options)
    await until(lambda: not stage.host.live)
    (debit,) = (each for each in await stage.host.store.ledger.debits(0, ()) if each.match_id not in before)
    return up_to_cents(debit.usd)


@pytest.mark.on_every_platform
async def test_spend_shows_the_member_the_community_and_the_match_until_the_day_turns(room, stage, clock):
    cost = await cost_of_a_debate(room, stage)
    answer = await room.command("spend")
    assert figures(answer, "You, today") == [cost, 3 - cost, 3]
    assert figures(answer, "This community") == [cost, 10 - cost, 10]
    assert figures(answer, "This match (ended)") == [cost]
    assert ("budgets next renew" in answer, "hold" in answer, "token" in answer) == (True, False, False)
    assert figures(await room.command("spend", room.guest), "You, today") == [0, 3, 3]
    await stage.restart(down_for=24 * 3600, **LIFTED)
    answer = await room.command("spend")
    assert (answer.count("$0.00 spent, no cap"), figures(answer, "This match")) == (2, [cost])


@pytest.mark.not_in_the_web_room("is one community")
@pytest.mark.on_every_platform
async def test_spend_hides_other_communities_yet_says_truly_what_is_left(room, stage):
    await stage.restart(HUSTINGS_DAILY_BUDGET_USD="1.50")
    cost = await cost_of_a_debate(room, stage, elsewhere=True)
    answer = await room.command("spend")
    assert figures(answer, "You, today") == [cost, 3 - cost, 3]
    assert figures(answer, "This community") == [0, 10, 10]
    assert figures(answer, "host's own daily budget") == [Decimal("1.5") - cost]
    assert ("elsewhere" in answer, "This match" in answer) == (True, False)


async def test_spend_shows_what_a_running_match_holds_and_tokens_of_unknown_price(room, stage, provider):
    await stage.restart(HUSTINGS_ALLOWED_MODELS="sonnet,openai:unheard-of")
    provider.will("con", Say(asyncio.Event()))
    await room.start("debate", TOPIC, pro="openai:unheard-of")
    await until(lambda: provider.asked("con"))
    answer = await room.command("spend")
    held, left, limit = figures(answer, "This community")
    assert (held > 0, held + left, limit) == (True, 10, 10)
    assert "3,300 tokens of unknown price, $2.00 left of $2.00" in answer
    assert "more tokens today" in answer


async def test_spend_adds_up_after_a_call_is_stopped(room, stage, provider):
    provider.will("con", Say(asyncio.Event()))
    await room.start("debate", TOPIC)
    await until(lambda: provider.asked("con"))
    await room.command("stop")
    await until(lambda: not any(each.held for each in stage.host.budget.balances(Payer(""))))
    answer = await room.command("spend")
    for label, budget in (("You, today", 3), ("This community", 10)):
        *parts, limit = figures(answer, label)
        assert (len(parts), sum(parts), limit) == (3, budget, budget)


async def test_a_debate_is_refused_with_the_name_of_its_limit(room, stage, provider):
    await room.command("settings", room.admin, member_budget="0.01")
    assert re.search(r"member's daily budget of \$0\.01.*/settings", as_read(await room.start("debate", TOPIC)))
    await room.command("settings", room.admin, member_budget="default")
    await stage.restart(HUSTINGS_DAILY_BUDGET_USD="0.01")
    assert re.search(
        r"host's daily budget of \$0\.01.*HUSTINGS_DAILY_BUDGET_USD", as_read(await room.start("debate", TOPIC))
    )
    assert provider.requests == []


async def test_a_debate_that_closes_early_says_why_and_gives_its_verdict(room):
    await room.command("settings", room.admin, match_budget="0.01")
    needed = re.search(r"could cost \$([\d.]+\d)", as_read(await room.start("debate", TOPIC, rounds=20)))[1]
    await room.command("settings", room.admin, match_budget=needed)
    await room.start("debate", TOPIC, rounds=20)
    verdict = as_read(room.text(await room.card_in_chat("Verdict")))
    for expected in ("Closed early, after round", f"match budget of ${needed}", "wins", "It turned on cost."):
        assert expected in verdict


@pytest.mark.on_every_platform
async def test_three_rounds_are_six_speeches_and_other_counts_are_refused_with_the_range(room, provider):
    for rounds in (0, -1, 999, "three"):
        assert "from 1 to 20" in await room.start("debate", TOPIC, rounds=rounds)
    await room.start("debate", TOPIC, rounds=3)
    await room.card_in_chat("Verdict")
    speakers = re.findall(r"Round (\d)/3 · (Pro|Con)", "\n".join(room.headings()))
    assert speakers == [(number, side) for number in "123" for side in ("Pro", "Con")]
    assert (len(provider.asked("pro")), len(provider.asked("con"))) == (3, 3)
