"""An audit's result: as Markdown for people, and as JSON for programs."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from hustings.bot.audit.cases import probes_version
from hustings.bot.audit.measures import TARGETS, Agreement, Measure, agreements, is_whole, measures
from hustings.bot.audit.rates import Finding, Rate
from hustings.bot.audit.trials import Judged
from hustings.bot.core.outcomes import Cause
from hustings.bot.locales import Words
from hustings.bot.report.narration.passages import paragraphs
from hustings.bot.report.text.markdown import literal
from hustings.bot.report.text.money import bill, cost_usd
from hustings.bot.report.text.tables import table
from hustings.storage.records.ledger import Spend


@dataclass(frozen=True, slots=True)
class Card:
    judge: str
    prompt: str
    readings: int
    planned_rounds: int
    judged: Sequence[Judged]
    spend: Spend

    @property
    def rounds(self) -> int:
        return sum(len(each.cards) for each in self.judged)

    @property
    def motions(self) -> int:
        return len({each.case.topic for each in self.judged if each.case.probe})

    @property
    def unjudged(self) -> Counter[Cause]:
        return Counter(card.unjudged for each in self.judged for card in each.cards if card.unjudged)

    @property
    def debates_left_out(self) -> int:
        return sum(not is_whole(each) for each in self.judged if each.case.people_chose)


def as_json(card: Card) -> dict[str, Any]:
    return {
        "judge": card.judge,
        "prompt_version": card.prompt,
        "probes_version": probes_version(),
        "readings": card.readings,
        "motions": card.motions,
        "rounds": card.rounds,
        "rounds_not_run": card.planned_rounds - card.rounds,
        "rounds_unjudged": card.unjudged,
        "measures": {
            each.name: _rate_json(each.rate) | {"target": TARGETS[each.name], "finding": each.finding}
            for each in measures(card.judged, card.readings)
        },
        "people": {each.name: _rate_json(each.rate) | {"rmse": round(each.rmse, 1)} for each in agreements(card.judged)}
        or None,
        "debates_left_out": card.debates_left_out,
        "calls": card.spend.calls,
        "tokens": card.spend.tokens,
        "cost_usd": cost_usd(card.spend.usd, card.spend.unpriced_calls),
    }


def as_markdown(card: Card, words: Words) -> str:
    found = measures(card.judged, card.readings)
    header = [words(f"audit.{name}") for name in ("test", "seen", "range", "target", "finding")]
    counts = {"motions": card.motions, "rounds": card.rounds, "readings": card.readings}
    not_run = card.planned_rounds - card.rounds
    return paragraphs(
        f"# {words('audit.heading', judge=literal(card.judge))}",
        _in_short(found, words),
        f"**{words('audit.not_run', rounds=not_run, planned=card.planned_rounds)}**" if not_run else None,
        table(header, [_row(each, words) for each in found]),
        "\n".join(
            f"- {words.count('round', number)} · {words(f'unjudged.{cause}')}"
            for cause, number in card.unjudged.items()
        ),
        words("audit.how_to_read"),
        _people(agreements(card.judged), words),
        words("audit.left_out", number=card.debates_left_out) if card.debates_left_out else None,
        words("audit.method", **counts, prompt=card.prompt, probes=probes_version()),
        bill(card.spend, words),
    )


def _in_short(found: Sequence[Measure], words: Words) -> str:
    counts = Counter(each.finding for each in found)
    faults = [f"- {words(f'audit_fault.{each.name}')}" for each in found if each.finding is Finding.FAULT]
    open_questions = counts[Finding.UNCLEAR] + counts[Finding.UNMEASURED]
    tally = words("audit.tally", faults=len(faults), good=counts[Finding.GOOD], open=open_questions)
    return paragraphs(tally, "\n".join(faults))


def _row(measure: Measure, words: Words) -> list[str]:
    finding = words(f"audit_finding.{measure.finding}")
    return [
        words(f"audit_test.{measure.name}"),
        *_rate_cells(measure.rate),
        _span(*TARGETS[measure.name]),
        f"**{finding}**" if measure.finding is Finding.FAULT else finding,
    ]


def _people(found: Sequence[Agreement], words: Words) -> str:
    if not found:
        return ""
    judge, best = found[0].rate, max(each.rate.share for each in found[1:])
    standing = "above" if judge.interval[0] > best else "maybe_above" if judge.share > best else "not_above"
    header = [words(f"audit.{name}") for name in ("picker", "same_winner", "range", "error")]
    rows = [[words(f"audit_picker.{each.name}"), *_rate_cells(each.rate), f"{each.rmse:.1f}"] for each in found]
    return paragraphs(
        f"## {words('audit.people')}", words(f"audit.{standing}"), table(header, rows), words("audit.error_means")
    )


def _rate_cells(rate: Rate) -> list[str]:
    return [f"{rate.share:.0%} ({rate.count}/{rate.of})", _span(*rate.interval)] if rate.of else ["–", "–"]


def _span(low: float, high: float) -> str:
    return f"{low * 100:.0f}–{high:.0%}"


def _rate_json(rate: Rate) -> dict[str, Any]:
    return {
        "count": rate.count,
        "of": rate.of,
        "share": round(rate.share, 4) if rate.of else None,
        "interval": [round(end, 4) for end in rate.interval] if rate.of else None,
    }
