"""Reads debates that people have voted on: one JSON object a line, or a JSON list of them."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, TypeVar

from hustings.bot.audit.cases import Case, Said
from hustings.bot.core.input import limits
from hustings.bot.core.input.languages import guess_language
from hustings.bot.core.input.text import clean, normalised, one_line, shorten
from hustings.bot.core.refusals import Refusal, SetupError
from hustings.bot.formats.public_names import Role, Winner
from hustings.bot.locales import Words
from hustings.bot.user_files import read_json_values

T = TypeVar("T")

MAX_MEBIBYTES = 32
MAX_SPEECH_CHARACTERS = 50_000  # a round's two must fit the judge's transcript

_SIDES = dict.fromkeys(("supporting", "pro", "for", "正方"), Role.PRO)
_SIDES |= dict.fromkeys(("opposing", "con", "against", "反方"), Role.CON)
_WINNERS = {word: Winner(side) for word, side in _SIDES.items()} | dict.fromkeys(("tie", "draw", "平局"), Winner.DRAW)
_SHAPE = '{"topic": …, "winner": …, "speeches": [{"round": 1, "side": …, "content": …}]}'


def read_debates(path: Path) -> list[Case]:
    cases = []
    for place, debate in _entries(path):
        try:
            cases.append(_case(_fields(debate)))
        except (ValueError, Refusal) as error:
            cause = Words().problem(error.problem) if isinstance(error, Refusal) else error
            raise SetupError(f"{path}, {place}: {cause}") from None
    if not cases:
        raise SetupError(f"{path} holds no debates. Write one a line, as {_SHAPE}.")
    return cases


def _entries(path: Path) -> Iterator[tuple[str, object]]:
    for line, value in read_json_values(path, f"Write one debate a line, as {_SHAPE}.", MAX_MEBIBYTES):
        if isinstance(value, list):
            yield from ((f"debate {number}", each) for number, each in enumerate(value, 1))
        else:
            yield f"line {line}", value


def _case(debate: dict[str, Any]) -> Case:
    topic = limits.line_of_text(_string(debate, "topic"), "topic", limits.TOPIC_CHARACTERS)
    given = debate.get("speeches")
    if not (isinstance(given, list) and given):
        raise ValueError(f'"speeches" must be a list of them, as in {_SHAPE}.')
    speeches = tuple(_speech(_fields(each)) for each in given)
    rounds = [each.round for each in speeches]
    if rounds != sorted(rounds) or len(set(rounds)) != rounds[-1]:
        raise ValueError("the speeches must be in the order given, with rounds from 1 and none left out.")
    if len({(each.round, each.side) for each in speeches}) < len(speeches):
        raise ValueError("a side speaks twice in one round. Join the two speeches, or give each its own round.")
    return Case(topic, guess_language(topic), speeches, people_chose=_choice(debate, "winner", _WINNERS))


def _speech(speech: dict[str, Any]) -> Said:
    text = clean(_string(speech, "content"))
    if not 0 < len(text) <= MAX_SPEECH_CHARACTERS:
        raise ValueError(f"a speech has {len(text):,} characters, and must have 1 to {MAX_SPEECH_CHARACTERS:,}.")
    number = limits.whole_number(speech.get("round"), "round", limits.MAX_ROUNDS)
    return Said(number, _choice(speech, "side", _SIDES), text)


def _fields(value: object) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise ValueError(f"a debate and its speeches must be objects, as in {_SHAPE}.")
    return {key.strip().casefold(): each for key, each in value.items()}


def _string(fields: dict[str, Any], name: str) -> str:
    if isinstance(value := fields.get(name), str):
        return value
    raise ValueError(f'"{name}" is missing, or is not text.')


def _choice(fields: dict[str, Any], name: str, choices: Mapping[str, T]) -> T:
    word = normalised(one_line(_string(fields, name))).rstrip(".。")
    if word.casefold() not in choices:
        raise ValueError(f'"{name}" can\'t be "{shorten(word, 40)}". Use one of: {", ".join(choices)}.')
    return choices[word.casefold()]
