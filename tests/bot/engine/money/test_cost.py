"""Known usage, through the real SDKs, against prices copied from the providers' own lists."""

from collections import Counter
from decimal import Decimal
from pathlib import Path

from hustings.bot.engine.money.caps import Payer
from tests.support.provider import Fail, Say

# Microdollars: the stand-in's tokens times USD a million tokens.
SONNET_PROMPT = 1000 * 2 + 2000 * Decimal("0.10") + 400 * Decimal("2.50")
SONNET = SONNET_PROMPT + 300 * 10
OPUS = 1000 * 4 + 2000 * Decimal("0.20") + 400 * 5 + 300 * 20
MINE = 1000 * Decimal("0.27") + 2000 * Decimal("0.07") + 300 * Decimal("1.10")


async def test_cost_is_exact_by_call_role_round_and_match(stage, provider, clock):
    Path("hustings.toml").write_text("[models.mine]\nprice = { input = 0.27, output = 1.10, cache_read = 0.07 }")
    await stage.restart()
    provider.will("pro", Fail(529), Say("Twelve chars", fault="drop"))
    provider.will("ballot", "No scores here.")
    live = await stage.debate(rounds=2, pro="sonnet", con="mine", judge="opus")
    await clock.run_until(lambda: live.state.ended)

    costs = Counter()
    for call in await stage.host.store.ledger.calls(live.id):
        costs[call.role, call.round] += Decimal(call.picodollars) / 10**6
    broken = SONNET_PROMPT + (1 + 12 // 4) * 10  # the one token announced, and an estimate of those that came
    assert costs == {
        ("pro", 1): 0 + broken + SONNET,
        ("con", 1): MINE,
        ("judge", 1): 3 * OPUS,  # two readings, and a second try
        ("pro", 2): SONNET,
        ("con", 2): MINE,
        ("judge", 2): 3 * OPUS,  # two readings, and the summary
    }
    total = (broken + 2 * SONNET + 2 * MINE + 6 * OPUS) / 10**6
    assert (await stage.host.store.ledger.spend(live.id)).usd == total
    (cut_off,) = (call for call in await stage.host.store.ledger.calls(live.id) if call.estimated)
    counted = total + Decimal(cut_off.most_picodollars - cut_off.picodollars) / 10**12
    for _ in ("as counted", "as read back"):
        today = stage.host.budget.balances(Payer(""))[1]
        assert (today.cap.setting, today.spent, today.held) == ("HUSTINGS_DAILY_BUDGET_USD", counted, 0)
        await stage.restart()
