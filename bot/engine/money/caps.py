"""The limits that a match's spending counts against, and how each is named when it is reached."""

from dataclasses import dataclass
from decimal import ROUND_UP, Decimal

from hustings.bot.core.refusals import Code, Problem
from hustings.bot.core.terms import ARENA
from hustings.bot.engine.money.estimates import Amount
from hustings.bot.engine.policy import Budgets
from hustings.bot.engine.setup.communities import Preferences
from hustings.bot.report.text.money import exactly, in_cents

MATCHES_OF_TOKENS_A_DAY = 10
ARENA_PART = Decimal("0.25")  # of the host's day: of its tokens, and unless the operator says otherwise of its dollars
TOO_SMALL = {  # how a day's cap is named when all of it would not be enough, so that waiting is no cure
    Code.MEMBER_BUDGET: Code.MEMBER_BUDGET_TOO_SMALL,
    Code.COMMUNITY_BUDGET: Code.COMMUNITY_BUDGET_TOO_SMALL,
    Code.DAILY_BUDGET: Code.DAILY_BUDGET_TOO_SMALL,
}
SHORTFALLS = (
    Code.MATCH_BUDGET,
    Code.MATCH_BUDGET_WITH_RESEARCH,
    Code.MEMBER_BUDGET,
    Code.COMMUNITY_BUDGET,
    Code.DAILY_BUDGET,
    *TOO_SMALL.values(),
    Code.MATCH_TOKENS,
    Code.DAILY_TOKENS,
    Code.NO_PAID_CALLS,
)

Account = tuple[str, str]  # its kind, and whose it is
HOST: Account = ("host", "")


@dataclass(frozen=True, slots=True)
class Payer:
    match_id: str
    community: str | None = None
    member: str | None = None
    daily_only: bool = False  # for what no match's budget of dollars is to bar

    @property
    def match_account(self) -> Account:
        return ("match", self.match_id)

    @property
    def daily_accounts(self) -> list[Account]:
        in_chat = [("member", self.member), ("community", self.community)]
        return [*((kind, whose) for kind, whose in in_chat if whose), HOST]

    @property
    def accounts(self) -> list[Account]:
        return self.daily_accounts if self.daily_only else [self.match_account, *self.daily_accounts]


@dataclass(frozen=True, slots=True)
class Cap:
    code: Code
    account: Account
    limit: Decimal | None
    setting: str  # where it is changed

    @property
    def in_tokens(self) -> bool:
        return self.code in (Code.MATCH_TOKENS, Code.DAILY_TOKENS)

    @property
    def is_daily(self) -> bool:
        return self.account[0] != "match"

    def measure(self, amount: Amount) -> Decimal:
        return Decimal(amount.tokens) if self.in_tokens else amount.usd

    def shortfall(self, wanted: Amount, taken: Amount) -> Problem | None:
        if self.limit == 0 and not self.in_tokens and wanted:  # a call of unknown price may well be a paid one
            return Problem(Code.NO_PAID_CALLS, {"setting": self.setting})
        needed, used = self.measure(wanted), self.measure(taken)
        if self.limit is None or not needed or used + needed <= self.limit:
            return None
        left = max(self.limit - used, Decimal(0))
        figures: dict[str, str | int] = {"limit": int(self.limit), "needed": int(needed), "left": int(left)}
        if not self.in_tokens:
            figures = {"limit": exactly(self.limit), "needed": in_cents(needed, ROUND_UP), "left": in_cents(left)}
        code = TOO_SMALL.get(self.code, self.code) if needed > self.limit else self.code
        return Problem(code, {"setting": self.setting, **figures})


def caps_for(payer: Payer, budgets: Budgets, chosen: Preferences) -> list[Cap]:
    in_dollars = {
        "match": (Code.MATCH_BUDGET, budgets.match, chosen.match_budget),
        "member": (Code.MEMBER_BUDGET, budgets.member, chosen.member_budget),
        "community": (Code.COMMUNITY_BUDGET, budgets.community, chosen.community_budget),
        "host": (Code.DAILY_BUDGET, budgets.daily, None),
    }
    caps = []
    for account in payer.accounts:
        code, operators, admins = in_dollars[account[0]]
        if account == ("community", ARENA):
            caps.append(Cap(code, account, budgets.arena, "HUSTINGS_ARENA_BUDGET_USD"))
        elif admins is not None and (operators is None or admins < operators):
            caps.append(Cap(code, account, admins, "/settings"))
        else:
            caps.append(Cap(code, account, operators, f"HUSTINGS_{code.name}_USD"))
    tokens = None if budgets.unpriced_tokens is None else Decimal(budgets.unpriced_tokens)
    if tokens and payer.community == ARENA:
        share = tokens * MATCHES_OF_TOKENS_A_DAY * ARENA_PART
        caps.append(Cap(Code.DAILY_TOKENS, ("community", ARENA), share, "HUSTINGS_UNPRICED_TOKENS"))
    return [
        *caps,
        Cap(Code.MATCH_TOKENS, payer.match_account, tokens, "HUSTINGS_UNPRICED_TOKENS"),
        Cap(Code.DAILY_TOKENS, HOST, tokens and tokens * MATCHES_OF_TOKENS_A_DAY, "HUSTINGS_UNPRICED_TOKENS"),
    ]
