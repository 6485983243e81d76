"""Every one of our words exists in both languages, and is used."""

import re
from functools import cache
from pathlib import Path

from hustings.bot import prompts
from hustings.bot.core.format import Task
from hustings.bot.core.outcomes import Cause
from hustings.bot.core.refusals import Code
from hustings.bot.formats.public_names import Role
from hustings.bot.locales import Words, catalogue


def placeholders(language):
    return {key: set(re.findall(r"(?<!\{)\{(\w+)\}", text)) for key, text in catalogue(language).items()}


def test_the_catalogues_match():
    assert placeholders("en") == placeholders("zh")
    assert [key for key, text in catalogue("zh").items() if text.isascii()] == []


def test_every_refusal_and_cause_has_its_sentence():
    assert {key for key in catalogue("en") if key.startswith("refusal.")} == {f"refusal.{code}" for code in Code}
    assert {f"{section}.{cause}" for section in ("miss", "unjudged") for cause in Cause} - set(catalogue("en")) == {
        "unjudged.agent",  # a judge is never an agent
        "unjudged.left",  # nor a member
    }


def test_durations_and_other_languages():
    assert [Words("fr").duration(seconds) for seconds in (0, 75, 7200)] == ["0 s", "1 min 15 s", "2 h"]


def sources(suffixes=(".py", ".jinja", ".js")):
    root = Path(__file__).parents[3]
    files = (file for folder in ("bot", "adapters", "storage") for file in (root / folder).rglob("*"))
    return "\n".join(file.read_text(encoding="utf-8") for file in files if file.suffix in suffixes)


def fits(text, pattern, is_value):
    """Whether values in the gaps between the pattern's parts can make this text."""
    first, *others = pattern
    if not (others and text.startswith(first)):
        return text == first and not others
    rest = text.removeprefix(first)
    return any(fits(rest[end:], others, is_value) and is_value(rest[:end]) for end in range(1, len(rest) + 1))


def unused(keys):
    """A key is written whole, or the code has a pattern for it and the values that fill the pattern's gaps."""
    code = sources()
    written = set(re.findall(r"""["']([\w.]+)["']""", code))
    written |= {f"room_js.{name}" for name in re.findall(r"\w+", sources([".js"]))}
    values = {*written, *map(str.lower, re.findall(r"^    ([A-Z_]+) = ", code, re.MULTILINE)), *"0123456789"}
    f_strings = re.findall(r"""(?=f["']((?:[\w.]|\{[^{}]*\})+)["'])""", code)
    patterns = {tuple(re.split(r"\{.*?\}", each)) for each in f_strings}
    patterns |= set(re.findall(r'"(\w+\.\w*)" ~ [\w.]+(?: ~ "(\w+)")?', code))  # in a template
    patterns = [each for each in patterns if re.search("[a-z]", "".join(each))]
    of_keys = [each for each in patterns if "." in "".join(each)]

    @cache
    def is_value(text):
        return text in values or any(fits(text, pattern, values.__contains__) for pattern in patterns)

    return [key for key in keys if key not in written and not any(fits(key, each, is_value) for each in of_keys)]


def test_no_key_is_left_unused():
    assert unused(catalogue("en")) == []


def test_an_unused_key_is_found_even_if_its_section_and_its_words_are_in_use():
    planted = ["notice.turn_judge_heading", "command.seat_turn", "network.cure_the_proxy", "room_js.send_speech_now"]
    assert unused(planted) == planted


def test_no_prompt_is_left_unused():
    used = {*re.findall(r"""["'](\w+)(?:\.jinja)?["']""", sources()), *Role, *(f"task_{task}" for task in Task)}
    assert {file.stem for file in Path(prompts.__file__).parent.glob("*.jinja")} - used == set()
