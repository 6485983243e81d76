"""Each moment of a debate as a heading and some Markdown, the same in a chat, a terminal and a poll."""

from dataclasses import dataclass
from decimal import Decimal

from hustings.bot.core.events import Event, MatchEnded, RoundScored, SpeechGiven, TurnMissed
from hustings.bot.core.outcomes import DIMENSIONS, Miss, Reason, Scorecard, Summary, Verdict, Winner
from hustings.bot.core.scoring import dimension_score, match_total, round_total
from hustings.bot.core.seats import SIDES, Role, Seat, opponent
from hustings.bot.core.state import Match
from hustings.bot.locales import Words
from hustings.bot.report.markdown import literal
from hustings.storage.ledger import Spend


@dataclass(frozen=True, slots=True)
class Passage:
    heading: str  # plain text
    body: str  # Markdown
    role: Role | None = None  # whose colour it takes


def paragraphs(*texts: str | None) -> str:
    return "\n\n".join(filter(None, texts))


class Narrator:
    def __init__(self, state: Match) -> None:
        self.state = state
        self.words = Words(state.terms.language)

    def role(self, role: Role) -> str:
        return self.words(f"role.{role}")

    def in_round(self, key: str, round_number: int, **values: object) -> str:
        return self.words(key, round=round_number, rounds=self.state.terms.rounds, **values)

    def motion(self) -> str:
        return f"**{literal(self.state.terms.topic)}**"

    def tell(self, event: Event) -> Passage | None:
        """The passage for an event that belongs in the record of a debate."""
        match event:
            case SpeechGiven(speech=speech):
                return self.speech(speech.role, speech.round, speech.text)
            case TurnMissed():
                return self.miss(event.miss)
            case RoundScored():
                return self.scorecard(event.scorecard)
            case MatchEnded():
                return self.verdict(event.verdict)
            case _:
                return None

    def opening(self, offline: frozenset[Role] = frozenset()) -> Passage:
        lines = []
        for role in Role:
            who = self._sitter(self.state.seats.get(role))
            text = self.words("seat.offline", name=who) if role in offline else who
            lines.append("- " + self.words("layout.labelled", label=self.role(role), text=text))
        heading = self.words("opening.heading", rounds=self.words.count("round", self.state.terms.rounds))
        return Passage(heading, paragraphs(self.motion(), "\n".join(lines)))

    def speech(self, role: Role, round_number: int, text: str) -> Passage:
        if role is Role.JUDGE:
            return Passage(self.in_round("scorecard.heading", round_number), text, role)
        name = self.state.seats[role].name
        return Passage(self.in_round("speech.heading", round_number, role=self.role(role), name=name), text, role)

    def miss(self, miss: Miss) -> Passage:
        return self.speech(miss.role, miss.round, self.words(f"miss.{miss.cause}", role=self.role(miss.role)))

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
            self.words.problem(verdict.problem, literal) if verdict.problem else None,
            "\n".join(f"- {self._round_line(card)}" for card in self.state.scorecards),
            self._summary(verdict.summary) if on_points else None,
            f"*{self.words('verdict.demo')}*"
            if on_points and judge and judge.occupant and judge.occupant.demo
            else None,
        )
        heading = "verdict.ended" if verdict.winner is Winner.NONE else "verdict.heading"
        return Passage(self.words(heading), body, verdict.winner.side or Role.JUDGE)

    def result(self, verdict: Verdict) -> str:
        """The ending in one line."""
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

    def spend(self, spend: Spend) -> str:
        calls, tokens, usd = spend.calls, spend.tokens, spend.usd
        known = "known" if not spend.unpriced_calls else "partly_known" if usd else "unknown"
        amount = f"{usd:.2f}" if usd >= 1 or not usd else f"{max(usd, Decimal('0.0001')):.4f}"
        count = self.words.count
        return self.words(f"spend.{known}", calls=count("call", calls), tokens=count("token", tokens), usd=amount)

    def _sitter(self, seat: Seat | None) -> str:
        if seat is None:
            return self.words("seat.no_judge")
        if seat.occupant:
            return literal(seat.name)
        return self.words(f"seat.{seat.admission}", name=literal(seat.reserved_for.name) if seat.reserved_for else "")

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
