"""The state of a match in the library's public types."""

from collections.abc import Collection
from typing import cast

from hustings.adapters.library import events
from hustings.bot.core import outcomes
from hustings.bot.core.format import Task
from hustings.bot.core.judging.scoring import (
    any_ballot,
    dimension_score,
    main_quote,
    main_reasons,
    match_total,
    round_total,
)
from hustings.bot.core.outcomes import DIMENSIONS, Scorecard, Summary
from hustings.bot.core.seats import SIDES, Role
from hustings.bot.core.state import Match
from hustings.bot.report.narration.formats import FormatNarrator
from hustings.bot.report.narration.narrators import narrator_for
from hustings.bot.report.text.markdown import plain
from hustings.bot.report.text.money import cost_usd
from hustings.storage.records.ledger import Spend
from hustings.storage.tables import CallRow


def role(of: Role) -> events.Role:
    return of.value


def config(state: Match) -> events.Config:
    terms, seats = state.terms, {role(each): seat.name for each, seat in state.seats.items()}
    form, rules = terms.format.value, FormatNarrator(state).rules()
    return events.Config(terms.id, terms.kind.value, terms.topic, terms.rounds, terms.language, seats, form, rules)


def speech(state: Match, turn_id: int, text: str) -> events.Speech:
    step = state.step_of(turn_id)
    held_in = min(step.round, state.round)  # an early ending is part of the last round held
    return events.Speech(role(state.turn_roles[turn_id - 1]), held_in, str(step.task), text)


def scores(card: Scorecard) -> dict[events.Role, events.Score]:
    return {
        role(side): events.Score(
            **{name: float(dimension_score(card, side, name)) for name in DIMENSIONS},
            total=float(round_total(card, side)),
            reason=" ".join(main_reasons(card, side)),
            quote=main_quote(card, side),
        )
        for side in SIDES
        if not card.unjudged
    }


def verdict(state: Match, given: outcomes.Verdict) -> events.Verdict:
    narrator, wrap_up = narrator_for(state), state.speech_for(Task.WRAP_UP)
    summary = given.summary or Summary(wrap_up.text if wrap_up else "")
    problem = narrator.why_it_ended(given)
    return events.Verdict(
        winner=None if given.winner is outcomes.Winner.NONE else cast(events.Winner, given.winner.value),
        reason=given.reason.value,
        headline=plain(narrator.result(given)),
        summary=summary.text,
        totals={
            role(side): float(match_total(state.scorecards, side)) for side in SIDES if any_ballot(state.scorecards)
        },
        strengths={"pro": summary.pro_strengths, "con": summary.con_strengths} if given.summary else {},
        key_moments=summary.key_moments,
        problem=problem and plain(problem),
    )


def spend(calls: Collection[CallRow]) -> events.Spend:
    total = Spend.of(calls)
    return events.Spend(total.calls, total.tokens, cost_usd(total.usd, total.unpriced_calls))


def assignments(state: Match) -> tuple[events.Assignment, ...]:
    return tuple(
        events.Assignment(role(each.owner), each.deliverable, each.test, each.progress.value, each.result)
        for each in state.assignments
    )
