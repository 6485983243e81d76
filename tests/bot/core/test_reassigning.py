"""A task's time, and how the sponsor takes it from its owner."""

from hustings.bot.core import commands, events
from hustings.bot.core.fold import apply
from hustings.bot.core.format import Task
from hustings.bot.core.meeting.assignments import Assignment, Progress
from hustings.bot.core.meeting.reassigning import other_owners
from hustings.bot.core.refusals import Code
from hustings.bot.formats.public_names import Role
from tests.bot.core.test_brainstorm import HOUR, NO, YES, Meeting, approved
from tests.support.table import refused


def test_a_short_task_behind_a_long_one_gets_all_of_its_time():
    meeting = Meeting(deliver=True).talk()
    tasks = Assignment(Role.EXECUTOR, "Long", "Done", 48), Assignment(Role.SPONSOR, "Short", "Done", 4)
    meeting.do(commands.Propose, meeting.turn.id, tasks)
    meeting.decide(YES)
    meeting.wait(48 * HOUR)
    assert (meeting.turn.role, meeting.turn.deadline) == (Role.SPONSOR, meeting.now + 4 * HOUR)


def test_a_stored_resumption_that_kept_its_date_still_does():
    meeting = approved(Role.EXECUTOR)
    turn = meeting.turn
    assert apply(meeting.state, events.ClockSet(meeting.now, turn.id, turn.deadline, True)).baton == (turn,)


def test_a_task_changes_hands_three_times_with_a_fresh_clock_and_can_then_only_be_skipped():
    meeting = approved(Role.EXECUTOR, needs_action=True)
    first = meeting.turn.id
    for unfit in (Role.STRATEGIST, Role.CHAIR, Role.EXECUTOR):
        assert refused(meeting.do, commands.Reassign, first, unfit) is Code.CANNOT_REASSIGN
    for owner in (Role.SPONSOR, Role.EXECUTOR, Role.SPONSOR):
        meeting.wait(HOUR)
        meeting.do(commands.Reassign, meeting.turn.id, owner)
        assert (meeting.turn.role, meeting.turn.deadline) == (owner, meeting.now + 48 * HOUR)
    assert refused(meeting.do, commands.Reassign, first, None) is Code.TURN_OVER
    assert other_owners(meeting.state, meeting.turn) == []
    meeting.do(commands.Reassign, meeting.turn.id, None)
    assert (meeting.progress, meeting.state.ended, meeting.state.misses) == ([Progress.SKIPPED], True, ())


def test_a_check_cannot_be_skipped_and_a_skipped_result_is_not_reviewed():
    meeting = approved(Role.EXECUTOR).talk()
    assert refused(meeting.do, commands.Reassign, meeting.turn.id, None) is Code.CANNOT_REASSIGN
    meeting.decide(NO, "No dates")
    meeting.do(commands.Reassign, meeting.turn.id, None)
    assert (meeting.state.ended, Task.REVIEW in meeting.tasks) == (True, False)
