"""Every one of our words exists in both languages."""

import re

from hustings.bot.core.outcomes import Cause
from hustings.bot.core.refusals import Code
from hustings.bot.locales import Words, catalogue


def placeholders(language):
    return {key: set(re.findall(r"(?<!\{)\{(\w+)\}", text)) for key, text in catalogue(language).items()}


def test_the_catalogues_match():
    assert placeholders("en") == placeholders("zh")
    assert [key for key, text in catalogue("zh").items() if text.isascii()] == []


def test_every_refusal_and_cause_has_its_sentence():
    assert {key for key in catalogue("en") if key.startswith("refusal.")} == {f"refusal.{code}" for code in Code}
    assert {f"{section}.{cause}" for section in ("miss", "unjudged") for cause in Cause} - set(catalogue("en")) == {
        "unjudged.agent"  # a judge is never an agent
    }


def test_durations_and_other_languages():
    assert [Words("fr").duration(seconds) for seconds in (0, 75, 7200)] == ["0 s", "1 min 15 s", "2 h"]
