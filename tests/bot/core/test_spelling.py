"""The name that a mistyped one was meant to be."""

import pytest

from hustings.bot.core.input.spelling import CLOSE, nearest


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("CNO", "con"), ("lang", "language"), ("rounds", "total_rounds"), ("langauge", "language"), ("money", None)],
)
def test_a_slip_is_close_and_another_word_is_not(typed, meant):
    assert nearest(typed, ("con", "language", "total_rounds", "mode"), CLOSE) == meant
