"""An agent's requests to act, by the rules alone."""

import pytest

from hustings.bot.core import commands
from hustings.bot.core.format import StepKind
from hustings.bot.core.meeting.assignments import Assignment
from hustings.bot.core.outcomes import Cause, Choice
from hustings.bot.core.refusals import Code
from hustings.bot.core.seats import Member, SeatKind
from hustings.bot.core.terms import Kind
from hustings.bot.formats.public_names import Role
from tests.support.table import Table, brainstorm_plan, refused, seat

ANN = Member("chat:1", "Ann")


def meeting():
    kinds = {Role.STRATEGIST: SeatKind.MODEL, Role.EXECUTOR: SeatKind.AGENT}
    seats = tuple(seat(role, kinds.get(role, SeatKind.PERSON)) for role in (*kinds, Role.CHAIR, Role.SPONSOR))
    return Table(1, plan=brainstorm_plan(1, chair_decides=True, deliver=True), seats=seats, kind=Kind.BRAINSTORM)


def at_work(owner=Role.EXECUTOR):
    table = meeting()
    while table.turn.step.kind is StepKind.SPEAK:
        table.speak()
    table.do(commands.Propose, table.turn.id, (Assignment(owner, "Deploy", "It is up", 1, owner == Role.EXECUTOR),))
    table.do(commands.Decide, table.turn.id, Role.SPONSOR, Choice.YES)
    table.do(commands.StartClock, table.turn.id)
    return table


def ask(table, text="make deploy"):
    table.do(commands.AskPermission, table.turn.id, text)


def test_only_an_agent_at_a_task_of_its_own_may_ask():
    talking = meeting()
    talking.speak(), talking.speak()
    assert talking.turn.role == Role.EXECUTOR
    assert refused(ask, talking) is refused(ask, at_work(Role.STRATEGIST)) is Code.NOT_YOUR_TURN


def test_each_request_is_answered_once_and_one_at_a_time():
    table = at_work()
    ask(table)
    assert refused(ask, table) is Code.CANNOT_ASK
    assert refused(table.do, commands.AnswerPermission, 2, True, ANN) is Code.ALREADY_ANSWERED
    table.do(commands.AnswerPermission, 1, False, ANN)
    assert refused(table.do, commands.AnswerPermission, 1, True, ANN) is Code.ALREADY_ANSWERED
    assert [each.allowed for each in table.state.permissions] == [False]


@pytest.mark.parametrize("text", ["", "x" * 1501])
def test_what_an_approver_could_not_read_whole_is_never_put_to_them(text):
    assert refused(ask, at_work(), text) is Code.CANNOT_ASK


def test_it_can_ask_only_so_often():
    table = at_work()
    for number in range(1, 21):
        ask(table)
        table.do(commands.AnswerPermission, number, True, ANN)
    assert refused(ask, table) is Code.CANNOT_ASK


@pytest.mark.parametrize(
    "ending", [lambda table: table.do(commands.Recover, table.now), lambda table: table.wait(1800)]
)
def test_a_request_dies_with_its_agent(ending):
    table = at_work()
    ask(table)
    ending(table)
    assert table.state.permissions[0].allowed is False
    assert refused(table.do, commands.AnswerPermission, 1, True, ANN) in (Code.ALREADY_ANSWERED, Code.ENDED)


def test_an_agents_task_has_half_an_hour_and_running_out_is_its_own_fault():
    table = at_work()
    assert table.wait(1799) == []
    assert table.wait(1)[0].miss.cause is Cause.TIMEOUT
