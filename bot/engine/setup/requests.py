"""A request for a match, as it was typed or sent, and the reading of its options. None means the default."""

from dataclasses import dataclass

from hustings.bot.core.input import limits
from hustings.bot.core.meeting.delivery import asks_for_delivery
from hustings.bot.core.refusals import Code, Refusal
from hustings.bot.core.state import Match
from hustings.bot.core.terms import Terms
from hustings.bot.engine.material.items import Item
from hustings.bot.engine.players.agent_access import agent_name
from hustings.bot.engine.setup.practice import Practice
from hustings.bot.engine.setup.seats.seating import NO, YES, Asker, keyword, tidy
from hustings.bot.formats.public_names import ADVISERS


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
    format: str | None = None  # a name, as typed. The operator may also give a file's path
    vote: object = None  # yes or no, as typed. By default a chat has them if the format is meant to
    rated: object = None  # likewise. By default it is, unless a rule says otherwise
    pace: str | None = None  # for a format that gives its speeches in minutes
    length: object = None  # the longest speech, for a format that doesn't
    sides: str | None = None  # `random` tosses for which of `pro` and `con` takes which side
    first_leg: Match | None = None  # set by `rematch`
    practice: Practice | None = None
    material: tuple[Item, ...] = ()
    without_unread: bool = False  # go on, though some of the material can't be read
    research: object = None  # yes or no, as typed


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
    advisers: str | None = None
    material: tuple[Item, ...] = ()
    without_unread: bool = False  # go on, though some of the material can't be read
    research: object = None  # yes or no, as typed


Request = DebateRequest | BrainstormRequest


def number_in(request: Request, asker: Asker, name: str, highest: int, lowest: int = 1) -> int | None:
    value = getattr(request, name)
    return None if value is None else limits.whole_number(value, asker.field_names.get(name, name), highest, lowest)


def yes_or_no(written: object, field: str, choices: str) -> bool | None:
    said = keyword(written)
    if said and said not in (*YES, *NO):
        raise Refusal(Code.NOT_ONE_OF, field=field, choices=choices)
    return said in YES if said else None


def wants_delivery(request: BrainstormRequest) -> bool:
    said = yes_or_no(request.deliver, "deliver", "yes, no")
    return asks_for_delivery(request.topic) if said is None else said


def names_both_agents(request: Request) -> bool:
    """Which is how a remembered choice of roles is changed."""
    return all(agent_name(tidy(getattr(request, role, None))) for role in ADVISERS)
