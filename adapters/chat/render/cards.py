"""The cards of a match: its passages, with the buttons and files that only a chat has."""

from dataclasses import replace
from datetime import UTC, tzinfo

from hustings.adapters.chat import actions, times
from hustings.adapters.chat.actions import Action
from hustings.adapters.chat.port import Button, Card, ChatPort, File
from hustings.adapters.chat.render.seat_buttons import seat_buttons
from hustings.bot.core import events
from hustings.bot.core.format import StepKind, Task
from hustings.bot.core.input.text import shorten
from hustings.bot.core.judging.scoring import any_ballot
from hustings.bot.core.material.checks import citations_of
from hustings.bot.core.meeting.clarifying import waiting_turn
from hustings.bot.core.meeting.decisions import can_overrule
from hustings.bot.core.outcomes import Choice, Reason, Status
from hustings.bot.core.seat_changes import vacancies
from hustings.bot.core.seats import Member, SeatId, SeatKind
from hustings.bot.core.state import Match
from hustings.bot.core.terms import Kind, short_id
from hustings.bot.engine.setup.seats.agent_roles import open_question
from hustings.bot.formats.public_names import Role
from hustings.bot.locales import Words
from hustings.bot.report.documents.minutes import minutes
from hustings.bot.report.narration import citations, deliveries
from hustings.bot.report.narration.brainstorm import BrainstormNarrator
from hustings.bot.report.narration.narrators import narrator_for
from hustings.bot.report.narration.passages import Passage, paragraphs
from hustings.bot.report.narration.rated import rated_or_not
from hustings.bot.report.text.markdown import literal
from hustings.bot.report.text.text_file import as_text_file

_FOOTER_TOPIC_CHARACTERS = 60


def reference(state: Match) -> str:
    return reference_to(state.id)


def reference_to(match_id: str) -> str:
    return "#" + short_id(match_id)


def named(state: Match, words: Words) -> str:
    """How an answer says which match it is about, in Markdown."""
    title = literal(shorten(state.terms.title, _FOOTER_TOPIC_CHARACTERS))
    return words("which.match", title=title, reference=reference(state))


class Cards:
    def __init__(
        self, state: Match, port: ChatPort, *, in_own_thread: bool, page: str | None = None, zone: tzinfo = UTC
    ) -> None:
        self.narrator = narrator_for(state)
        self.words = self.narrator.words
        self.state = state
        self.port = port
        self._in_own_thread = in_own_thread
        self._page = page
        self._zone = zone

    def of(self, passage: Passage) -> Card:
        # Where several matches share a place, each card says whose it is.
        about = f"{shorten(self.state.terms.title, _FOOTER_TOPIC_CHARACTERS)} · {reference(self.state)}"
        footer = "" if self._in_own_thread else about
        return Card(passage.heading, passage.body, passage.role, footer=footer, language=self.words.language)

    def button(self, label_key: str, verb: str, target: object, choice: str = "", **values: object) -> Button:
        return Button(self.words(label_key, **values), str(Action(verb, self.state.id, str(target), choice)))

    def button_to_read(self, label_key: str, verb: str, target: object = "") -> Button:
        """Where a press can't be answered at length in private, it leads to a private chat."""
        return replace(self.button(label_key, verb, target), private=not self.port.has_forms)

    def clock(self, deadline: float | None, left: float, now: float) -> str:
        """With no deadline, the clock starts when this card is delivered."""
        if self.state.paused:
            return self.words("baton.paused", left=self.words.duration(left))
        return self.words("baton.ends", when=self.time(deadline or now + left, now))

    def time(self, at: float, now: float) -> str:
        return times.mark(at, now, self._zone, self.words)

    def notice(self, name: str, body: str | None = None) -> Card:
        return self.of(Passage(self.words(f"notice.{name}_heading"), body or self.words(f"notice.{name}")))

    def opening(self) -> Card:
        terms, opening = self.state.terms, self.narrator.opening()
        waiting = self.state.status is Status.WAITING
        is_theirs = terms.charged_to and Role.SPONSOR not in self.state.seats
        starter = terms.origin.starter if terms.origin and is_theirs else None
        remarks = [
            self.words("opening.started_by", name=literal(starter.name)) if starter else "",
            self.words("opening.waiting") if waiting else "",
            self.words("opening.public") if terms.public else "",
            self.words("practice.how") if terms.level else "",
            self.words("facts.how") if terms.kind is Kind.BRAINSTORM else "",
        ]
        buttons = seat_buttons(self.state) if waiting else ()
        body = paragraphs(opening.body, self._terms_for_people(), self.words.sentences(*remarks))
        if question := open_question(self.state):
            body = paragraphs(opening.body, self.narrator.who_plays(*question))
            buttons += tuple(self._agent_button(question[0], name) for name in question[1])
        body = paragraphs(body, self._earlier_decisions(), self._page and self.words("page.link", url=self._page))
        card = replace(self.of(opening), body=body, footer=reference(self.state), buttons=buttons)
        card = replace(card, note=self._what_it_follows())
        heading = " · ".join(filter(None, (terms.label, opening.heading)))
        invited = self._invited()
        card = replace(card, silent=terms.kind is Kind.BRAINSTORM and not waiting)
        return replace(card, heading=heading, ping=next(iter(invited), None), also_ping=tuple(invited[1:]))

    def of_event(self, event: events.Event, passage: Passage) -> Card:
        turn_id = events.turn_ended_by(event)
        card = self.of_turn(turn_id, passage) if turn_id else self.of(passage)
        card = replace(card, buttons=self.buttons_for(event), is_ending=isinstance(event, events.MatchEnded))
        if isinstance(event, events.SpeechGiven) and event.speech.question and card.buttons:
            return replace(card, note=self.words("task.clarify"), silent=False)
        return replace(card, silent=True) if isinstance(event, events.FactAdded) else card

    def of_speech(self, event: events.SpeechGiven, *, is_above: bool = False) -> Card | None:
        """With its citations marked. `is_above` if its speaker's own messages are there to read already."""
        state, speech = self.state, event.speech
        cited = citations_of(state, speech.turn)
        if is_above:
            text = paragraphs(self.words("draft.given_above"), citations.tags(state, speech.turn, self._page))
        else:
            text = citations.marked(state, speech, self._page)
        if (passage := self.narrator.tell(replace(event, speech=replace(speech, text=text)))) is None:
            return None
        heading = " · ".join(filter(None, (passage.heading, citations.tally(cited))))
        return self.of_event(event, replace(passage, heading=heading))

    def of_turn(self, turn_id: int, passage: Passage) -> Card:
        """In a meeting, a model's turn rings nobody, and carries the heading of a round that it opens."""
        card = self.of(passage)
        if not (isinstance(self.narrator, BrainstormNarrator) and self.is_quiet(turn_id)):
            return card
        if self.narrator.opens_a_round(turn_id):
            card = replace(card, heading=f"{self.narrator.round_heading(turn_id)} · {card.heading}")
        return replace(card, silent=True)

    def is_quiet(self, turn_id: int) -> bool:
        state = self.state
        return state.terms.kind is Kind.BRAINSTORM and state.seats[state.turn_roles[turn_id - 1]].kind.is_called

    def for_the_chat(self, ending: Card, thread: str | None) -> Card:
        note = self.words("verdict.read_in", place=self.port.link_to(thread)) if thread else ""
        return replace(ending, note=note, footer=reference(self.state))

    def task_board(self) -> Card | None:
        if not deliveries.was_approved(self.state):
            return None
        return self.of(Passage(self.words("title.board"), deliveries.board(self.narrator)))

    def minutes(self, log: list[events.Event]) -> Card | None:
        if self.state.terms.kind is not Kind.BRAINSTORM or not self.state.speeches:
            return None
        card = self.of(Passage(self.words("title.minutes"), self.words("minutes.attached")))
        file = File(f"minutes-{reference(self.state)[1:]}.txt", as_text_file(minutes(self.state, log)))
        return replace(card, file=file, silent=True)

    def buttons_for(self, event: events.Event) -> tuple[Button, ...]:
        match event:
            case events.Decided(decision=decision) if decision.task == Task.CHECK:
                return self._overrule(decision.assignment or 0, decision.turn, accept=decision.choice is not Choice.YES)
            case events.TurnMissed(miss=miss) if self.state.step_of(miss.turn).task == Task.CHECK:
                return self._overrule(miss.assignment or 0, miss.turn, accept=True)
            case events.SpeechGiven(speech=speech) if speech.question and (turn := waiting_turn(self.state)):
                return (self.button("choice.clarify_no", actions.GO_WITHOUT, turn.id),)
            case events.FactAdded(fact=fact) if fact.source and not self.state.ended:
                number = BrainstormNarrator(self.state).number_of(fact)
                stands = bool(self.state.all_facts[number - 1].text)
                return (self.button("draft.take_back", actions.DROP_FACT, number),) * stands
            case events.PermissionAsked(permission=request):
                answers = (Choice.YES, Choice.NO)
                return tuple(
                    self.button(f"choice.permit_{each}", actions.PERMIT, request.number, each) for each in answers
                )
            case events.MatchEnded(verdict=verdict) if Role.SPONSOR in self.state.seats:
                names = (actions.CONFIRM, actions.FOLLOW_UP) if verdict.reason is Reason.COMPLETED else ()
                return tuple(self.button(f"choice.{name}", actions.AFTERWARDS, name) for name in names)
            case events.MatchEnded() if self._has_feedback():
                return (self.button_to_read("practice.feedback", actions.FEEDBACK),)
            case _:
                return ()

    def _has_feedback(self) -> bool:
        state = self.state
        people = any(state.seats[speech.role].kind is SeatKind.PERSON for speech in state.speeches)
        return people and bool(any_ballot(state.scorecards) or state.people_ballots)

    def _overrule(self, assignment: int, check: int, *, accept: bool) -> tuple[Button, ...]:
        choice = Choice.YES if accept else Choice.NO
        button = self.button(f"choice.overrule_{choice}", actions.OVERRULE, f"{assignment}-{check}", choice)
        return (button,) * can_overrule(self.state, assignment, check, accept=accept)

    def _agent_button(self, role: SeatId, name: str) -> Button:
        index, label = self.state.terms.candidates.index(name), self.narrator.role(role)
        return self.button("casting.button", actions.CAST, role, str(index), role=label, name=name)

    def _earlier_decisions(self) -> str:
        memory, words = self.state.terms.memory, self.words
        used = [
            words(
                "recalling.decision",
                topic=literal(shorten(each.topic, _FOOTER_TOPIC_CHARACTERS)),
                date=each.date,
                reference=reference_to(each.match_id),
            )
            for each in (memory.earlier if memory else ())
        ]
        return words("recalling.used", decisions=words("layout.list_separator").join(used)) if used else ""

    def _what_it_follows(self) -> str:
        if (followed := self.state.terms.followed) is None:
            return ""
        link = self.words("following.began_in", place=self.port.link_to(followed.thread)) if followed.thread else ""
        return self.words.sentences(self.words("following.follows", reference=reference_to(followed.id)), link)

    def _invited(self) -> list[Member]:
        """Each member but the starter who has yet to accept a seat, or all whom an event has seated."""
        state, origin = self.state, self.state.terms.origin
        if state.terms.event:
            people = (seat for seat in state.seats.values() if seat.kind is SeatKind.PERSON)
            return list({seat.identity: Member(seat.identity, seat.name) for seat in people}.values())
        kept = {seat.reserved_for.id: seat.reserved_for for seat in vacancies(state) if seat.reserved_for}
        starter = origin.starter.id if origin else None
        return [] if state.ended else [member for member in kept.values() if member.id != starter]

    def _terms_for_people(self) -> str:
        """What someone should know before taking a seat, besides the rounds and the judge."""
        steps = (step for step in self.state.terms.plan if step.kind is StepKind.SPEAK)
        seats = (step.limited(self.state.seats[role]) for step in steps for role in step.roles)
        seconds = sorted({seat.turn_seconds for seat in seats if seat.kind is SeatKind.PERSON})
        if not seconds:
            return ""
        shortest, longest = self.words.duration(seconds[0]), self.words.duration(seconds[-1])
        key = "lobby.clocks" if seconds[1:] else "seats.clock"
        clock = self.words(key, time=shortest, shortest=shortest, longest=longest)
        return self.words.sentences(clock, "" if self.state.ended else rated_or_not(self.state, self.words))
