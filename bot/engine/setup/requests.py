"""Turns a request for a match, as it was typed or sent, into its terms. None always means the default."""

import uuid
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from hustings.bot.core.format import Format, debate_plan
from hustings.bot.core.input import limits
from hustings.bot.core.input.languages import AUTO, guess_language
from hustings.bot.core.judging.rating import debater_in
from hustings.bot.core.judging.two_legs import as_first_leg
from hustings.bot.core.meeting.meeting_order import ADVISERS, asks_for_delivery, brainstorm_plan
from hustings.bot.core.refusals import Code, Refusal
from hustings.bot.core.seats import Role, Seat, SeatKind, opponent
from hustings.bot.core.state import Match
from hustings.bot.core.terms import Kind, Terms, Unrated
from hustings.bot.engine.players.agent_access import agent_name, check_company
from hustings.bot.engine.policy import Policy
from hustings.bot.engine.ports import Models
from hustings.bot.engine.setup.language_variants import language_tag
from hustings.bot.engine.setup.meeting_seats import fill_seats
from hustings.bot.engine.setup.seating import NO, YES, Asker, Seating, keyword, tidy
from hustings.bot.locales import Words

DEBATE_ROUNDS = 3
OXFORD_ROUNDS = 3  # at the least
BRAINSTORM_ROUNDS = 2
# Brevity is a brainstorm's real limit. These bound what is exempt from it.
BRAINSTORM_CHARACTERS = (2, 12_000)
APPROVAL_SECONDS = limits.MAX_TURN_SECONDS
_IN_CHINESE = {"标准": Format.STANDARD, "盲辩": Format.BLIND, "牛津": Format.OXFORD, "牛津式": Format.OXFORD}
_FORMATS = {each.value: each for each in Format} | _IN_CHINESE


@dataclass(frozen=True, slots=True)
class DebateRequest:
    topic: str
    rounds: object = None
    pro: str | None = None
    con: str | None = None
    judge: str | None = None
    seconds: object = None
    language: str | None = None
    min_length: object = None
    max_length: object = None
    format: str | None = None  # a `Format`, as typed
    vote: object = None  # yes or no, as typed. By default only an Oxford debate in a chat has votes
    rated: object = None  # likewise. By default it is, unless a rule says otherwise
    first_leg: Match | None = None  # set by `rematch`


@dataclass(frozen=True, slots=True)
class BrainstormRequest:
    topic: str
    rounds: object = None
    strategist: str | None = None
    executor: str | None = None
    chair: str | None = None
    mode: str | None = None
    deliver: object = None
    context: str | None = None
    seconds: object = None
    language: str | None = None
    follows: Terms | None = None  # for a follow-up


Request = DebateRequest | BrainstormRequest


def terms_for(request: Request, asker: Asker, models: Models, policy: Policy) -> Terms:
    kind = Kind.DEBATE if isinstance(request, DebateRequest) else Kind.BRAINSTORM
    topic = limits.line_of_text(request.topic, "topic", limits.TOPIC_CHARACTERS)
    rounds = _number(request, asker, "rounds", limits.MAX_ROUNDS)
    seconds = _number(request, asker, "seconds", limits.MAX_TURN_SECONDS)
    language, _, variant = language_tag(tidy(request.language) or policy.language).partition("-")
    if isinstance(request, DebateRequest):
        seating = Seating(models, policy, asker, seconds, *_speech_lengths(request, asker, policy))
        particulars = _debate(request, seating, rounds or DEBATE_ROUNDS)
    else:
        seating = Seating(models, policy, asker, seconds, *BRAINSTORM_CHARACTERS)
        particulars = _brainstorm(replace(request, topic=topic), seating, rounds or BRAINSTORM_ROUNDS)
    check_company(particulars["seats"], asker.agents)
    first_leg = request.first_leg if isinstance(request, DebateRequest) else None
    terms = Terms(
        id=f"{kind}-{uuid.uuid4()}",
        kind=kind,
        topic=topic,
        lobby_seconds=policy.lobby_seconds,
        language=guess_language(topic) if language == AUTO else language,
        language_chosen=language != AUTO,
        variant=variant,
        origin=asker.origin,
        readings=first_leg.terms.readings if first_leg else policy.judge_readings,
        first_leg=as_first_leg(first_leg) if first_leg else None,
        **particulars,
    )
    earlier = first_leg.terms if first_leg else request.follows if isinstance(request, BrainstormRequest) else None
    return _as_sequel(terms, earlier.sequel + 1) if earlier else terms


def _as_sequel(terms: Terms, number: int) -> Terms:
    label = Words(terms.language)(f"sequel.{terms.kind}")
    return replace(terms, sequel=number, label=label if number == 1 else f"{label} {number}")


def _number(request: Request, asker: Asker, name: str, highest: int) -> int | None:
    value = getattr(request, name)
    return None if value is None else limits.whole_number(value, asker.field_names.get(name, name), highest)


def _speech_lengths(request: DebateRequest, asker: Asker, policy: Policy) -> tuple[int, int]:
    lowest = _number(request, asker, "min_length", limits.MAX_SPEECH_CHARACTERS) or policy.min_speech_length
    highest = _number(request, asker, "max_length", limits.MAX_SPEECH_CHARACTERS) or policy.max_speech_length
    if lowest > highest:
        raise Refusal(Code.LENGTHS_CROSSED, lowest=lowest, highest=highest)
    return lowest, highest


def _debate(request: DebateRequest, seating: Seating, rounds: int) -> dict[str, Any]:
    named = {Role.PRO: request.pro, Role.CON: request.con}
    seats = [seating.seat(role, tidy(written) or seating.models.default_seat()) for role, written in named.items()]
    if seats[0].reserved_for and seats[0].reserved_for == seats[1].reserved_for:
        raise Refusal(Code.OWN_OPPONENT, name=seats[0].reserved_for.name)
    judge = seating.judge(tidy(request.judge) or seating.models.default_judge())
    form = _format(request, seating.asker, rounds, seats)
    votes = _wants_votes(request, seating.asker, form)
    if first := request.first_leg:
        seats = [_with_limits_of(first.seats[opponent(seat.role)], seat) for seat in seats]
    return {
        "rounds": rounds,
        "format": form,
        "plan": debate_plan(rounds, judged=judge is not None, form=form, votes=votes),
        "vote_seconds": seating.policy.vote_seconds if votes else 0,
        "seats": (*seats, judge) if judge else tuple(seats),
        "unrated": _unrated(request, seating, judge),
    }


def _unrated(request: DebateRequest, seating: Seating, judge: Seat | None) -> Unrated | None:
    if _yes_or_no(request.rated, "rated", "on, off") is False:
        return Unrated.CASUAL
    if judge is None or seating.asker.origin is None:
        return None
    with suppress(Refusal):  # the community has no judge of its own
        own = seating.judge(seating.asker.own_judge or seating.models.default_judge())
        if own and debater_in(own) == debater_in(judge):
            return None
    return Unrated.OTHER_JUDGE


def _format(request: DebateRequest, asker: Asker, rounds: int, seats: list[Seat]) -> Format:
    word = keyword(request.format) or Format.STANDARD
    form = _FORMATS.get(word)
    if form is None:
        raise Refusal(Code.NOT_ONE_OF, field="format", choices=", ".join(Format))
    if form is Format.OXFORD and rounds < OXFORD_ROUNDS:
        raise Refusal(Code.TOO_FEW_ROUNDS, field=asker.field_names.get("rounds", "rounds"), lowest=OXFORD_ROUNDS)
    for seat in seats if form is Format.BLIND else ():
        if seat.kind is SeatKind.CHAT_BOT:
            raise Refusal(Code.CHAT_BOT_IN_BLIND, field=seat.role.value)
    return form


def _wants_votes(request: DebateRequest, asker: Asker, form: Format) -> bool:
    said = _yes_or_no(request.vote, "vote", "on, off")
    if said and asker.origin is None:
        raise Refusal(Code.VOTE_NEEDS_CHAT)
    return form is Format.OXFORD and asker.origin is not None if said is None else said


def _with_limits_of(earlier: Seat, seat: Seat) -> Seat:
    return replace(
        seat, turn_seconds=earlier.turn_seconds, min_length=earlier.min_length, max_length=earlier.max_length
    )


def _yes_or_no(written: object, field: str, choices: str) -> bool | None:
    said = keyword(written)
    if said and said not in (*YES, *NO):
        raise Refusal(Code.NOT_ONE_OF, field=field, choices=choices)
    return said in YES if said else None


def _brainstorm(request: BrainstormRequest, seating: Seating, rounds: int) -> dict[str, Any]:
    context = limits.context_text(request.context or "")
    named = {Role.STRATEGIST: request.strategist, Role.EXECUTOR: request.executor, Role.CHAIR: request.chair}
    filling = fill_seats(named, request.mode, seating)
    seats = filling.seats
    seats[Role.SPONSOR] = replace(seating.seat(Role.SPONSOR, "me"), turn_seconds=APPROVAL_SECONDS)
    chair_decides = seats[Role.CHAIR].kind in (SeatKind.MODEL, SeatKind.AGENT, SeatKind.PERSON)
    deliver = wants_delivery(request)
    if deliver and not chair_decides:
        raise Refusal(Code.CHAIR_CANNOT_DELIVER)
    return {
        "rounds": rounds,
        "plan": brainstorm_plan(rounds, chair_decides=chair_decides, deliver=deliver),
        # A short speech is the point here, and an acknowledgement is refused by its own rule.
        "seats": tuple(replace(seat, min_length=seating.min_length) for seat in seats.values()),
        "mode": filling.mode,
        "candidates": filling.candidates,
        "too_few_agents": filling.too_few_agents,
        "context": context,
        "brief_length": seating.policy.brainstorm_length,
    }


def wants_delivery(request: BrainstormRequest) -> bool:
    said = _yes_or_no(request.deliver, "deliver", "yes, no")
    return asks_for_delivery(request.topic) if said is None else said


def names_both_agents(request: Request) -> bool:
    """Which is how a remembered choice of roles is changed."""
    return all(agent_name(tidy(getattr(request, role, None))) for role in ADVISERS)
