"""What two readings of a round come to."""

import pytest

from hustings.bot.core.judging.scoring import main_quote, main_reasons, too_close_to_call
from hustings.bot.core.outcomes import Ballot, Marks, Scorecard
from hustings.bot.core.seats import Role


def reading(pro, reason="", quote=""):
    return Ballot("model", (Marks(Role.PRO, *[pro] * 4, reason, quote), Marks(Role.CON, 5, 5, 5, 5, "")))


@pytest.mark.parametrize(("second", "close", "reasons"), [(6, False, "a"), (5, False, "a"), (4, True, "ab")])
def test_only_opposite_winners_are_too_close_and_then_both_reasons_are_given(second, close, reasons):
    card = Scorecard(1, (reading(9, "a"), reading(second, "b", "The line.")))
    assert (too_close_to_call(card), main_reasons(card, Role.PRO)) == (close, list(reasons))
    assert (main_quote(card, Role.PRO), main_quote(card, Role.CON)) == ("The line.", "")
