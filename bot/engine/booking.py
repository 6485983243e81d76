"""Turns a request for a debate, from any route, into a match: one seat grammar and one set of limits."""

import unicodedata
import uuid
from collections.abc import Mapping
from dataclasses import dataclass, field

from hustings.bot.core import limits
from hustings.bot.core.languages import AUTO, guess_language, language_code
from hustings.bot.core.plan import debate_plan
from hustings.bot.core.refusals import Code, Refusal
from hustings.bot.core.seats import Admission, Member, Occupant, Role, Seat, SeatKind
from hustings.bot.core.terms import Origin, Terms
from hustings.bot.core.text import one_line, shorten
from hustings.bot.engine.credentials import issue, member_as_occupant, new_identifier, with_key
from hustings.bot.engine.host import Host
from hustings.bot.engine.live import LiveMatch
from hustings.storage.keys import Purpose

DEFAULT_ROUNDS = 3
NO_JUDGE = "none"
# The turn length is chosen for the debaters, and a short one must not starve the judge.
MIN_JUDGE_SECONDS = 120

_BOT_SEATS = {"bot": Admission.INVITE, "any-bot": Admission.ANY_BOT, "anybot": Admission.ANY_BOT}


@dataclass(frozen=True, slots=True)
class DebateRequest:
    """As it was typed or sent. None means the default."""

    topic: str
    rounds: object = None
    pro: str | None = None
    con: str | None = None
    judge: str | None = None
    seconds: object = None
    language: str | None = None
    min_length: object = None
    max_length: object = None


@dataclass(frozen=True, slots=True)
class Asker:
    """Who asks, and so which seats they may name."""

    origin: Origin | None = None
    operator: bool = False  # at the terminal: any model, but no server for bots to reach
    may_go_public: bool = True
    mentioned: Mapping[str, Member] = field(default_factory=dict)  # by how the mention is written
    field_names: Mapping[str, str] = field(default_factory=dict)  # where this route has its own
    update: str | None = None  # the chat update that asks


@dataclass(frozen=True, slots=True)
class Booking:
    live: LiveMatch
    invites: dict[Role, str]


async def book_debate(host: Host, request: DebateRequest, asker: Asker) -> Booking:
    terms = _TermsBuilder(host, request, asker).build()
    for seat in terms.seats:
        if seat.kind is SeatKind.MODEL:
            await host.models.get(seat.identity).check_language(terms.language)
    invited = [seat.role for seat in terms.seats if seat.admission is Admission.INVITE]
    invites = {role: issue(role, Purpose.INVITE, host.clock.now()) for role in invited}
    live = await host.create(terms, tuple(key for _, key in invites.values()), asker.update)
    return Booking(live, {role: code for role, (code, _) in invites.items()})


def empty_bot_seats(live: LiveMatch) -> list[Role]:
    seats = live.state.seats.values()
    roles = [seat.role for seat in seats if seat.admission is Admission.INVITE and not seat.occupant]
    if live.state.ended or not roles:
        raise Refusal(Code.NO_EMPTY_BOT_SEAT)
    return roles


async def renew_invites(host: Host, live: LiveMatch) -> dict[Role, str]:
    """Fresh invites for the empty `bot` seats. Their old ones stop working."""
    return {role: await _renew_invite(host, live, role) for role in empty_bot_seats(live)}


async def _renew_invite(host: Host, live: LiveMatch, role: Role) -> str:
    code, key = issue(role, Purpose.INVITE, host.clock.now())
    await live.submit(None, lambda keys: with_key(keys, key))
    return code


def _tidy(written: str | None) -> str:
    return one_line(unicodedata.normalize("NFKC", written or "")).strip("\"'“”‘’`")


def _keyword(written: str) -> str:
    return written.casefold().replace("_", "-").replace(" ", "-")


class _TermsBuilder:
    def __init__(self, host: Host, request: DebateRequest, asker: Asker) -> None:
        self._models, self._policy = host.models, host.policy
        self._request, self._asker = request, asker
        self._topic = limits.line_of_text(request.topic, "topic", limits.TOPIC_CHARACTERS)
        self._rounds = self._number("rounds", limits.MAX_ROUNDS) or DEFAULT_ROUNDS
        self._seconds = self._number("seconds", limits.MAX_TURN_SECONDS)
        self._min_length = self._number("min_length", limits.MAX_SPEECH_CHARACTERS) or host.policy.min_speech_length
        self._max_length = self._number("max_length", limits.MAX_SPEECH_CHARACTERS) or host.policy.max_speech_length
        if self._min_length > self._max_length:
            raise Refusal(Code.LENGTHS_CROSSED, lowest=self._min_length, highest=self._max_length)

    def build(self) -> Terms:
        language = language_code(_tidy(self._request.language) or self._policy.language)
        seats = [self._debater(Role.PRO, self._request.pro), self._debater(Role.CON, self._request.con)]
        judge = self._judge()
        return Terms(
            id=f"debate-{uuid.uuid4()}",
            topic=self._topic,
            rounds=self._rounds,
            plan=debate_plan(self._rounds, judged=judge is not None),
            seats=(*seats, judge) if judge else tuple(seats),
            lobby_seconds=self._policy.lobby_seconds,
            language=guess_language(self._topic) if language == AUTO else language,
            language_chosen=language != AUTO,
            origin=self._asker.origin,
        )

    def _number(self, name: str, highest: int) -> int | None:
        value = getattr(self._request, name)
        return None if value is None else limits.whole_number(value, self._asker.field_names.get(name, name), highest)

    def _debater(self, role: Role, asked: str | None) -> Seat:
        written = _tidy(asked) or self._models.default_seat()
        keyword = _keyword(written)
        if keyword in _BOT_SEATS:
            return self._bot(role, _BOT_SEATS[keyword])
        if keyword in ("me", "open") or written.startswith(("@", "<@")):
            return self._person(role, written)
        if not self._models.is_model(written):
            raise Refusal(Code.UNKNOWN_SEAT, field=role.value, seat=shorten(written, limits.NAME_CHARACTERS))
        return self._model(role, written, self._seconds or self._policy.turn_seconds)

    def _judge(self) -> Seat | None:
        written = _tidy(self._request.judge) or self._models.default_judge()
        if _keyword(written) == NO_JUDGE:
            return None
        if not self._models.is_model(written):
            raise Refusal(Code.JUDGE_NOT_MODEL, seat=shorten(written, limits.NAME_CHARACTERS))
        return self._model(Role.JUDGE, written, max(MIN_JUDGE_SECONDS, self._policy.turn_seconds))

    def _model(self, role: Role, written: str, seconds: int) -> Seat:
        model = self._models.get(written) if self._asker.operator else self._models.get_allowed(written)
        occupant = Occupant(new_identifier(model.name, "model"), model.name, model.name, demo=model.small)
        return Seat(role, SeatKind.MODEL, Admission.FIXED, seconds, self._min_length, self._max_length, occupant)

    def _bot(self, role: Role, admission: Admission) -> Seat:
        if self._asker.operator:
            raise Refusal(Code.NEEDS_SERVER)
        if admission is Admission.ANY_BOT and not self._asker.may_go_public:
            raise Refusal(Code.ANY_BOT_NEEDS_ADMIN)
        seconds = self._seconds or self._policy.turn_seconds
        return Seat(role, SeatKind.BOT, admission, seconds, self._min_length, self._max_length)

    def _person(self, role: Role, written: str) -> Seat:
        origin, keyword = self._asker.origin, _keyword(written)
        if origin is None:
            raise Refusal(Code.NEEDS_CHAT, field=role.value)
        member = origin.starter if keyword == "me" else self._asker.mentioned.get(written)
        if member is None and keyword != "open":
            raise Refusal(Code.UNKNOWN_MEMBER, field=role.value)
        is_starter = member is not None and member.id == origin.starter.id
        return Seat(
            role,
            SeatKind.PERSON,
            Admission.FIXED if is_starter else Admission.NAMED if member else Admission.OPEN,
            self._seconds or self._policy.human_turn_seconds,
            min(limits.PERSON_MIN_CHARACTERS, self._max_length),
            self._max_length,
            occupant=member_as_occupant(origin.starter) if is_starter else None,
            reserved_for=None if is_starter else member,
        )
