"""Who may stop or pause a chat's match, and who has a debate to lose by it."""

from collections.abc import Collection

from hustings.bot.core.judging.rating import is_rated
from hustings.bot.core.outcomes import Reason, Status, Verdict
from hustings.bot.core.refusals import Code, Refusal
from hustings.bot.core.seats import NO_WINNER, Admission, SeatId
from hustings.bot.core.state import Match
from hustings.bot.core.terms import Kind


def both_have_spoken(state: Match) -> bool:
    spoke = {state.format.team_of(speech.role) for speech in (*state.speeches, *state.sealed_speeches)}
    return state.terms.kind is Kind.DEBATE and not state.ended and len(spoke) == len(state.format.teams)


def is_rated_and_begun(state: Match) -> bool:
    return state.status is Status.ACTIVE and is_rated(state)


def side_of(state: Match, ids: Collection[str]) -> SeatId | None:
    """This member's seat, if they are on one of just two teams.

    In a rated debate, a starter answers for the bot that they invited.
    """
    form = state.format
    if len(form.teams) != 2:
        return None
    roles = [role for role in form.debaters if state.seats[role].identity in ids]
    if not roles and _started(state, ids) and is_rated(state):
        roles = [role for role in form.debaters if state.seats[role].admission is Admission.INVITE]
    return roles[0] if len(set(map(form.team_of, roles))) == 1 else None


def resignation(state: Match, role: SeatId) -> Verdict:
    """Among more than two teams it leaves no winner."""
    others = [team for team in state.format.teams if team != state.format.team_of(role)]
    return Verdict(Reason.RESIGNED, others[0] if len(others) == 1 else NO_WINNER)


def side_that_resigns(state: Match, ids: Collection[str], *, is_admin: bool) -> SeatId | None:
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
    if at_stake and is_rated(state) and not all(state.seats[side].kind.is_called for side in state.format.debaters):
        raise Refusal(Code.RESULT_AT_STAKE)


def _started(state: Match, ids: Collection[str]) -> bool:
    return state.terms.origin is not None and state.terms.origin.starter.id in ids
