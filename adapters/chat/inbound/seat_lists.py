"""Where a typed list of seats ends. A comma also parts an option from the next, or from the topic."""

from collections.abc import Mapping

from hustings.adapters.chat.inbound.chinese_names import SITTERS_IN_CHINESE
from hustings.bot.engine.setup.seats.advisers import seats_named_in
from hustings.bot.engine.setup.seats.seating import listed_seats

SEAT_END = r"[\s,，、]"
_ENDED = r"(?![^\s,，、])"
_WORD = r"[^\s,，、=＝]++(?![=＝])"
_MENTION = rf"(?:<?@|＠){_WORD}"
_MODEL = rf"(?:claude-|openai:|agent:){_WORD}|(?:any-bot|sonnet|opus|haiku|{'|'.join(SITTERS_IN_CHINESE)}){_ENDED}"
_COMMON_WORD = rf"(?:me|open|bot|local){_ENDED}"
_NO_TOPIC_NEXT = r"(?=\s*+(?:$|[,，、<@＠—–-]|[\w-]+\s*[=＝]))"
_NO_SENTENCE_NEXT = r"(?=\s++(?-i:[^a-z]))"  # as there is in "pro=me, open borders are good"


def seat_pattern(name: str = "(?!)") -> str:
    """`name` matches the mentions that have spaces in them, where there are such."""
    return f"(?>{name}|{_MENTION}|{_MODEL}|{_COMMON_WORD})"


def more_seats_pattern(name: str = "(?!)") -> str:
    """What follows a list's first seat. It goes on only with what is plainly another."""
    ways = (
        f"[,，]{seat_pattern(name)}",
        rf"\s*+、\s*+(?>{name}|{_WORD})",
        rf"\s*+[,，]\s*+(?>{name}|{_MENTION}|{_MODEL})",
        rf"\s*+[,，]\s*+(?-i:{_COMMON_WORD}){_NO_SENTENCE_NEXT}",
        rf"\s*+[,，]\s*+{_COMMON_WORD}{_NO_TOPIC_NEXT}",
        rf"\s++(?>{name}|{_MENTION})(?:{_NO_TOPIC_NEXT}|{_NO_SENTENCE_NEXT})",
    )
    return f"(?>{'|'.join(ways)}){{0,16}}"


def advisers_pattern(name: str = "(?!)") -> str:
    """A list of advisers that the topic may follow. After a comma and a space, it goes on only with a bare word."""
    field = r"[^\s,，、=＝:：?？。!！]++"
    adviser = rf"{field}(?:[:：]\s*+(?>{name}|{_WORD}))?{_ENDED}"
    spaced = rf"(?:(?={field}[:：]){adviser}|(?-i:(?![A-Z][a-z]|I\s)){adviser}{_NO_SENTENCE_NEXT})"
    return rf"{adviser}(?>\s*+[,，、](?:{adviser}|\s++(?:{adviser}{_NO_TOPIC_NEXT}|{spaced}))){{0,16}}"


def seats_in(options: Mapping[str, str]) -> list[str]:
    """Whatever in these options may name a seat."""
    listed = (seats_named_in(value) if name == "advisers" else listed_seats(value) for name, value in options.items())
    return [seat for seats in listed for seat in seats]
