"""The rules for giving a task to another owner, or skipping it."""

from hustings.bot.core import commands, events
from hustings.bot.core.format import Task
from hustings.bot.core.meeting.assignments import MAX_REASSIGNMENTS
from hustings.bot.core.meeting.decisions import possible_owners
from hustings.bot.core.refusals import Code, Refusal
from hustings.bot.core.seats import SeatId
from hustings.bot.core.state import Match, Turn


def other_owners(state: Match, turn: Turn) -> list[SeatId]:
    assignment = state.assignments[turn.assignment or 0]
    if assignment.reassignments >= MAX_REASSIGNMENTS:
        return []
    others = (role for role in possible_owners(state) if role != assignment.owner)
    return [role for role in others if state.seats[role].kind.can_act or not assignment.needs_action]


def reassigned(state: Match, turn: Turn, command: commands.Reassign) -> events.Event:
    if turn.step.task != Task.WORK or command.owner not in (None, *other_owners(state, turn)):
        raise Refusal(Code.CANNOT_REASSIGN, limit=MAX_REASSIGNMENTS)
    return events.TaskReassigned(command.at, turn.id, turn.assignment or 0, command.owner)
