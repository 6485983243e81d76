"""A debate as one item of a list: who meets whom, and how it ended."""

import asyncio
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime

from hustings.bot.core.judging.two_legs import over_both_legs, walkover
from hustings.bot.core.outcomes import Reason, Status
from hustings.bot.core.seats import DRAW, TeamId
from hustings.bot.core.state import Match
from hustings.bot.core.terms import Kind
from hustings.bot.engine.runtime.host import Host
from hustings.bot.engine.viewing.access import page_path
from hustings.bot.locales import Words
from hustings.bot.report.narration.formats import both_legs_headline


@dataclass(frozen=True, slots=True)
class Listing:
    """Its texts are plain."""

    state: Match
    words: Words

    @property
    def path(self) -> str:
        return page_path(self.state.id)

    @property
    def created(self) -> datetime:
        return datetime.fromtimestamp(self.state.created_at, UTC)

    @property
    def status(self) -> Status:
        verdict = self.state.verdict
        is_forfeit = verdict and (verdict.reason is Reason.FORFEIT or walkover(self.state))
        return Status.COMPLETED if is_forfeit else self.state.status

    @property
    def teams(self) -> dict[TeamId, str]:
        """Each one's debaters, which is empty while nobody has sat down."""
        form, separator = self.state.format, self.words("layout.list_separator")
        return {
            team: separator.join(dict.fromkeys(filter(None, (self.state.seats[r].name for r in form.members(team)))))
            for team in (form.teams if self.state.terms.kind is Kind.DEBATE else ())
        }

    @property
    def winner(self) -> TeamId | None:
        verdict = self.state.verdict
        return verdict.team if verdict and not verdict.voided else None

    @property
    def result(self) -> str:
        verdict = self.state.verdict
        if team := walkover(self.state):
            return self.words("listing.forfeit", name=self.teams[team])
        if verdict is None or self.status is not Status.COMPLETED or not self.teams:
            return ""
        if verdict.voided:
            return self.words("voided.short")
        if self.winner:
            how = verdict.reason if verdict.reason in (Reason.FORFEIT, Reason.RESIGNED) else Reason.COMPLETED
            return self.words(f"listing.{how}", name=self.teams[self.winner])
        return self.words("listing.draw" if verdict.winner == DRAW else "profile.undecided")

    @property
    def over_both_legs(self) -> str:
        """The winner of a second leg may have lost the two together."""
        totals = over_both_legs(self.state)
        if not totals or (self.state.verdict and self.state.verdict.voided):
            return ""
        return both_legs_headline(totals, self.teams, self.words)


async def public_listings(host: Host, match_ids: Iterable[str], words: Words) -> dict[str, Listing]:
    """By id, in that order, without any that is private or has been erased."""
    states = (live.outside_view for live in await asyncio.gather(*map(host.find, match_ids)) if live)
    return {state.id: Listing(state, words) for state in states if state.terms.public}
