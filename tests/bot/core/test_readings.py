"""What two readings of a round come to."""

import pytest

from hustings.bot.core.judging.scoring import main_quote, main_reasons, too_close_to_call
from hustings.bot.core.outcomes import Ballot
from hustings.bot.formats.public_names import Role
from tests.support.table import marks_of, scorecard


def reading(pro, reason="", quote=""):
    return Ballot("model", (marks_of(Role.PRO, [pro] * 4, reason, quote), marks_of(Role.CON, [5] * 4, "")))


@pytest.mark.parametrize(("second", "close", "reasons"), [(6, False, "a"), (5, False, "a"), (4, True, "ab")])
def test_only_opposite_winners_are_too_close_and_then_both_reasons_are_given(second, close, reasons):
    card = scorecard(1, reading(9, "a"), reading(second, "b", "The line."))
    assert (too_close_to_call(card), main_reasons(card, Role.PRO)) == (close, list(reasons))
    assert (main_quote(card, Role.PRO), main_quote(card, Role.CON)) == ("The line.", "")
