"""A debate as people read it."""

from hustings.bot.core.events import Event, RoundScored
from hustings.bot.core.format import Task
from hustings.bot.core.input.limits import TRUSTED_UUID_CHARACTERS
from hustings.bot.core.judging.scoring import (
    alone,
    dimension_score,
    main_quote,
    main_reasons,
    match_total,
    round_total,
    too_close_to_call,
)
from hustings.bot.core.outcomes import DIMENSIONS, Ballot, Reason, Scorecard, Summary, Verdict, Winner
from hustings.bot.core.seats import SIDES, Role, opponent
from hustings.bot.core.state import Turn
from hustings.bot.report.narration.families import kin_of_judge
from hustings.bot.report.narration.passages import Narrator, Passage, paragraphs
from hustings.bot.report.text.markdown import literal


class DebateNarrator(Narrator):
    roles = (*SIDES, Role.JUDGE)

    def tell(self, event: Event) -> Passage | None:
        return self.scorecard(event.scorecard) if isinstance(event, RoundScored) else super().tell(event)

    def opening(self, offline: frozenset[Role] = frozenset()) -> Passage:
        heading = self.words("opening.heading", rounds=self.words.count("round", self.state.terms.rounds))
        guests = (seat for seat in self.state.seats.values() if seat.occupant and seat.occupant.guest)
        notes = (
            self.words("guest.seated", name=literal(seat.name), shortest=TRUSTED_UUID_CHARACTERS) for seat in guests
        )
        return Passage(heading, paragraphs(self.motion(), self.seating(offline), self.words.sentences(*notes)))

    def of_turn(self, turn_id: int, text: str) -> Passage:
        return self.speech(self.state.turn_roles[turn_id - 1], self.state.step_of(turn_id).round, text)

    def briefing(self, turn: Turn) -> str:
        to_answer = self.state.speech_to_answer(turn.role)
        if self.state.last_speech(turn.role) is None:
            return self.words("baton.rebut" if to_answer else "baton.open")
        if turn.step.task is Task.CLOSE:
            return self.words("baton.close")
        return self.words("baton.deepen" if to_answer else "baton.extend")

    def standing(self) -> str:
        return self.so_far(self.state.round) if self.state.scorecards else ""

    def speech(self, role: Role, round_number: int, text: str) -> Passage:
        if role is Role.JUDGE:
            return Passage(self.in_round("scorecard.heading", round_number), text, role)
        name = self.state.seats[role].name
        return Passage(self.in_round("speech.heading", round_number, role=self.role(role), name=name), text, role)

    def scorecard(self, card: Scorecard) -> Passage:
        if card.unjudged:
            return self.speech(Role.JUDGE, card.round, self.words(f"unjudged.{card.unjudged}"))
        running = self.so_far(card.round) if card.round > 1 else None
        marks = (self._marks(card, side) for side in SIDES)
        return self.speech(Role.JUDGE, card.round, paragraphs(*marks, _emphasised(self.caveat(card)), running))

    def caveat(self, card: Scorecard) -> str:
        """What a reader should know before trusting a round's scores, as plain text."""
        words, omissions = self.words, [ballot.omission for ballot in card.ballots if ballot.omission]
        omission = max(omissions, key=lambda each: each.turns, default=None)
        # A ballot with no labels has no second reading to lose.
        one_lost = 0 < len(card.ballots) < self.state.terms.readings and card.ballots[0].first
        return words.sentences(
            words("judging.too_close") if too_close_to_call(card) else "",
            words("judging.one_reading") if one_lost else "",
            words(f"judging.omitted_{omission.cause}", turns=words.count("turn", omission.turns)) if omission else "",
        )

    def remarks(self, card: Scorecard, side: Role) -> list[str]:
        """The judge's reasons for a side, then the line that decided it, as plain text."""
        quote = main_quote(card, side)
        return [*main_reasons(card, side), *([self.words("judging.quote", quote=quote)] if quote else [])]

    def ballots(self, card: Scorecard) -> str:
        """Each of a round's ballots in full, as Markdown with no headings. Nothing if it is unjudged."""
        return paragraphs(*(self._ballot(card, ballot, number) for number, ballot in enumerate(card.ballots, 1)))

    def so_far(self, round_number: int) -> str:
        cards = [card for card in self.state.scorecards if card.round <= round_number]
        return self.words("scorecard.so_far", **{side.value: match_total(cards, side) for side in SIDES})

    def verdict(self, verdict: Verdict) -> Passage:
        judge = self.state.seats.get(Role.JUDGE)
        on_points = verdict.reason is Reason.COMPLETED and verdict.winner is not Winner.NONE
        body = paragraphs(
            self.motion(),
            f"### {self.result(verdict)}",
            self.why_it_ended(verdict),
            "\n".join(f"- {self._round_line(card)}" for card in self.state.scorecards),
            self._summary(verdict.summary) if on_points else None,
            f"*{self.words('verdict.demo')}*"
            if on_points and judge and judge.occupant and judge.occupant.demo
            else None,
            _emphasised(self._kinship()) if on_points else None,
        )
        heading = "verdict.ended" if verdict.winner is Winner.NONE else "verdict.heading"
        return Passage(self.words(heading), body, verdict.winner.side or Role.JUDGE)

    def result(self, verdict: Verdict) -> str:
        totals = {side: match_total(self.state.scorecards, side) for side in SIDES}
        if side := verdict.winner.side:
            return self.words(
                "verdict.wins" if verdict.reason is Reason.COMPLETED else f"verdict.{verdict.reason}",
                role=self.role(side),
                name=literal(self.state.seats[side].name),
                loser=self.role(opponent(side)),
                high=totals[side],
                low=totals[opponent(side)],
            )
        if verdict.winner is Winner.DRAW:
            return self.words("verdict.draw", total=totals[Role.PRO])
        if verdict.reason is Reason.COMPLETED:
            return self.words("verdict.nothing_judged" if Role.JUDGE in self.state.seats else "verdict.no_judge")
        return self.words(f"verdict.{verdict.reason}")

    def _kinship(self) -> str:
        kin = kin_of_judge(self.state)
        if len(kin) == 1:
            return self.words("judging.kin", role=self.role(kin[0]))
        return self.words("judging.kin_of_both") if kin else ""

    def _ballot(self, card: Scorecard, ballot: Ballot, number: int) -> str:
        words, own = self.words, alone(card, ballot)
        title = words("judging.reading", number=number) if len(card.ballots) > 1 else words("judging.ballot")
        about = (
            f"**{title}**",
            literal(ballot.model),
            ballot.prompt and words("judging.prompt", version=ballot.prompt),
            ballot.first and words("judging.first", role=self.role(ballot.first)),
        )
        return paragraphs(" · ".join(filter(None, about)), *(self._marks(own, side) for side in SIDES))

    def _marks(self, card: Scorecard, side: Role) -> str:
        total = f"**{self.role(side)} {round_total(card, side)}**"
        if not card.marks_for(side):
            return f"{total} · {self.words('scorecard.missed')}"
        scores = (
            f"{self.words(f'dimension.{name}')} {float(dimension_score(card, side, name)):g}" for name in DIMENSIONS
        )
        remarks = "\n>\n".join(f"> {literal(remark)}" for remark in self.remarks(card, side))
        return f"{' · '.join([total, *scores])}\n{remarks}".rstrip()

    def _round_line(self, card: Scorecard) -> str:
        totals = {side.value: round_total(card, side) for side in SIDES}
        line = self.words("verdict.round_unjudged" if card.unjudged else "verdict.round", round=card.round, **totals)
        return self.words("judging.round_too_close", line=line) if too_close_to_call(card) else line

    def _summary(self, summary: Summary | None) -> str:
        if summary is None:
            return self.words("verdict.no_summary")
        sections = {
            self.words("verdict.strengths", role=self.role(Role.PRO)): summary.pro_strengths,
            self.words("verdict.strengths", role=self.role(Role.CON)): summary.con_strengths,
            self.words("verdict.key_moments"): summary.key_moments,
        }
        lists = (
            "\n".join([f"**{title}**", *(f"- {literal(point)}" for point in points)])
            for title, points in sections.items()
            if points
        )
        return paragraphs(literal(summary.text), *lists)


def _emphasised(text: str) -> str:
    return text and f"*{text}*"
