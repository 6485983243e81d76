"""`/spend`. On each line, the figures add up to the budget."""

from collections.abc import Iterable
from dataclasses import replace
from decimal import ROUND_UP, Decimal

from hustings.adapters.chat.inbound.request_context import RequestContext
from hustings.adapters.chat.times import budgets_renew
from hustings.bot.core.refusals import Code
from hustings.bot.core.state import Match
from hustings.bot.core.terms import ARENA
from hustings.bot.engine.money.budget import DAY_SECONDS, Balance
from hustings.bot.engine.money.caps import Payer
from hustings.bot.engine.viewing.access import ROOM_PLATFORM
from hustings.bot.locales import Words
from hustings.bot.report.narration.passages import paragraphs
from hustings.bot.report.text.money import exactly, in_cents
from hustings.storage.records.ledger import Outlay

_NO_CAP = Decimal("Infinity")
_DAILY = (Code.MEMBER_BUDGET, Code.COMMUNITY_BUDGET, Code.DAILY_BUDGET)  # each lies within the next


async def spend(context: RequestContext) -> None:
    host, visit, words = context.host, context.visit, context.words
    now, ledger = host.clock.now(), host.store.ledger
    midnight = now - now % DAY_SECONDS
    today = await ledger.outlays_since(midnight, visit.community, visit.member.id)
    ours = [each for each in today if each.community == visit.community]
    mine = [each for each in today if each.member == visit.member.id]
    live = await context.nearest_match()
    of_match = await ledger.outlays_on(live.id) if live else []

    balances = _balances(context, Payer("", visit.community, visit.member.id))
    member, community, whole_host = (_free(balances[code]) for code in _DAILY)
    lines = [
        _line(words, "member", mine, balances[Code.MEMBER_BUDGET]),
        _line(words, "community", ours, balances[Code.COMMUNITY_BUDGET]),
        _match_line(context, live.inside_view, of_match) if live else "",
        await _arena_line(context, midnight),
    ]
    tokens, elsewhere = _free(balances[Code.DAILY_TOKENS]), any(each.community != visit.community for each in mine)
    remarks = words.sentences(
        words("spending.held") if balances[Code.COMMUNITY_BUDGET].held else "",
        words("spending.host_is_tighter", left=in_cents(whole_host)) if whole_host < community else "",
        words("spending.community_is_tighter") if community < member < _NO_CAP and community <= whole_host else "",
        words("spending.counts_elsewhere") if elsewhere else "",
        words("spending.tokens_left", number=f"{tokens:,.0f}") if _unpriced(ours) and tokens.is_finite() else "",
    )
    renewal = budgets_renew(host, visit.community, words)
    context.answers.append(paragraphs(words("spending.heading"), "\n".join(filter(None, lines)), remarks, renewal))


def _balances(context: RequestContext, payer: Payer) -> dict[Code, Balance]:
    return {balance.cap.code: balance for balance in context.host.budget.balances(payer)}


def _free(balance: Balance) -> Decimal:
    limit = balance.cap.limit
    return _NO_CAP if limit is None else max(limit - balance.spent - balance.held, Decimal(0))


def _match_line(context: RequestContext, state: Match, outlays: list[Outlay]) -> str:
    if state.ended or state.terms.origin is None:
        return _labelled(context.words, "ended_match", _spent(context.words, outlays))
    payer = Payer(state.id, context.visit.community, state.terms.origin.starter.id)
    own = _balances(context, payer)[Code.MATCH_BUDGET]
    return _line(context.words, "match", outlays, replace(own, held=Decimal(0)))  # what it holds is its own to use


async def _arena_line(context: RequestContext, midnight: float) -> str:
    """For the operator, who pays for it."""
    host, visit = context.host, context.visit
    if not (host.arena and (visit.is_operator or (visit.is_admin and visit.origin.platform == ROOM_PLATFORM))):
        return ""
    outlays = await host.store.ledger.outlays_since(midnight, ARENA, ARENA)
    return _line(context.words, "arena", outlays, _balances(context, Payer("", ARENA))[Code.COMMUNITY_BUDGET])


def _line(words: Words, whose: str, outlays: list[Outlay], balance: Balance) -> str:
    """In whole cents, with what is left worked out from the others as they are shown."""
    parts, limit = [_spent(words, outlays)], balance.cap.limit
    if limit is None:
        parts.append(words("spending.no_cap"))
    else:
        spent = _up_to_cents(_usd(outlays))
        cut_off = max(_up_to_cents(balance.spent) - spent, Decimal(0))
        held = min(_up_to_cents(balance.held), max(limit - spent - cut_off, Decimal(0)))
        parts += [words("spending.cut_off", usd=exactly(cut_off))] if cut_off else []
        parts += [words("spending.set_aside", usd=exactly(held))] if held else []
        left = limit - spent - cut_off - held  # below 0 only if the limit was lowered since
        parts.append(
            words(f"spending.{'over' if left < 0 else 'left_of'}", usd=exactly(abs(left)), limit=exactly(limit))
        )
    return _labelled(words, whose, words("spending.separator").join(parts))


def _up_to_cents(usd: Decimal) -> Decimal:
    return usd.quantize(Decimal("0.01"), ROUND_UP)


def _usd(outlays: Iterable[Outlay]) -> Decimal:
    return sum((each.usd for each in outlays), Decimal(0))


def _labelled(words: Words, whose: str, text: str) -> str:
    return "- " + words("layout.labelled", label=words(f"spending.{whose}"), text=text)


def _spent(words: Words, outlays: list[Outlay]) -> str:
    usd, tokens = _usd(outlays), _unpriced(outlays)
    key = "spent" if not tokens else "spent_and_unpriced" if usd else "unpriced"
    return words(f"spending.{key}", usd=in_cents(usd, ROUND_UP), tokens=words.count("token", tokens))


def _unpriced(outlays: Iterable[Outlay]) -> int:
    return sum(each.unpriced_tokens for each in outlays)
