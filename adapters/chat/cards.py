"""The cards of a match: its passages, with the buttons, pings and clocks that only a chat has."""

from dataclasses import replace

from hustings.adapters.chat.port import Button, Card, ChatPort, Form
from hustings.bot.core.outcomes import Status
from hustings.bot.core.plan import Task
from hustings.bot.core.seats import Admission, Member, Role, SeatKind
from hustings.bot.core.state import Match, Turn
from hustings.bot.core.text import shorten
from hustings.bot.report.markdown import literal
from hustings.bot.report.passages import Narrator, Passage, paragraphs

TAKE_SEAT = "seat"
SPEAK = "speak"
_FOOTER_TOPIC_CHARACTERS = 60


def action(verb: str, match_id: str, detail: object) -> str:
    return f"{verb}:{match_id}:{detail}"


def speech_form(state: Match, turn: Turn) -> Form:
    narrator, seat = Narrator(state), state.seats[turn.role]
    title = narrator.in_round("baton.form_title", turn.step.round, role=narrator.role(turn.role))
    label = narrator.words("baton.form_label")
    return Form(action(SPEAK, state.id, turn.id), title, label, seat.min_length, seat.max_length)


class Cards:
    def __init__(self, state: Match, port: ChatPort, *, in_own_thread: bool) -> None:
        self.narrator = Narrator(state)
        self._words = self.narrator.words
        self._state = state
        self._port = port
        self._in_own_thread = in_own_thread

    def of(self, passage: Passage) -> Card:
        # Where several debates share a place, each card says whose it is.
        about = f"{shorten(self._state.terms.topic, _FOOTER_TOPIC_CHARACTERS)} · {self._reference}"
        footer = "" if self._in_own_thread else about
        return Card(passage.heading, passage.body, passage.role, footer=footer, language=self._words.language)

    def notice(self, name: str, body: str | None = None) -> Card:
        return self.of(Passage(self._words(f"notice.{name}_heading"), body or self._words(f"notice.{name}")))

    def opening(self) -> Card:
        terms, opening = self._state.terms, self.narrator.opening()
        waiting = self._state.status is Status.WAITING
        remarks = [
            self._words("opening.started_by", name=literal(terms.origin.starter.name)) if terms.origin else "",
            self._words("opening.waiting") if waiting else "",
            self._words("opening.public") if terms.public else "",
        ]
        buttons = tuple(
            Button(
                self._words(
                    "opening.accept_seat" if seat.admission is Admission.NAMED else "opening.take_seat",
                    role=self.narrator.role(seat.role),
                ),
                action(TAKE_SEAT, terms.id, seat.role),
            )
            for seat in self._state.seats.values()
            if waiting and seat.kind is SeatKind.PERSON and not seat.occupant
        )
        body = paragraphs(opening.body, " ".join(filter(None, remarks)))
        return replace(self.of(opening), body=body, footer=self._reference, buttons=buttons)

    def for_the_chat(self, verdict: Passage, thread: str | None) -> Card:
        note = self._words("verdict.read_in", place=self._port.link_to(thread)) if thread else ""
        return replace(self.of(verdict), note=note, footer=self._reference)

    def baton(self, turn: Turn, now: float) -> Card:
        seat = self._state.seats[turn.role]
        how = self._words(
            "baton.how" if self._port.has_forms else "baton.how_by_reply",
            lowest=f"{seat.min_length:,}",
            highest=f"{seat.max_length:,}",
        )
        left = self._state.seconds_left(turn, now)
        if self._state.paused:
            clock = self._words("baton.paused", left=self._words.duration(left))
        else:
            deadline = turn.deadline if turn.ticking and turn.deadline else now + left
            clock = self._words("baton.ends", when=self._port.countdown(deadline))
        speak = Button(self._words("baton.speak"), action(SPEAK, self._state.id, turn.id))
        card = self._baton_card(turn.role, turn.step.round, paragraphs(self._words(f"baton.{self._task(turn)}"), how))
        return replace(
            card, note=clock, buttons=(speak,) if self._port.has_forms else (), ping=Member(seat.identity, seat.name)
        )

    def baton_over(self, role: Role, round_number: int) -> Card:
        return self._baton_card(role, round_number, self._words("baton.over"))

    def _baton_card(self, role: Role, round_number: int, body: str) -> Card:
        heading = self.narrator.in_round("baton.heading", round_number, role=self.narrator.role(role))
        return self.of(Passage(heading, body, role))

    def _task(self, turn: Turn) -> str:
        to_answer = self._state.speech_to_answer(turn.role)
        if self._state.last_speech(turn.role) is None:
            return "rebut" if to_answer else "open"
        if turn.step.task is Task.CLOSE:
            return "close"
        return "deepen" if to_answer else "extend"

    @property
    def _reference(self) -> str:
        return "#" + self._state.id[-8:]
