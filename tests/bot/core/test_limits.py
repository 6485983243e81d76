"""The checks that need no engine."""

import pytest

from hustings.bot.core.input import limits
from hustings.bot.core.input.text import LONGEST_NORMALISED, normalised
from hustings.bot.core.refusals import Refusal


def test_what_is_at_each_limit_after_trimming_passes():
    limits.check_early(" " + "x" * 500, "２０", 86_400)
    assert limits.context_text("x" * 8000 + "\n") == "x" * 8000


@pytest.mark.parametrize(
    "asked",
    [{"topic": "x" + " " * limits.RAW_CHARACTERS}, {"rounds": -(10**5000)}, {"seconds": 0}, {"context": "x" * 8001}],
    ids=lambda asked: "".join(asked),
)
def test_what_is_over_is_refused_by_name(asked):
    with pytest.raises(Refusal) as refused:
        limits.check_early(**{"topic": "Cars", **asked})
    assert refused.value.problem.values["field"] in asked


def test_only_a_short_text_is_normalised():
    assert [normalised("３" * length)[0] for length in (LONGEST_NORMALISED, LONGEST_NORMALISED + 1)] == ["3", "３"]
