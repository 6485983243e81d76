"""`/spend`. What was spent is this community's alone, and what is left is under every cap that applies."""

import math
from collections.abc import Iterable
from decimal import Decimal

from hustings.adapters.chat.errand import Errand
from hustings.bot.core.refusals import Code
from hustings.bot.core.state import Match
from hustings.bot.engine.budget import DAY_SECONDS, Balance
from hustings.bot.engine.caps import Payer
from hustings.bot.locales import Words
from hustings.bot.report.money import dollars, exactly, in_cents
from hustings.bot.report.passages import paragraphs
from hustings.storage.ledger import Outlay

_NO_CAP = Decimal("Infinity")
_DAILY = (Code.MEMBER_BUDGET, Code.COMMUNITY_BUDGET, Code.DAILY_BUDGET)  # each lies within the next


async def spend(errand: Errand) -> None:
    host, visit, words = errand.host, errand.visit, errand.words
    now, ledger = host.clock.now(), host.store.ledger
    midnight = now - now % DAY_SECONDS
    today = await ledger.outlays_since(midnight, visit.community, visit.member.id)
    ours = [each for each in today if each.community == visit.community]
    mine = [each for each in ours if each.member == visit.member.id]
    live = await errand.nearest_match()
    of_match = await ledger.outlays_on(live.id) if live else []

    balances = _balances(errand, "", visit.member.id)
    member, community, whole_host = (_free(balances[code]) for code in _DAILY)
    lines = [
        _line(words, "member", mine, balances[Code.MEMBER_BUDGET], min(member, community, whole_host)),
        _line(words, "community", ours, balances[Code.COMMUNITY_BUDGET], min(community, whole_host)),
        _match_line(errand, live.state, of_match) if live else "",
    ]
    held, tokens = balances[Code.COMMUNITY_BUDGET].held, _free(balances[Code.DAILY_TOKENS])
    elsewhere = any(each.community != visit.community for each in today)
    remarks = words.sentences(
        words("spending.held", usd=dollars(held)) if held else "",
        words("spending.host_is_tighter") if whole_host < community else "",
        words("spending.counts_elsewhere") if elsewhere and member.is_finite() else "",
        words("spending.tokens_left", number=f"{tokens:,.0f}") if _unpriced(ours) and tokens.is_finite() else "",
    )
    renewal = words("spending.renews", wait=words.duration(math.ceil((midnight + DAY_SECONDS - now) / 60) * 60))
    errand.answers.append(paragraphs(words("spending.heading"), "\n".join(filter(None, lines)), remarks, renewal))


def _balances(errand: Errand, match_id: str, member: str) -> dict[Code, Balance]:
    payer = Payer(match_id, errand.visit.community, member)
    return {balance.cap.code: balance for balance in errand.host.budget.balances(payer)}


def _free(balance: Balance) -> Decimal:
    limit = balance.cap.limit
    return _NO_CAP if limit is None else max(limit - balance.spent - balance.held, Decimal(0))


def _match_line(errand: Errand, state: Match, outlays: list[Outlay]) -> str:
    if state.ended or state.terms.origin is None:
        return _labelled(errand.words, "ended_match", _spent(errand.words, outlays))
    balances = _balances(errand, state.id, state.terms.origin.starter.id)
    own = balances[Code.MATCH_BUDGET]
    left = own.held + min(_free(balances[code]) for code in (Code.MATCH_BUDGET, *_DAILY))  # what it holds is its own
    return _line(errand.words, "match", outlays, own, left)


def _line(words: Words, whose: str, outlays: list[Outlay], own: Balance, left: Decimal) -> str:
    if left.is_infinite():
        rest = words("spending.no_cap")
    elif own.cap.limit is None:
        rest = words("spending.left", left=in_cents(left))
    else:
        rest = words("spending.left_of", left=in_cents(left), limit=exactly(own.cap.limit))
    return _labelled(words, whose, words("spending.both", spent=_spent(words, outlays), left=rest))


def _labelled(words: Words, whose: str, text: str) -> str:
    return "- " + words("layout.labelled", label=words(f"spending.{whose}"), text=text)


def _spent(words: Words, outlays: list[Outlay]) -> str:
    usd, tokens = sum((each.usd for each in outlays), Decimal(0)), _unpriced(outlays)
    key = "spent" if not tokens else "spent_and_unpriced" if usd else "unpriced"
    return words(f"spending.{key}", usd=dollars(usd), tokens=words.count("token", tokens))


def _unpriced(outlays: Iterable[Outlay]) -> int:
    return sum(each.unpriced_tokens for each in outlays)
