"""How each moment of a match looks in a terminal."""

from dataclasses import dataclass
from decimal import Decimal

from rich import box
from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.table import Table
from rich.text import Text

from hustings.adapters.terminal.typeset import Prose, Wrapped
from hustings.bot.core.events import Event, MatchEnded, RoundScored
from hustings.bot.core.judging.scoring import criterion_score, match_total, round_total
from hustings.bot.core.outcomes import MAX_SCORE, Scorecard
from hustings.bot.formats.public_names import Role
from hustings.bot.report.narration.debate import DebateNarrator
from hustings.bot.report.narration.passages import Narrator, Passage

_COLOURS = {Role.PRO: "cyan", Role.CON: "magenta", Role.JUDGE: "yellow"}
_WIDTH_FOR_BARS = 56


def colour(role: Role | None) -> str:
    return _COLOURS[role.colour] if role else "none"


@dataclass(frozen=True, slots=True)
class Heading:
    passage: Passage

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        line = Text(style=colour(self.passage.role)).append(self.passage.heading, "bold")
        if (room := options.max_width - line.cell_len - 1) > 0:
            line.append(" " + "─" * room, "dim")
        yield Wrapped(line)


def of_passage(passage: Passage) -> RenderableType:
    return Group(Heading(passage), Prose(passage.body, colour(passage.role)))


def of_event(narrator: Narrator, event: Event, passage: Passage) -> RenderableType:
    if isinstance(event, RoundScored) and isinstance(narrator, DebateNarrator) and not event.scorecard.unjudged:
        return Group(Heading(passage), _Scores(narrator, event.scorecard))
    if isinstance(event, MatchEnded):  # the host's words, and not those of the side whose colour it has
        return Group(Heading(passage), Prose(passage.body))
    return of_passage(passage)


def aside(text: str) -> RenderableType:
    return Wrapped(Text(text, style="dim"))


@dataclass(frozen=True, slots=True)
class _Scores:
    narrator: DebateNarrator
    card: Scorecard

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        words, card = self.narrator.words, self.card
        yield self._table(bars=options.max_width >= _WIDTH_FOR_BARS * len(card.lineup) // 2)
        for side in card.lineup:
            if remarks := self.narrator.remarks(card, side) if card.marks_for(side) else [words("scorecard.missed")]:
                label = words("terminal.label", label=self.narrator.role(side))
                yield Wrapped(
                    Text.assemble((label, f"bold {colour(self.narrator.shown_as(side))}"), words.sentences(*remarks))
                )
        if caveat := self.narrator.caveat(card):
            yield Wrapped(Text(caveat, style="italic"))

    def _table(self, *, bars: bool) -> Table:
        words, card = self.narrator.words, self.card
        table = Table("", box=box.ROUNDED, border_style="dim")
        for side in card.lineup:
            table.add_column(
                Text(self.narrator.role(side), colour(self.narrator.shown_as(side))),
                style=colour(self.narrator.shown_as(side)),
                min_width=4,
            )
        for name, title in self.narrator.criteria().items():
            scores = (criterion_score(card, side, name) if card.marks_for(side) else None for side in card.lineup)
            table.add_row(Text(title), *(_score(score, bar=bars) for score in scores))
        table.add_section()
        table.add_row(words("terminal.round"), *(_score(round_total(card, side)) for side in card.lineup), style="bold")
        if card.round > 1:
            cards = [each for each in self.narrator.state.scorecards if each.round <= card.round]
            table.add_row(
                words("terminal.so_far"), *(_score(match_total(cards, side)) for side in card.lineup), style="bold"
            )
        return table


def _score(score: Decimal | None, *, bar: bool = False) -> Text:
    if score is None:
        return Text("   -")
    return Text(f"{score:>4}" + (" " + ("■" * int(score + Decimal("0.5"))).ljust(MAX_SCORE) if bar else ""))
