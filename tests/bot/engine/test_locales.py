"""Every one of our words exists in both languages, and is used."""

import re
from pathlib import Path

from hustings.bot import prompts
from hustings.bot.core.format import Task
from hustings.bot.core.outcomes import Cause
from hustings.bot.core.refusals import Code
from hustings.bot.core.seats import Role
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


def sources():
    root = Path(__file__).parents[3]
    files = (file for folder in ("bot", "adapters", "storage") for file in (root / folder).rglob("*"))
    return "\n".join(file.read_text(encoding="utf-8") for file in files if file.suffix in (".py", ".jinja", ".js"))


def test_no_key_is_left_unused():
    """A key is written whole, or is put together from its section and words that the code has."""
    code = sources()
    written = set(re.findall(r"""["'](\w+\.\w+)["']""", code))
    words = set(re.findall("[a-z]+", code.casefold()))
    put_together = {*re.findall(r"""["'](\w+)\.\w*(?:\{|" ~)""", code), "forget", "forget_messages_too", "room_js"}

    def is_used(key):
        section, name = key.split(".")
        return key in written or (section in put_together and words.issuperset(re.findall("[a-z]+", name)))

    assert [key for key in catalogue("en") if not is_used(key)] == []


def test_no_prompt_is_left_unused():
    used = {*re.findall(r"""["'](\w+)(?:\.jinja)?["']""", sources()), *Role, *(f"task_{task}" for task in Task)}
    assert {file.stem for file in Path(prompts.__file__).parent.glob("*.jinja")} - used == set()
