"""What members ask for, by command, button or form. Each gets some answers, for that member."""

import logging
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field, replace
from typing import Any

from hustings.adapters.chat import actions, answers, presses
from hustings.adapters.chat.actions import Action
from hustings.adapters.chat.batons import speech_form
from hustings.adapters.chat.courier import Courier
from hustings.adapters.chat.gate import Gate
from hustings.adapters.chat.port import Answer, ChatPort, Form, Handover, Visit
from hustings.adapters.chat.split import fenced
from hustings.bot.core.commands import Command, Pause, Resume, Stop, TakeSeat
from hustings.bot.core.languages import AUTO, guess_language, language_code
from hustings.bot.core.outcomes import Reason
from hustings.bot.core.refusals import Code, Problem, Refusal
from hustings.bot.core.seats import Member
from hustings.bot.core.terms import Kind, Origin
from hustings.bot.engine.booking import book, empty_bot_seats, renew_invites
from hustings.bot.engine.host import Host
from hustings.bot.engine.live import LiveMatch
from hustings.bot.engine.policy import Address
from hustings.bot.engine.requests import BrainstormRequest, DebateRequest, Request
from hustings.bot.engine.seating import Asker
from hustings.bot.engine.typed import command_for
from hustings.bot.locales import Words
from hustings.bot.report.markdown import literal

log = logging.getLogger(__name__)

# The commands that start a match, with their options besides the topic.
OPTIONS = {
    "debate": ("rounds", "pro", "con", "judge", "seconds", "language"),
    "brainstorm": ("rounds", "strategist", "executor", "chair", "mode", "deliver", "context", "seconds", "language"),
}
CONTROLS: dict[str, tuple[Callable[[float], Command], str]] = {
    "pause": (Pause, "answer.paused"),
    "resume": (Resume, "answer.resumed"),
    "stop": (Stop, "answer.stopped"),
}


@dataclass(slots=True)
class _Answer:
    words: Words
    texts: list[Answer] = field(default_factory=list)
    refused: bool = False

    def say(self, key: str, **values: object) -> None:
        self.texts.append(self.words(key, **values))

    def hand_over(self, match_id: str) -> None:
        self.texts.append(Handover(self.words("answer.invite_privately"), self.words("answer.get_invite"), match_id))

    def refuse(self, problem: Problem) -> None:
        self.texts, self.refused = [self.words.problem(problem, literal)], True


class Desk:
    def __init__(self, host: Host, gate: Gate, address: Address, port: ChatPort) -> None:
        self.courier = Courier(host, port)
        self._host = host
        self._gate = gate
        self._address = address
        self._platform = port.platform
        self._being_answered: set[tuple[str, str]] = set()

    async def start(
        self, kind: str, visit: Visit, topic: str, options: Mapping[str, Any], mentioned: Mapping[str, Member]
    ) -> list[Answer]:
        """`options` are as typed, and among the kind's OPTIONS. `mentioned` is by how each mention is written."""
        request = (DebateRequest if kind == Kind.DEBATE else BrainstormRequest)(topic, **options)
        async with self._answering(visit, request) as answer:
            await self._start(visit, request, mentioned, answer)
        return answer.texts

    async def _start(self, visit: Visit, request: Request, mentioned: Mapping[str, Member], answer: _Answer) -> None:
        await self._gate.check(visit)
        if visit.lacking:
            names = (answer.words(f"permission.{name}") for name in visit.lacking)
            raise Refusal(Code.MISSING_PERMISSIONS, permissions=answer.words("layout.list_separator").join(names))
        origin = Origin(self._platform, visit.community, visit.chat, visit.member)
        asker = Asker(origin, may_go_public=visit.is_admin, mentioned=mentioned, update=visit.update)
        booking = await book(self._host, request, asker)
        self.courier.follow(booking.live.id)
        state = booking.live.state
        answer.say(f"answer.{state.terms.kind}_started" if state.turn_roles else "answer.waiting")
        if booking.invites and not visit.answered_privately:
            answer.hand_over(state.id)
        else:
            answer.texts += answers.invitations(state, booking.invites, self._address)

    async def claim(self, visit: Visit, code: str | None) -> list[Answer]:
        async with self._answering(visit) as answer:
            answer.say("answer.claimed" if await self._gate.claim(visit, code) else "answer.already_on")
        return answer.texts

    async def help(self, visit: Visit) -> list[Answer]:
        async with self._answering(visit) as answer:
            offered = answer.words("layout.list_separator").join(f"`{name}`" for name in self._host.models.offered())
            answer.say("help.text", models=offered or answer.words("help.no_models"))
        return answer.texts

    async def status(self, visit: Visit) -> list[Answer]:
        async with self._answering(visit) as answer:
            answer.texts.append(
                await answers.status(
                    self._host,
                    await self._match_here(visit, answer),
                    self._address if visit.answered_privately else None,
                )
            )
        return answer.texts

    async def invite(self, visit: Visit) -> list[Answer]:
        async with self._answering(visit) as answer:
            live = await self._match_in_charge_of(visit, answer)
            if visit.answered_privately:
                answer.texts += answers.invitations(live.state, await renew_invites(self._host, live), self._address)
            else:
                empty_bot_seats(live)
                answer.hand_over(live.id)
        return answer.texts

    async def origin_of(self, reference: str) -> Origin | None:
        """Where a handover comes from, so that the platform can tell whether the member is an admin there."""
        live = await self._host.find(reference)
        return live.state.terms.origin if live else None

    async def hand_over(self, visit: Visit, reference: str) -> list[Answer]:
        """In private. `visit.is_admin` is about the match's own community."""
        async with self._answering(visit) as answer:
            live = await self._host.find(reference)
            if live is None:
                raise Refusal(Code.NOT_FOUND)
            answer.words = Words(live.state.terms.language)
            _check_in_charge(visit, live)
            answer.texts += answers.invitations(live.state, await renew_invites(self._host, live), self._address)
        return answer.texts

    async def removed_from(self, community: str) -> None:
        for live in list(self._host.live.values()):
            if live.state.terms.origin and live.state.terms.origin.community == community:
                with suppress(Refusal):
                    await live.submit(Stop(self._host.clock.now(), Reason.CHAT_GONE))

    async def control(self, visit: Visit, name: str) -> list[Answer]:
        command, confirmation = CONTROLS[name]
        async with self._answering(visit) as answer:
            live = await self._match_in_charge_of(visit, answer)
            await live.submit(command(self._host.clock.now()), update=visit.update)
            answer.say(confirmation)
        return answer.texts

    def opens_form(self, action: str) -> bool:
        return Action.read(action).verb == actions.SPEAK

    async def press(self, visit: Visit, written: str) -> list[Answer] | Form:
        action = Action.read(written)
        async with self._answering(visit) as answer:
            live = await self._match_of(visit, action, answer)
            if action.verb == actions.SPEAK:
                turn = presses.turn_of(live.state, visit, action)
                if live.state.paused:
                    raise Refusal(Code.PAUSED)
                return speech_form(live.state, turn)
            if action.verb == actions.AFTERWARDS:
                await self._afterwards(visit, live, action.target, answer)
                return answer.texts
            command = presses.command_for_press(live.state, visit, action, self._host.clock.now())
            await live.submit(command, update=visit.update)
            if isinstance(command, TakeSeat):
                answer.say("answer.seated", role=answer.words(f"role.{command.role}"))
            else:
                answer.say("answer.noted")
        return answer.texts

    async def _afterwards(self, visit: Visit, live: LiveMatch, name: str, answer: _Answer) -> None:
        """Confirm and Follow up. The match has ended, so all that remembers them is their notice."""
        presses.check_is_sponsor(live.state, visit)
        origin = live.state.terms.origin
        if name not in (actions.CONFIRM, actions.FOLLOW_UP) or origin is None:
            raise Refusal(Code.NOT_FOUND)
        if (live.id, name) in self._being_answered:
            raise Refusal(Code.ALREADY_ANSWERED)
        self._being_answered.add((live.id, name))
        try:
            if await self.courier.has_noted(live, name):
                raise Refusal(Code.ALREADY_ANSWERED)
            if name == actions.FOLLOW_UP:
                await self._start(replace(visit, chat=origin.chat), *presses.follow_up(live.state), answer)
            else:
                answer.say("answer.noted")
            await self.courier.note(live, name)
        finally:
            self._being_answered.discard((live.id, name))

    async def submit(self, visit: Visit, written: str, text: str) -> list[Answer]:
        action = Action.read(written)
        async with self._answering(visit) as answer:
            live = await self._match_of(visit, action, answer)
            turn = presses.turn_of(live.state, visit, action)
            await live.submit(command_for(live.state, turn.id, text, self._host.clock.now()))
            answer.say("answer.spoken")
        if answer.refused and text.strip():  # the form has closed, and took the text with it
            answer.texts.append(f"{answer.words('answer.your_text')}\n{fenced('', text)}")
        return answer.texts

    @asynccontextmanager
    async def _answering(self, visit: Visit, request: Request | None = None) -> AsyncIterator[_Answer]:
        """The one place where a failure becomes an answer."""
        answer = _Answer(Words(self._language_for(visit, request)))
        try:
            yield answer
        except Refusal as refusal:
            answer.refuse(refusal.problem)
        except Exception:
            log.exception("A chat command failed.")
            answer.refuse(Problem(Code.INTERNAL, {}))

    def _language_for(self, visit: Visit, request: Request | None) -> str:
        language = self._host.policy.language
        with suppress(Refusal):  # booking says what is wrong with it
            language = language_code(request.language) if request and request.language else language
        if language != AUTO:
            return language
        return guess_language(request.topic) if request and request.topic.strip() else visit.language

    async def _match_of(self, visit: Visit, action: Action, answer: _Answer) -> LiveMatch:
        live = await self._host.find(action.match_id)
        origin = live.state.terms.origin if live else None
        if live is None or origin is None or origin.community != visit.community:
            raise Refusal(Code.NOT_FOUND)
        answer.words = Words(live.state.terms.language)
        return live

    async def _match_here(self, visit: Visit, answer: _Answer) -> LiveMatch:
        store = self._host.store
        ids = (
            await store.cursors.match_with_thread(self._platform, visit.chat),
            await store.log.latest_in(visit.community, visit.chat),
        )
        found = [live for match_id in filter(None, ids) if (live := await self._host.find(match_id))]
        if not found:
            raise Refusal(Code.NO_MATCH_HERE)
        live = min(found, key=lambda each: each.state.ended)
        answer.words = Words(live.state.terms.language)
        return live

    async def _match_in_charge_of(self, visit: Visit, answer: _Answer) -> LiveMatch:
        live = await self._match_here(visit, answer)
        _check_in_charge(visit, live)
        return live


def _check_in_charge(visit: Visit, live: LiveMatch) -> None:
    origin = live.state.terms.origin
    if not (origin and (visit.is_admin or origin.starter.id == visit.member.id)):
        raise Refusal(Code.NOT_IN_CHARGE)
