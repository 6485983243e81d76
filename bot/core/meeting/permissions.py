"""The rules for an agent's requests to act. It may ask only during a task of its own, and each is answered once."""

from hustings.bot.core import commands, events
from hustings.bot.core.format import Task
from hustings.bot.core.input.text import clean
from hustings.bot.core.outcomes import Permission
from hustings.bot.core.refusals import Code, Refusal
from hustings.bot.core.seats import SeatKind
from hustings.bot.core.state import Match, Turn

MAX_REQUESTS_A_TURN = 20
REQUEST_CHARACTERS = 1500  # a longer one is never cut, since its approver must see all that they allow


def asked(state: Match, turn: Turn, command: commands.AskPermission) -> events.Event:
    text, earlier = clean(command.text), sum(each.turn == turn.id for each in state.permissions)
    if turn.step.task != Task.WORK or state.seats[turn.role].kind is not SeatKind.AGENT:
        raise Refusal(Code.NOT_YOUR_TURN)
    if not 0 < len(text) <= REQUEST_CHARACTERS or earlier >= MAX_REQUESTS_A_TURN or state.open_permission:
        raise Refusal(Code.CANNOT_ASK, limit=REQUEST_CHARACTERS, times=MAX_REQUESTS_A_TURN)
    return events.PermissionAsked(command.at, Permission(len(state.permissions) + 1, turn.id, text))


def answered(state: Match, command: commands.AnswerPermission) -> events.Event:
    if state.open_permission is None or state.open_permission.number != command.number:
        raise Refusal(Code.ALREADY_ANSWERED)
    return events.PermissionAnswered(command.at, command.number, command.allowed, command.by)


def lapsed(state: Match, at: float) -> list[events.Event]:
    """The agent that asked has lost its turn, or died with the host."""
    request = state.open_permission
    return [events.PermissionAnswered(at, request.number, allowed=False, by=None)] if request else []
