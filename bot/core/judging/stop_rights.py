"""Who may stop or pause a chat's match, and who has a debate to lose by it."""

from collections.abc import Collection

from hustings.bot.core.judging.rating import is_rated
from hustings.bot.core.outcomes import Status
from hustings.bot.core.refusals import Code, Refusal
from hustings.bot.core.seats import SIDES, Admission, Role
from hustings.bot.core.state import Match
from hustings.bot.core.terms import Kind


def both_have_spoken(state: Match) -> bool:
    return state.terms.kind is Kind.DEBATE and not state.ended and all(map(state.own_speeches, SIDES))


def is_rated_and_begun(state: Match) -> bool:
    return state.status is Status.ACTIVE and is_rated(state)


def side_of(state: Match, ids: Collection[str]) -> Role | None:
    """The one side that this member is on. In a rated debate, a starter answers for the bot that they invited."""
    if state.terms.kind is not Kind.DEBATE:
        return None
    sides = [side for side in SIDES if state.seats[side].identity in ids]
    if not sides and _started(state, ids) and is_rated(state):
        sides = [side for side in SIDES if state.seats[side].admission is Admission.INVITE]
    return sides[0] if len(sides) == 1 else None


def side_that_resigns(state: Match, ids: Collection[str], *, is_admin: bool) -> Role | None:
    """If this member stops it. None if that leaves no result. Raises Refusal if they may not."""
    side = side_of(state, ids)
    if side is None:
        check_may_interfere(state, ids, is_admin=is_admin, at_stake=both_have_spoken(state))
    return side if both_have_spoken(state) else None


def check_may_interfere(state: Match, ids: Collection[str], *, is_admin: bool, at_stake: bool) -> None:
    """For a member with no side. Having started a debate gives no say over other people's ratings."""
    if is_admin:
        return
    if not _started(state, ids):
        raise Refusal(Code.NOT_IN_CHARGE)
    if at_stake and is_rated(state) and not all(state.seats[side].kind.is_called for side in SIDES):
        raise Refusal(Code.RESULT_AT_STAKE)


def _started(state: Match, ids: Collection[str]) -> bool:
    return state.terms.origin is not None and state.terms.origin.starter.id in ids
