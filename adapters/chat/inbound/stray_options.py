"""Finds what was meant as an option but would become part of a topic, and says what is wrong with it."""

import re
from contextlib import suppress

from hustings.adapters.chat.inbound.chinese_names import NAMES, english_name, in_english, with_chinese
from hustings.bot.core.input.languages import language_code
from hustings.bot.core.input.limits import NAME_CHARACTERS, TOPIC_CHARACTERS
from hustings.bot.core.input.spelling import CLOSE, nearest
from hustings.bot.core.input.text import normalised, one_line, shorten
from hustings.bot.core.refusals import Code, Refusal
from hustings.bot.core.terms import Mode
from hustings.bot.engine.setup.seats.seating import NO, NO_JUDGE, YES, keyword
from hustings.bot.formats.files import builtin, find
from hustings.bot.formats.public_names import PUBLISHED_FORMATS

_HAN = "\u3400-\u9fff"
_SHAPE = re.compile(
    rf"(?:(?<![^\s,;。?!”\"」{_HAN}])(?P<dash>[-—–]{{1,2}})?(?P<latin>[A-Za-z][A-Za-z0-9_-]*+)"
    rf"|(?<![{_HAN}])(?P<han_dash>--)?(?P<han>[{_HAN}]++))"
    r"(?=(?P<sign>\s*[=:]\s*|\s*)(?P<value>\"[^\"]*\"|“[^”]*”|[^\s,;]*))"
)
_LINK = re.compile(r"://\S+")
_VALUE_WORDS = {
    "me",
    "open",
    "bot",
    "any-bot",
    "local",
    "sonnet",
    "opus",
    "haiku",
    NO_JUDGE,
    *YES,
    *NO,
    *PUBLISHED_FORMATS,
    *Mode,
}
_VALUE = re.compile(r"\d+(?:s|m|min)?|<?@.+|(?:claude-|openai:|agent:).+")
_SHORTEST_NAME = 3  # in Latin letters. A shorter one is a symbol, as in E=mc2
_HAN_NAME = range(2, 7)
_PROSE = 0.6  # how like an option's name a word must be, to be taken for one in mid-sentence


def stray_in(topic: str, names: tuple[str, ...], *, only_slips: bool = False) -> str | None:
    """With `only_slips`, for free text, it must have a name and a value like an option's.

    A wrong name goes before a right one, which is often stranded only because of it.
    """
    if len(topic := one_line(topic)) > TOPIC_CHARACTERS and not only_slips:
        return None  # it will be refused for its length
    text, known = _LINK.sub("…", normalised(topic[-TOPIC_CHARACTERS:])).strip(), with_chinese(names)
    strays = {}
    for found in _SHAPE.finditer(text):
        sign, dash = found["sign"], found["dash"] or found["han_dash"] or ""
        if not (dash or sign.strip()):
            continue
        name, is_last = _name_in(found, known), not text[found.end("value") :].strip(" ,;")
        is_slip = _is_slip(name, sign, found["value"], known, is_last=is_last)
        if is_slip or (not only_slips and _stands_as_an_option(found, known, is_last=is_last)):
            strays[f"{dash}{name}{sign}{found['value']}".strip()] = name.lower() in known
    return min(strays, key=strays.__getitem__, default=None)


def refusal_of(stray: str, command: str, names: tuple[str, ...], language: str) -> Refusal:
    found = re.match(r"[-—–]*([\w-]+)", stray)
    name, written = found[1].lower() if found else stray, shorten(stray, NAME_CHARACTERS)
    if english_name(name) in names:
        return Refusal(Code.MISPLACED_OPTION, written=written, field=name)
    if meant := nearest(name, with_chinese(names)):
        return Refusal(Code.MISTYPED_OPTION, written=written, command=command, field=meant)
    listed = (f"{NAMES[each][0]} ({each})" if language == "zh" else each for each in names)
    return Refusal(Code.UNKNOWN_OPTION, written=written, command=command, known=", ".join(listed))


def _name_in(found: re.Match[str], known: tuple[str, ...]) -> str:
    """Chinese has no spaces, so a name may be the end of a longer run."""
    if found["latin"]:
        return found["latin"]
    run = found["han"]
    return max((name for name in known if run.endswith(name)), key=len, default=run if len(run) < 4 else run[-2:])


def _is_slip(name: str, sign: str, value: str, known: tuple[str, ...], *, is_last: bool) -> bool:
    """A name like an option's with a value like an option's, wherever it stands. A colon is common in prose."""
    if ":" in sign:
        meant = nearest(name, known, CLOSE) if is_last or (sign == ":" and name.isascii()) else None
    else:
        meant = nearest(name, known, _PROSE) if name.isascii() else nearest(name, known)
    return meant is not None and _could_be_a_value(english_name(meant), value)


def _could_be_a_value(name: str, written: str) -> bool:
    value = keyword(in_english(name, written.rstrip(".!?。")))
    if name == "language":
        with suppress(Refusal):
            return bool(language_code(value))
    return (
        value in _VALUE_WORDS
        or (name == "format" and find(builtin(), value) is not None)
        or _VALUE.fullmatch(value) is not None
    )


def _stands_as_an_option(found: re.Match[str], known: tuple[str, ...], *, is_last: bool) -> bool:
    """As `--word` or `word=value`, before or after the rest. A long dash, or a spaced sign, may well be prose."""
    name, is_first = found["latin"] or found["han"], found.start() == 0
    if not (is_first or is_last) or ":" in found["sign"]:
        return False
    if len(name) > 1 and nearest(name, known, CLOSE):
        return True
    if "--" in (found["dash"], found["han_dash"]):
        return True
    if (is_first and is_last) or found["sign"] != "=":
        return False
    if found["latin"]:
        return len(name) >= _SHORTEST_NAME
    beside = found.string[found.end("value")] if is_first else found.string[found.start() - 1]
    return len(name) in _HAN_NAME and beside.isspace()
