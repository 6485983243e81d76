"""Whether the host's settings let the arena hold a tie at all. If they don't, coming back tomorrow is no cure."""

from dataclasses import replace

from hustings.bot.core import decide
from hustings.bot.core.refusals import Problem, Refusal
from hustings.bot.core.terms import ARENA
from hustings.bot.engine.arena import legs
from hustings.bot.engine.money.budget import Budget
from hustings.bot.engine.money.caps import Payer
from hustings.bot.engine.money.estimates import Amount
from hustings.bot.engine.runtime.host import Host


def why_no_tie(host: Host, house_model: str | None = None) -> Problem | None:
    """Between two bots, or against this model, on a day when nothing has been spent."""
    try:
        terms = legs.first_leg(host, ARENA, ARENA)
        if house_model:
            first, *others = terms.seats
            terms = replace(terms, seats=(legs.house_seat(host, house_model, first), *others))
    except Refusal as refusal:
        return refusal.problem
    unspent = Budget(host.models, host.clock, host.policy.budgets, host.communities)
    likely = legs.likely_for_both(host, terms)
    daily = (each.cap.shortfall(likely, Amount()) for each in unspent.balances(Payer("", ARENA)) if each.cap.is_daily)
    return next(filter(None, daily), None) or unspent.admit(decide.create(terms, host.clock.now())[1])
