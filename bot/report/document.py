"""The whole report of a match, as a Markdown file: the outcome first, then the record, then the statistics."""

from collections.abc import Sequence

from hustings.bot.core.events import Event
from hustings.bot.core.outcomes import DIMENSIONS, Miss, Scorecard, Speech
from hustings.bot.core.scoring import dimension_score, round_total
from hustings.bot.core.seats import SIDES, Role
from hustings.bot.core.state import Match
from hustings.bot.report.contained import contained, quoted
from hustings.bot.report.debate import DebateNarrator
from hustings.bot.report.markdown import literal
from hustings.bot.report.minutes import minutes, title, unfinished
from hustings.bot.report.narrators import narrator_for
from hustings.bot.report.passages import paragraphs
from hustings.bot.report.statistics import statistics
from hustings.bot.report.tables import table
from hustings.storage.tables import CallRow


def report(state: Match, events: Sequence[Event], calls: Sequence[CallRow] | None) -> str:
    """Of a match, ended or not. With None for `calls`, it has no statistics.

    Every speech is parsed, so a host calls it off the event loop.
    """
    narrator = narrator_for(state)
    record = _debate(narrator) if isinstance(narrator, DebateNarrator) else minutes(state, events).rstrip()
    return paragraphs(record, None if calls is None else statistics(narrator, events, calls)) + "\n"


def _debate(narrator: DebateNarrator) -> str:
    return paragraphs(
        title(narrator),
        _outcome(narrator),
        f"## {narrator.words('report.seats')}",
        narrator.seating(frozenset()),
        *(_round(narrator, number) for number in range(1, narrator.state.terms.rounds + 1)),
    )


def _outcome(narrator: DebateNarrator) -> str:
    if narrator.state.verdict is None:
        return paragraphs(f"## {narrator.words('report.no_verdict_yet')}", unfinished(narrator), narrator.standing())
    passage = narrator.verdict(narrator.state.verdict)
    return paragraphs(f"## {passage.heading}", contained(passage.body.removeprefix(narrator.motion()).strip()))


def _round(narrator: DebateNarrator, number: int) -> str:
    state, words = narrator.state, narrator.words
    missed = (miss for miss in state.misses if miss.round == number and miss.role in SIDES)
    turns: list[Speech | Miss] = [*state.speeches_in(number), *missed]
    parts = []
    for turn in sorted(turns, key=lambda each: each.turn):
        parts.append(f"### {narrator.role(turn.role)} · {literal(state.seats[turn.role].name)}")
        parts.append(quoted(turn.text) if isinstance(turn, Speech) else narrator.miss(turn).body)
    for card in state.scorecards:
        if card.round == number:
            parts += [f"### {words('report.scores')}", _scores(narrator, card)]
    return paragraphs(f"## {narrator.in_round('report.round', number)}", *parts) if parts else ""


def _scores(narrator: DebateNarrator, card: Scorecard) -> str:
    words = narrator.words
    if card.unjudged:
        return words(f"unjudged.{card.unjudged}")

    def row(side: Role) -> list[str]:
        scores = (
            f"{float(dimension_score(card, side, name)):g}" if card.marks_for(side) else "–" for name in DIMENSIONS
        )
        return [narrator.role(side), *scores, f"**{round_total(card, side)}**"]

    header = [words("report.side"), *(words(f"dimension.{name}") for name in DIMENSIONS), words("report.score")]
    running = narrator.so_far(card.round) if card.round > 1 else None
    return paragraphs(
        table(header, [row(side) for side in SIDES]), narrator.caveat(card), narrator.ballots(card), running
    )
