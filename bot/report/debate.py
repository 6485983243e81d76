"""A debate as people read it."""

from hustings.bot.core.events import Event, RoundScored
from hustings.bot.core.outcomes import DIMENSIONS, Reason, Scorecard, Summary, Verdict, Winner
from hustings.bot.core.plan import Task
from hustings.bot.core.scoring import dimension_score, match_total, round_total
from hustings.bot.core.seats import SIDES, Role, opponent
from hustings.bot.core.state import Turn
from hustings.bot.report.markdown import literal
from hustings.bot.report.passages import Narrator, Passage, paragraphs


class DebateNarrator(Narrator):
    roles = (*SIDES, Role.JUDGE)

    def tell(self, event: Event) -> Passage | None:
        return self.scorecard(event.scorecard) if isinstance(event, RoundScored) else super().tell(event)

    def opening(self, offline: frozenset[Role] = frozenset()) -> Passage:
        heading = self.words("opening.heading", rounds=self.words.count("round", self.state.terms.rounds))
        return Passage(heading, paragraphs(self.motion(), self.seating(offline)))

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
        return self.speech(Role.JUDGE, card.round, paragraphs(*(self._marks(card, side) for side in SIDES), running))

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
        )
        heading = "verdict.ended" if verdict.winner is Winner.NONE else "verdict.heading"
        return Passage(self.words(heading), body, verdict.winner.side or Role.JUDGE)

    def result(self, verdict: Verdict) -> str:
        totals = {side: match_total(self.state.scorecards, side) for side in SIDES}
        if side := verdict.winner.side:
            return self.words(
                "verdict.forfeit" if verdict.reason is Reason.FORFEIT else "verdict.wins",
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

    def _marks(self, card: Scorecard, side: Role) -> str:
        total = f"**{self.role(side)} {round_total(card, side)}**"
        marks = card.marks_for(side)
        if not marks:
            return f"{total} · {self.words('scorecard.missed')}"
        scores = (
            f"{self.words(f'dimension.{name}')} {float(dimension_score(card, side, name)):g}" for name in DIMENSIONS
        )
        reasons = (f"> {literal(each.reason)}" for each in marks if each.reason)
        return "\n".join([" · ".join([total, *scores]), *reasons])

    def _round_line(self, card: Scorecard) -> str:
        totals = {side.value: round_total(card, side) for side in SIDES}
        return self.words("verdict.round_unjudged" if card.unjudged else "verdict.round", round=card.round, **totals)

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
