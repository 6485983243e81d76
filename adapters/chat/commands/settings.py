"""`/settings`: what a community's admins may choose, how each choice is read, and how they are shown."""

from collections.abc import Mapping
from dataclasses import replace
from decimal import Decimal
from typing import Any

from hustings.adapters.chat.inbound.chinese_names import with_chinese
from hustings.adapters.chat.inbound.request_context import RequestContext
from hustings.adapters.chat.material.reading_back import LISTENS
from hustings.adapters.chat.moderation.moderators import moderators_in
from hustings.adapters.chat.port import Refused
from hustings.bot.core.input import limits
from hustings.bot.core.input.languages import AUTO
from hustings.bot.core.input.spelling import nearest
from hustings.bot.core.input.text import shorten
from hustings.bot.core.refusals import Code, Refusal
from hustings.bot.core.seats import Member
from hustings.bot.engine.ports import Models
from hustings.bot.engine.runtime.host import Host
from hustings.bot.engine.setup.communities import Preferences
from hustings.bot.engine.setup.debate_terms import named_format
from hustings.bot.engine.setup.language_variants import language_tag
from hustings.bot.engine.setup.seats.seating import NO, NO_JUDGE, YES, keyword, tidy
from hustings.bot.engine.setup.time_zones import zone_name, zone_named
from hustings.bot.formats.files import DEFAULT_FORMAT
from hustings.bot.formats.public_names import Role
from hustings.bot.report.narration.passages import paragraphs
from hustings.bot.report.text.markdown import literal
from hustings.bot.report.text.money import exactly

_SEATS = ("pro", "con", "judge", "strategist", "executor", "chair")
_RIGHTS = {"start": "members_may_start", "any_bot": "members_may_go_public"}
_BUDGETS = ("match_budget", "member_budget", "community_budget")
SETTINGS = ("language", "timezone", "format", "length", *_SEATS, *_RIGHTS, *_BUDGETS, "about", "moderators", "research")

_LISTEN = "listen"  # a setting only where a bot can't read back
_SWITCHES = (_LISTEN, "research")
_ANY_BOT = "any-bot"
_SITTERS = {"me": "me", "open": "open", "bot": "bot", _ANY_BOT: _ANY_BOT, "anybot": _ANY_BOT}
_DEFAULT = ("default", "reset", "默认", "默認", "預設")
_ANYONE = ("anyone", "everyone", "all", "members", "所有人", "成员")
_ADMINS = ("admins", "admin", "管理员", "仅管理员")


async def settings(context: RequestContext, changes: Mapping[str, str], mentioned: Mapping[str, Member]) -> None:
    """Changes are as typed. Either all are made, or none."""
    names = (*SETTINGS, _LISTEN) if context.platform in LISTENS else SETTINGS
    if not changes:
        how = context.words("settings.how" if context.visit.is_admin else "settings.ask_an_admin")
        context.answers.append(paragraphs(context.words("settings.heading"), _listed(context, names), how))
        return
    if not context.visit.is_admin:
        raise Refusal(Code.SETTINGS_NEED_ADMIN)
    try:
        await context.host.communities.change(
            context.visit.community, lambda old: _changed(old, changes, context.host, names, mentioned)
        )
    except Refusal as refusal:
        unchanged = context.words("settings.unchanged") if len(changes) > 1 else ""
        context.answers.append(Refused(paragraphs(context.words.problem(refusal.problem, literal), unchanged)))
        return
    context.choose_words()
    changed = tuple(name for name in names if name in changes)
    context.answers.append(paragraphs(context.words("settings.saved"), _listed(context, changed)))
    if _LISTEN in changes:  # the whole group sees this answer
        await context.host.listening.erase_what_is_due()
        for key in ("began", "privacy") if context.preferences.listen else ("ended",):
            context.say(f"listening.{key}")


def is_withdrawn(seat: str, models: Models) -> bool:
    try:
        if seat not in (*_SITTERS, NO_JUDGE):
            models.get_allowed(seat)
    except Refusal:
        return True
    return False


def _changed(
    chosen: Preferences, changes: Mapping[str, str], host: Host, names: tuple[str, ...], mentioned: Mapping[str, Member]
) -> Preferences:
    seats = dict(chosen.seats)
    fields: dict[str, Any] = {"seats": seats}
    for name, typed in changes.items():
        written, field = tidy(typed), _RIGHTS.get(name, name)
        if name not in names:
            raise _unknown(shorten(name, limits.NAME_CHARACTERS), names)
        if not written:
            raise Refusal(Code.EMPTY, field=name)
        to_default = keyword(written) in _DEFAULT
        if name == "about" and not to_default:
            fields[name] = limits.line_of_text(typed, name, limits.ABOUT_CHARACTERS)
        elif name == "moderators" and not to_default:
            fields[name] = () if keyword(written) in ("none", "无") else moderators_in(typed, mentioned)
        elif name not in _SEATS:
            fields[field] = getattr(Preferences(), field) if to_default else _value(name, written, host)
        elif to_default:
            seats.pop(Role(name), None)
        else:
            seats[Role(name)] = _seat(Role(name), written, host.models)
    chosen = replace(chosen, **fields)
    if _ANY_BOT in seats.values() and chosen.members_may_start and not chosen.members_may_go_public:
        raise Refusal(Code.ANY_BOT_AS_DEFAULT)
    return chosen


def _unknown(name: str, names: tuple[str, ...]) -> Refusal:
    if meant := nearest(name, with_chinese(names)):
        return Refusal(Code.MISTYPED_SETTING, name=name, field=meant)
    return Refusal(Code.UNKNOWN_SETTING, name=name, known=", ".join(names))


def _value(name: str, written: str, host: Host) -> object:
    if name in _BUDGETS:
        return _budget(name, written, _operators(name, host))
    if name == "timezone":
        return zone_name(written)
    if name == "format":
        return named_format(host.policy, written).name
    if name == "length":
        return limits.whole_number(written, name, limits.MAX_SPEECH_CHARACTERS, limits.SHORTEST_LENGTH)
    if name in _SWITCHES:
        if keyword(written) not in (*YES, *NO):
            raise Refusal(Code.NOT_ONE_OF, field=name, choices="on, off")
        if name == "research" and keyword(written) in YES:
            host.models.search()  # or every match would be refused
        return keyword(written) in YES
    if name not in _RIGHTS:
        return language_tag(written)
    if keyword(written) not in (*_ANYONE, *_ADMINS):
        raise Refusal(Code.NOT_ONE_OF, field=name, choices="anyone, admins, default")
    return keyword(written) in _ANYONE


def _budget(name: str, written: str, operators: Decimal | None) -> Decimal | None:
    amount = limits.amount_in_dollars(written)
    if amount is None and keyword(written) != "none":
        raise Refusal(Code.NOT_AN_AMOUNT, field=name)
    if operators is not None and (amount is None or amount > operators):
        raise Refusal(
            Code.ABOVE_THE_OPERATORS, field=name, limit=exactly(operators), setting=f"HUSTINGS_{name.upper()}_USD"
        )
    return amount


def _operators(name: str, host: Host) -> Decimal | None:
    limit: Decimal | None = getattr(host.policy.budgets, name.removesuffix("_budget"))
    return limit


def _seat(role: Role, written: str, models: Models) -> str:
    others = {NO_JUDGE: NO_JUDGE} if role == Role.JUDGE else _SITTERS
    if seat := others.get(keyword(written)):
        return seat
    if not models.is_model(written):
        choices = [*models.offered(), *dict.fromkeys(others.values()), "default"]
        raise Refusal(Code.NOT_ONE_OF, field=role.value, choices=", ".join(choices))
    models.get_allowed(written)
    return written


def _listed(context: RequestContext, names: tuple[str, ...]) -> str:
    words = context.words
    return "\n".join(
        words("settings.line", label=words(f"settings.{name}"), value=_shown(context, name)) for name in names
    )


def _shown(context: RequestContext, name: str) -> str:
    words, chosen = context.words, context.preferences
    if name in _SEATS:
        return _shown_seat(context, Role(name))
    value = getattr(chosen, _RIGHTS.get(name, name))
    if name in _SWITCHES:
        return words("listening.on" if value else "listening.off")
    if name in _RIGHTS:
        return words("settings.anyone" if value else "settings.admins")
    if name == "moderators":
        return words("layout.list_separator").join(literal(each.name) for each in value) or words(
            "settings.only_admins"
        )
    if name == "about":
        return literal(value) or words("settings.no_about")
    if name == "timezone":
        shown = f"`{value or context.host.policy.timezone or zone_named(None)}`"
    elif name == "format":
        shown = f"`{value or DEFAULT_FORMAT}`"
    elif name == "length":
        shown = f"{value or context.host.policy.max_speech_length:,}"
    elif name not in _BUDGETS:
        language = value or context.host.policy.language
        shown = words("settings.auto") if language == AUTO else language
    elif (operators := _operators(name, context.host)) is None:
        shown = words("spending.no_cap") if value is None else f"${exactly(value)}"
    elif value is not None and value < operators:
        return words("settings.up_to", amount=exactly(value), limit=exactly(operators))
    else:
        shown = f"${exactly(operators)}"
    return words("settings.by_default", value=shown) if value is None else shown


def _shown_seat(context: RequestContext, role: Role) -> str:
    words, models = context.words, context.host.models
    if seat := context.preferences.seats.get(role):
        return words("settings.withdrawn", value=literal(seat)) if is_withdrawn(seat, models) else literal(seat)
    try:
        seat = models.default_judge() if role == Role.JUDGE else models.default_seat()
    except Refusal:
        return words("settings.no_model")
    return words("settings.by_default", value=literal(seat))
