"""Turns a request for a match into its terms."""

import uuid
from dataclasses import replace

from hustings.bot.core.input import limits
from hustings.bot.core.input.languages import AUTO, guess_language
from hustings.bot.core.judging.two_legs import as_first_leg
from hustings.bot.core.terms import Kind, Terms
from hustings.bot.engine.players.agent_access import check_company
from hustings.bot.engine.policy import Policy
from hustings.bot.engine.ports import Models
from hustings.bot.engine.preparation.choosing import with_preparation
from hustings.bot.engine.setup.debate_terms import debate_terms
from hustings.bot.engine.setup.language_variants import language_tag
from hustings.bot.engine.setup.meeting_terms import BRAINSTORM_CHARACTERS, meeting_terms
from hustings.bot.engine.setup.practice import as_practice
from hustings.bot.engine.setup.requests import BrainstormRequest, DebateRequest, Request, number_in, yes_or_no
from hustings.bot.engine.setup.seats.seating import Asker, Seating, tidy
from hustings.bot.engine.setup.seats.toss import sides_exchange, wants_toss
from hustings.bot.formats.files import meeting
from hustings.bot.locales import Words


def terms_for(request: Request, asker: Asker, models: Models, policy: Policy) -> Terms:
    terms = _as_asked(request, asker, models, policy)  # first, so that a refusal names the option that was typed
    if not (isinstance(request, DebateRequest) and wants_toss(request.sides)):
        return terms
    if sides_exchange(terms):
        terms = _as_asked(replace(request, pro=request.con, con=request.pro), asker, models, policy)
    return replace(terms, tossed=True)


def _as_asked(request: Request, asker: Asker, models: Models, policy: Policy) -> Terms:
    kind = Kind.DEBATE if isinstance(request, DebateRequest) else Kind.BRAINSTORM
    topic = limits.line_of_text(request.topic, "topic", limits.TOPIC_CHARACTERS)
    rounds = number_in(request, asker, "rounds", limits.MAX_ROUNDS)
    seconds = number_in(request, asker, "seconds", limits.MAX_TURN_SECONDS)
    language, _, variant = language_tag(tidy(request.language) or policy.language).partition("-")
    spoken = guess_language(topic) if language == AUTO else language
    if isinstance(request, DebateRequest):
        seating = Seating(models, policy, asker, seconds, policy.min_speech_length, policy.max_speech_length)
        particulars = debate_terms(request, seating, rounds, spoken)
    else:
        seating = Seating(models, policy, asker, seconds, *BRAINSTORM_CHARACTERS)
        particulars = meeting_terms(replace(request, topic=topic), seating, rounds or meeting().default_rounds)
    check_company(particulars["seats"], asker.agents)
    first_leg = request.first_leg if isinstance(request, DebateRequest) else None
    terms = Terms(
        id=f"{kind}-{uuid.uuid4()}",
        kind=kind,
        topic=topic,
        lobby_seconds=policy.lobby_seconds,
        language=spoken,
        language_chosen=language != AUTO,
        variant=variant,
        origin=asker.origin,
        readings=first_leg.terms.readings if first_leg else policy.judge_readings,
        first_leg=as_first_leg(first_leg) if first_leg else None,
        **particulars,
    )
    if isinstance(request, DebateRequest) and request.practice:
        return as_practice(terms, request.practice)
    research = bool(yes_or_no(request.research, "research", "on, off"))
    keeps_a_pack = bool(first_leg and first_leg.terms.research)
    terms = with_preparation(terms, models, research=research, keeps_a_pack=keeps_a_pack)
    earlier = first_leg.terms if first_leg else request.follows if isinstance(request, BrainstormRequest) else None
    return _as_sequel(terms, earlier.sequel + 1) if earlier else terms


def _as_sequel(terms: Terms, number: int) -> Terms:
    label = Words(terms.language)(f"sequel.{terms.kind}")
    return replace(terms, sequel=number, label=label if number == 1 else f"{label} {number}")
