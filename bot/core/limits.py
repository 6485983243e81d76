"""The fixed limits on what may be asked for, and the checks that name them."""

import re
import unicodedata
from decimal import Decimal

from hustings.bot.core.refusals import Code, Refusal
from hustings.bot.core.text import normalised, one_line

TOPIC_CHARACTERS = 500
NAME_CHARACTERS = 64
CONTEXT_CHARACTERS = 8000
MAX_ROUNDS = 20
MAX_TURN_SECONDS = 24 * 3600
MAX_SPEECH_CHARACTERS = 20_000
PERSON_MIN_CHARACTERS = 15  # so that "wait" doesn't spend a turn

# A comma is taken only between thousands: "1,50" could mean either.
_DOLLARS = re.compile(
    r"(?:US)?\$? ?((?:[1-9]\d{0,2}(?:,\d{3}){1,2}|\d{1,9})(?:\.\d{0,6})?|\.\d{1,6}) ?(?:USD|\$|美元)?"
)


def line_of_text(value: str, field: str, limit: int) -> str:
    text = one_line(value)
    if not any(unicodedata.category(character)[0] not in "CZ" for character in text):
        raise Refusal(Code.EMPTY, field=field)
    if len(text) > limit:
        raise Refusal(Code.OVER_LIMIT, field=field, length=len(text), limit=limit)
    return text


def whole_number(value: object, field: str, highest: int, lowest: int = 1) -> int:
    """Read 3, 3.0, "3" and a full-width "３" alike."""
    digits = normalised(str(value)).strip().removesuffix(".0")
    if digits.isdecimal() and len(digits) < 12 and lowest <= int(digits) <= highest:
        return int(digits)
    raise Refusal(Code.OUT_OF_RANGE, field=field, lowest=lowest, highest=highest)


def amount_in_dollars(written: str) -> Decimal | None:
    """Read 2, 2.00, $2, 2 USD and 1,000 as they are meant."""
    found = _DOLLARS.fullmatch(normalised(written).strip().upper())
    return Decimal(found[1].replace(",", "")) if found else None
