"""Turns `/event`'s words into an event. A room is tried out first, so that a mistake is refused now."""

import secrets
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import time

from hustings.bot.core import decide
from hustings.bot.core.club.course import CHECK_IN_SECONDS
from hustings.bot.core.club.record import ClubEvent, Phase, Plan
from hustings.bot.core.competition import Kind
from hustings.bot.core.format import Rule
from hustings.bot.core.input import limits
from hustings.bot.core.refusals import Code, Refusal
from hustings.bot.core.seats import Member
from hustings.bot.core.terms import Origin
from hustings.bot.engine.club.calendar import read_interval
from hustings.bot.engine.club.rooms import terms_between
from hustings.bot.engine.money.estimates import likely_for_match
from hustings.bot.engine.runtime.host import Host
from hustings.bot.engine.schedule.typed_times import read_time
from hustings.bot.engine.schedule.zones import zone_of
from hustings.bot.engine.setup.create_match import check_language
from hustings.bot.engine.setup.debate_terms import named_format
from hustings.bot.engine.setup.seats.seating import NO_JUDGE, keyword, listed_seats, tidy
from hustings.bot.formats.expansion import debate_format
from hustings.bot.formats.files import DEFAULT_FORMAT
from hustings.bot.formats.public_names import Role, role_of
from hustings.bot.locales import Words

NAME_CHARACTERS = 40
USUAL_TIME = time(19)
_NO_MODEL = (NO_JUDGE, "bye", "无", "無", "轮空", "輪空")


async def plan(host: Host, origin: Origin, when: str, given: Mapping[str, str], words: Words) -> ClubEvent:
    """It has no number yet."""
    now, chosen = host.clock.now(), host.communities.get(origin.community)
    at = read_time(when, now, zone_of(host, origin.community), USUAL_TIME)
    options = {name: value for name, value in (("format", chosen.format), ("language", chosen.language)) if value}
    options |= {"research": "on"} if chosen.research else {}
    options |= {name: value for name, value in given.items() if tidy(value)}
    kind, every = _kind(options.pop("kind", Kind.NIGHT)), options.pop("every", None)
    name = limits.line_of_text(options.pop("name", words(f"event_kind.{kind}")), "name", NAME_CHARACTERS)
    stand_in = _stand_in(host, origin, kind, options.pop("con", ""))
    if keyword(judge := options.get("judge", NO_JUDGE)) != NO_JUDGE:
        _check_are_models(host, "judge", listed_seats(judge))
    file = named_format(host.policy, options.get("format"))
    form = debate_format(file.name, file.content)
    sizes = {len(form.members(team)) for team in form.teams}
    if form.rule is Rule.NONE:
        raise Refusal(Code.EVENT_NEEDS_JUDGE)
    if len(sizes) > 1:
        raise Refusal(Code.EVENT_FORMAT_UNFIT)
    sides = tuple(role_of(form, team).value for team in form.teams)
    title = "" if file.name == DEFAULT_FORMAT else words.pick(form.title) or file.name
    every_days = read_interval(every) if every else 0
    made = Plan(kind, name, at, every_days, options, stand_in, title, sizes.pop(), sides=sides)
    phase = Phase.CHECK_IN if at - now <= CHECK_IN_SECONDS else Phase.SIGN_UP
    return ClubEvent(secrets.token_hex(8), 0, origin, words.language, await _tried(host, origin, made), at, at, phase)


async def _tried(host: Host, origin: Origin, made: Plan) -> Plan:
    """With its cost."""
    teams = [[Member(f"trial:{number}", "")] for number in range(len(made.sides))]
    terms = terms_between(host, origin, made, made.name, teams, ())
    await check_language(host.models, terms)
    if made.stand_in:
        await check_language(host.models, terms_between(host, origin, made, made.name, [[], *teams[1:]], ()))
    likely = likely_for_match(host.models, decide.create(terms, host.clock.now())[1])
    return replace(made, usd_a_room=None if likely.tokens else likely.usd)


def _kind(written: str) -> Kind:
    if keyword(written) == "cup":  # as the cards call it
        return Kind.KNOCKOUT
    if keyword(written) not in tuple(Kind):
        raise Refusal(Code.NOT_ONE_OF, field="kind", choices=", ".join(Kind))
    return Kind(keyword(written))


def _stand_in(host: Host, origin: Origin, kind: Kind, written: str) -> str | None:
    """A night's odd entrant would otherwise have come for nothing. In a competition, a bye is fairer."""
    if keyword(written) in _NO_MODEL:
        return None
    if written:
        _check_are_models(host, "con", [tidy(written)])
        return tidy(written)
    own = host.communities.get(origin.community).seats.get(Role.CON)
    with suppress(Refusal):  # the host has no model
        if kind is Kind.NIGHT:
            return own if own and host.models.is_model(own) else host.models.default_seat()
    return None


def _check_are_models(host: Host, field: str, names: list[str]) -> None:
    if not all(map(host.models.is_model, names)):
        raise Refusal(Code.EVENT_SEATS_MODELS, field=field)
