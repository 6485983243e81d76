"""Reads the `advisers` option: a list of fields, each with a seat after a colon if it is not the default."""

import re
from dataclasses import dataclass

from hustings.bot.core.input.text import shorten
from hustings.bot.core.refusals import Code, Refusal
from hustings.bot.engine.setup.seats.seating import tidy
from hustings.bot.formats.files import meeting

MAX_ADVISERS = 4
FIELD_CHARACTERS = 40
# A field becomes a title, which goes into Markdown, tags and tables unescaped. These take their wide forms.
_WIDENED = {ord(mark): ord(mark) + 0xFEE0 for mark in '\\`*_~|[]<>"'}
_SEAT_BEGINS = re.compile(r":|\s(?=<?@)")


@dataclass(frozen=True, slots=True)
class Adviser:
    field: str
    seat: str = ""  # as written


def listed_advisers(written: object) -> list[Adviser]:
    entries = filter(None, map(tidy, re.split("[,、;]", tidy(written))))
    return [Adviser(*map(tidy, _SEAT_BEGINS.split(entry, maxsplit=1))) for entry in entries]


def seats_named_in(written: object) -> list[str]:
    return [adviser.seat for adviser in listed_advisers(written) if adviser.seat]


def checked_advisers(written: object) -> list[Adviser]:
    """With each field as its title."""
    advisers = listed_advisers(written)
    if len(advisers) > MAX_ADVISERS:
        raise Refusal(Code.TOO_MANY_ADVISERS, given=len(advisers), limit=MAX_ADVISERS)
    taken = {title.casefold() for seat in meeting().seats.values() for title in seat.title.values()}
    for field in (adviser.field for adviser in advisers):
        if len(field) > FIELD_CHARACTERS or not any(map(str.isalnum, field)) or field.startswith(("@", "<@")):
            raise Refusal(Code.BAD_ADVISER, limit=FIELD_CHARACTERS)
        if field.casefold() in taken:
            raise Refusal(Code.ADVISER_TWICE, name=shorten(field, FIELD_CHARACTERS))
        taken.add(field.casefold())
    return [Adviser(_as_title(adviser.field), adviser.seat) for adviser in advisers]


def _as_title(field: str) -> str:
    return (field.capitalize() if field.islower() else field).translate(_WIDENED)
