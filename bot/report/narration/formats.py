"""What a format, an audience and a rematch add to the telling of a debate."""

from collections.abc import Mapping
from dataclasses import replace
from decimal import Decimal

from hustings.bot.core.events import Event, VoteClosed, VoteOpened
from hustings.bot.core.judging.audience import BEFORE, SIDES_OF_A_MOTION, Stance, Swing
from hustings.bot.core.judging.scoring import match_total
from hustings.bot.core.judging.two_legs import adds_up_legs, over_both_legs, same_debaters, walkover
from hustings.bot.core.outcomes import Reason, Verdict
from hustings.bot.core.seats import NO_WINNER, SeatId, TeamId
from hustings.bot.core.state import Turn
from hustings.bot.core.terms import FirstLeg
from hustings.bot.formats.public_names import SIDE_OF
from hustings.bot.locales import Words
from hustings.bot.report.narration.arena import for_the_tie
from hustings.bot.report.narration.debate import DebateNarrator
from hustings.bot.report.narration.passages import Passage, paragraphs
from hustings.bot.report.text.markdown import literal


class FormatNarrator(DebateNarrator):
    """`tell` has a passage for VoteOpened and VoteClosed, and none for what is sealed or for a vote cast."""

    def tell(self, event: Event) -> Passage | None:
        match event:
            case VoteOpened():
                return self.vote_opened(event.number)
            case VoteClosed():
                return self.vote_closed(event.number)
            case _:
                return super().tell(event)

    def opening(self, offline: frozenset[SeatId] = frozenset()) -> Passage:
        passage = super().opening(offline)
        return replace(passage, body=paragraphs(passage.body, self.rules()))

    def rules(self) -> str:
        """How this debate differs from a standard one, if it does."""
        terms, words = self.state.terms, self.words
        no_votes = terms.format.votes and terms.origin is None
        return words.sentences(
            words("legs.rematch") if terms.first_leg else "",
            words("motions.tossed") if terms.tossed else "",
            words.pick(terms.format.rules),
            words("vote.rules") if terms.vote_seconds else words("vote.needs_a_chat") if no_votes else "",
        )

    def briefing(self, turn: Turn) -> str:
        return self.words.sentences(super().briefing(turn), self.words("blind.brief") if turn.step.secret else "")

    def standing(self) -> str:
        state, words = self.state, self.words
        sealed = "ballot.scores_sealed" if state.awaits_people else "vote.scores_sealed"
        return words.sentences(
            super().standing(),
            *(self.handed_in(role) for role in state.handed_in),
            words(sealed) if state.scores_sealed and state.judges else "",
        )

    def vote_heading(self, number: int) -> str:
        return self.words(f"vote.heading_{number}")

    def vote_status(self, now: float) -> str:
        """One line for the time when a vote is open, and nobody has the baton. Otherwise empty."""
        if self.state.vote is None:
            return ""
        left = self.words.duration(self.state.vote_seconds_left(now))
        return self.words("vote.status", vote=self.vote_heading(self.state.vote.number), left=left)

    def vote_opened(self, number: int) -> Passage:
        """The words of the vote's card. Its buttons are `stance.for` and so on, in the order of `Stance`."""
        return Passage(self.vote_heading(number), paragraphs(self.motion(), self.words(f"vote.ask_{number}")))

    def vote_closed(self, number: int) -> Passage:
        """The first tells only how many voted. The second gives both tallies and who won the room."""
        heading, swing = self.words("vote.closed", vote=self.vote_heading(number)), self.state.swing
        if number == BEFORE or swing is None:
            voters = self.state.turnout(number)
            told = self.words("vote.turnout", votes=self.words.count("vote", voters))
            return Passage(heading, told if voters else self.words("vote.nobody"))
        return Passage(heading, self._room(swing))

    def room_result(self, swing: Swing) -> str:
        form, words = self.state.format, self.words
        if not swing.voters:
            return words("swing.nobody_twice" if swing.voted_once else "swing.nobody")
        sides = {side: self._side_title(side) for side in SIDES_OF_A_MOTION}
        gains = words("layout.clause_separator").join(f"{sides[side]} {_signed(swing.gain(side))}" for side in sides)
        if side := swing.leader:
            return words("swing.wins", role=sides[side], name=self.names(*form.teams_on(side)), gains=gains)
        return words("swing.level", gains=gains)

    def result(self, verdict: Verdict) -> str:
        if self.state.verdict and self.state.verdict.voided:
            return self.words("voided.result")
        if team := walkover(self.state):
            return self.words("arena.walkover", name=self.names(team))
        if verdict.resigned:
            return self.words("revoking.placed_last", role=self.role(verdict.resigned))
        if verdict.reason is Reason.FORFEIT and verdict.winner == NO_WINNER:
            return self.words(
                "event.nobody_came" if self.state.terms.event and not self.state.speeches else "blind.both_forfeit"
            )
        return super().result(verdict)

    def verdict(self, verdict: Verdict) -> Passage:
        """With the room's result and that of both legs straight under the judge's."""
        passage, headline = super().verdict(verdict), f"\n### {self.result(verdict)}"
        body = passage.body.replace(headline, paragraphs(headline, self._why_void(verdict), *self.other_results()), 1)
        return replace(passage, body=body)

    def _why_void(self, verdict: Verdict) -> str:
        if not (voiding := self.state.verdict and self.state.verdict.voided):
            return ""
        why = self.words("voided.by", name=literal(voiding.by), reason=literal(voiding.reason)) if voiding.by else ""
        return paragraphs(why, "" if verdict.resigned else self.words("voided.was", result=super().result(verdict)))

    def other_results(self) -> list[str]:
        """Of an ended debate: the room's and both legs', as far as it has them."""
        state, results = self.state, []
        if state.swing:
            results.append(self._room(state.swing))
        elif state.turnouts:
            results.append(self.words("swing.unfinished"))
        if told := for_the_tie(state, self.words):
            results.append(told)
        elif state.terms.first_leg and state.turn_roles and adds_up_legs(state.format):
            results.append(self._both_legs(state.terms.first_leg))
        return results

    def _side_title(self, side: Stance) -> str:
        """The room votes on the motion, so teams on one side win it together."""
        team, *others = self.state.format.teams_on(side)
        return self.words(f"role.{SIDE_OF[side]}") if others else self.role(team)

    def _room(self, swing: Swing) -> str:
        return paragraphs(f"**{self.room_result(swing)}**", self._tallies(swing))

    def _tallies(self, swing: Swing) -> str:
        if not swing.voters:
            return ""
        words = self.words
        lines = (
            "- "
            + words("swing.line", stance=words(f"stance.{each}"), before=swing.before[each], after=swing.after[each])
            for each in Stance
        )
        once = words("swing.left_out", number=swing.voted_once) if swing.voted_once else ""
        return paragraphs("\n".join(lines), words.sentences(words("swing.counted", number=swing.voters), once))

    def _both_legs(self, first: FirstLeg) -> str:
        state, totals = self.state, over_both_legs(self.state)
        if totals is None or first.totals is None:
            return self.words("legs.not_on_points" if same_debaters(state, first) else "legs.other_debaters")
        names = {team: self.names(team) for team in totals}
        if len(set(names.values())) == 1:
            names = {team: self.words("legs.namesake", name=names[team], role=self.role(team)) for team in totals}
        ahead, behind = sorted(totals, key=lambda team: -totals[team])
        lines = (
            self.words(
                "legs.line",
                then=self.role(other),
                now=self.role(side),
                name=names[side],
                first=first.totals[side],
                second=match_total(state.scorecards, side),
            )
            for side, other in ((ahead, behind), (behind, ahead))
        )
        headline = both_legs_headline(totals, names, self.words)
        return paragraphs(f"**{headline}**", self.words.sentences(*lines), self.words("legs.this_leg"))


def both_legs_headline(totals: Mapping[TeamId, Decimal], names: Mapping[TeamId, str], words: Words) -> str:
    ahead, behind = sorted(totals, key=lambda team: -totals[team])
    key = "legs.draw" if totals[ahead] == totals[behind] else "legs.wins"
    return words(key, name=names[ahead], high=totals[ahead], low=totals[behind])


def _signed(number: int) -> str:
    return f"{number:+}".replace("-", "−") if number else "0"
