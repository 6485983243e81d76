"""The rules of a brainstorm and its delivery."""

import re
from contextlib import suppress
from random import Random

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from hustings.bot.core import commands, events
from hustings.bot.core.budget_stages import turns_to_come
from hustings.bot.core.clocks import CARD_WAIT_SECONDS
from hustings.bot.core.fold import replay
from hustings.bot.core.format import StepKind, Task
from hustings.bot.core.meeting import brevity
from hustings.bot.core.meeting.assignments import Assignment, Progress
from hustings.bot.core.meeting.delivery import asks_for_delivery
from hustings.bot.core.outcomes import Cause, Choice, Status
from hustings.bot.core.pending import pending
from hustings.bot.core.refusals import Code, Refusal
from hustings.bot.core.seats import Member, SeatKind
from hustings.bot.core.terms import Kind, Origin
from hustings.bot.formats.public_names import Role
from hustings.bot.report.documents.minutes import minutes
from hustings.storage import codec
from tests.support.table import NO_MONEY, Table, brainstorm_plan, refused, seat

YES, NO, CANCEL = Choice
HOUR = 3600
ROUND = ["position", "challenge", "conclude"]
ENDING = ["path", "limits", "actions", "wrap_up"]


class Meeting(Table):
    def __init__(self, rounds=2, chair_decides=True, deliver=False, language="en"):
        kinds = {Role.STRATEGIST: SeatKind.MODEL, Role.EXECUTOR: SeatKind.PERSON, Role.CHAIR: SeatKind.BOT}
        seats = tuple(seat(role, kinds.get(role, SeatKind.PERSON), min_length=2) for role in (*kinds, Role.SPONSOR))
        plan = brainstorm_plan(rounds, chair_decides=chair_decides, deliver=deliver)
        origin = Origin("chat", "club", "1", Member("sponsor", "Sponsor"))
        super().__init__(
            rounds, plan=plan, seats=seats, kind=Kind.BRAINSTORM, brief_length=180, origin=origin, language=language
        )

    @property
    def tasks(self):
        return [self.state.step_of(turn + 1).task for turn in range(len(self.state.turn_roles))]

    @property
    def progress(self):
        return [assignment.progress for assignment in self.state.assignments]

    def talk(self):
        while self.state.baton and self.turn.step.kind is StepKind.SPEAK:
            self.speak()
        return self

    def decide(self, choice, remark=""):
        self.do(commands.Decide, self.turn.id, self.turn.role, choice, remark)

    def propose(self, *owners, **fields):
        tasks = tuple(Assignment(owner, "A plan", "It has dates", **{"hours": 48, **fields}) for owner in owners)
        self.do(commands.Propose, self.turn.id, tasks)


def approved(*owners, **fields):
    meeting = Meeting(deliver=True).talk()
    meeting.propose(*owners, **fields)
    meeting.decide(YES)
    return meeting


@pytest.mark.parametrize(
    ("rounds", "tasks"), [(1, [*ROUND, "actions", "wrap_up"]), (2, [*ROUND, *ENDING]), (4, [*ROUND * 3, *ENDING])]
)
def test_with_a_bot_in_the_chair_every_round_is_held(rounds, tasks):
    meeting = Meeting(rounds, chair_decides=False).talk()
    assert (meeting.tasks, meeting.state.status, meeting.state.round) == (["frame", *tasks], Status.COMPLETED, rounds)


def test_another_round_is_held_only_while_the_chair_says_so():
    meeting = Meeting(5).talk()
    assert refused(meeting.decide, CANCEL) is refused(meeting.speak) is Code.NOT_YOUR_TURN
    meeting.decide(YES, "The scope"), meeting.talk(), meeting.decide(NO), meeting.talk()
    assert meeting.tasks == ["frame", *ROUND, "go_on", *ROUND, "go_on", *ENDING]


def test_the_chair_concludes_nothing_from_silence():
    meeting = Meeting(3, deliver=True)
    while meeting.state.baton:
        meeting.give_up(Cause.TIMEOUT)
    assert (meeting.tasks, meeting.state.status) == (
        ["frame", "position", "challenge", "path", "limits"],
        Status.COMPLETED,
    )


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("收到！", Code.ACKNOWLEDGEMENT),
        ("OK, on it 👍", Code.ACKNOWLEDGEMENT),
        *(
            (text, Code.ACKNOWLEDGEMENT)
            for text in ("收到，请稍候", "好的，我来分析一下", "Got it, give me a moment", "Processing…")
        ),
        ("【主持人】好的，马上 <下一棒: 策略者>", Code.ACKNOWLEDGEMENT),
        ("字" * 181, Code.TOO_WORDY),
        ("word " * 121, Code.TOO_WORDY),
        ("字" * 178 + " two words", Code.TOO_WORDY),
        ("1. a\n2. b\n- c\n* d\n5、e", Code.TOO_MANY_POINTS),
    ],
)
def test_what_is_not_a_brief_speech_keeps_the_turn(text, code):
    assert refused(Meeting().speak, text) is code


@pytest.mark.parametrize(
    "text", ["字，" * 180, "it's well-known " * 60, "好，不换。", "OK to go, if we test it first."]
)
def test_what_is(text):
    assert Meeting().speak(text)[0].speech.text == text.strip()


def test_a_speakers_marks_are_removed_and_pick_nobody():
    meeting = Meeting()
    meeting.speak("**Chair:** Shall we? <next: Executor> `<交回主持人>`")
    assert (meeting.state.speeches[0].text, meeting.turn.role) == ("Shall we?", Role.STRATEGIST)
    assert brevity.has_baton_mark("done <back to chair>")


def test_an_actions_owner_is_not_a_mark():
    assert Meeting().speak("Executor: write the plan")[0].speech.text == "Executor: write the plan"


def test_only_the_closing_speeches_are_exempt_from_the_limit():
    meeting = Meeting(1, language="zh")
    assert (meeting.state.plain_max_length(Role.CHAIR), Meeting().state.plain_max_length(Role.CHAIR)) == (180, 600)
    for _ in range(4):
        meeting.speak()
    assert meeting.state.plain_max_length(Role.CHAIR) == 2000
    meeting.speak("字" * 1000)


@given(st.lists(st.sampled_from(["word ", "字", "。", ". ", "\n- "]), max_size=300).map("".join), st.integers(5, 180))
@example("One word more. ", 180)
@example("\n- a point", 180)
def test_a_cut_is_always_brief(text, limit):
    for each in (text, text * 40):  # few of the drawn texts are long
        assert brevity.is_brief(brevity.cut_to_brief(each, limit), limit)


def test_only_a_plain_request_in_the_topic_means_delivery():
    asking = ["写一份迁移方案，要交付", "做个竞品分析 要实际完成。", "这个方案要实际完成", "写迁移方案，要交付一份文档"]
    asking += ["要不要换数据库？要交付", "Draft a plan and deliver it"]
    others = ["写方案，不要交付", "要不要交付", "我们要交付的功能太多了", "如何提高交付质量", "要交付，还是只讨论？"]
    others += ["Should we deliver?", "Plan it, but don't deliver it", "How we build and deliver"]
    others += ["Do not build and deliver it", "Should we build and deliver it"]
    assert list(filter(asks_for_delivery, asking + others)) == asking


def test_facts_are_added_once_each_up_to_a_limit():
    meeting = Meeting()
    for number in (*range(30), 0):
        meeting.do(commands.AddFact, f"Fact {number}", Member("ann", "Ann"), f"message {number}")
    assert refused(meeting.do, commands.AddFact, "Fact 1") is Code.FACT_KNOWN
    assert (len(meeting.state.facts), refused(meeting.do, commands.AddFact, "More")) == (30, Code.TOO_MANY_FACTS)


def test_a_fact_is_corrected_or_taken_back_for_good():
    meeting = Meeting()
    for text in ("We have 3", "It is May"):
        meeting.do(commands.AddFact, text, Member("ann", "Ann"), text)
    meeting.do(commands.ChangeFact, 1, "We have 4")
    assert meeting.do(commands.ChangeFact, 1, "We have 4") == []
    meeting.do(commands.ChangeFact, 2)
    assert {refused(meeting.do, commands.ChangeFact, number, "June") for number in (2, 3)} == {Code.FACT_TAKEN_BACK}
    assert meeting.do(commands.AddFact, "It is May", None, "It is May") == []
    assert [fact.text for fact in meeting.state.facts] == ["We have 4"]
    assert re.findall("We have .|May", minutes(meeting.state, meeting.log)) == ["We have 4"]


def test_a_plan_is_checked_changed_a_few_times_and_may_be_cancelled():
    meeting = Meeting(deliver=True).talk()
    for owners in ([], [Role.CHAIR], [Role.EXECUTOR] * 9):
        assert refused(meeting.propose, *owners) is Code.BAD_PLAN
    for _ in range(3):
        meeting.propose(Role.EXECUTOR), meeting.decide(NO, "Sooner")
    meeting.propose(Role.EXECUTOR)
    assert refused(meeting.decide, NO) is Code.NO_MORE_CHANGES
    meeting.decide(CANCEL)
    assert (meeting.state.status, Task.WORK in meeting.tasks) == (Status.COMPLETED, False)


def test_a_result_goes_back_twice_at_most_and_the_sponsor_can_overrule_once():
    meeting = approved(Role.STRATEGIST)
    assert refused(meeting.do, commands.Overrule, 0, True) is Code.CANNOT_OVERRULE
    for _ in range(3):
        meeting.speak(), meeting.decide(NO, "No dates")
    assert (meeting.progress, meeting.turn.step.task) == ([Progress.REJECTED], Task.REVIEW)
    first, _, last = meeting.state.checks_of(0)
    for stale in ((False, last), (True, first), (False, None)):
        assert refused(meeting.do, commands.Overrule, 0, *stale) is Code.CANNOT_OVERRULE
    meeting.do(commands.Overrule, 0, True, last)
    assert refused(meeting.do, commands.Overrule, 0, False, last) is Code.CANNOT_OVERRULE
    meeting.decide(YES), meeting.speak()
    assert (meeting.progress, meeting.state.status) == ([Progress.ACCEPTED], Status.COMPLETED)


def test_overruling_takes_a_task_from_its_owner_or_gives_it_back():
    meeting = approved(Role.STRATEGIST, Role.STRATEGIST, Role.EXECUTOR)
    meeting.speak(), meeting.decide(NO), meeting.do(commands.Overrule, 0, True)
    meeting.speak(), meeting.decide(YES), meeting.do(commands.Overrule, 1, False)
    assert meeting.turn.assignment == 2
    meeting.give_up(Cause.TIMEOUT), meeting.speak(), meeting.give_up(Cause.PROVIDER)
    assert (meeting.progress, meeting.turn.step.task) == (["accepted", "unchecked", "missed"], Task.DELIVER)


def test_a_deed_is_never_given_to_a_model():
    meeting = approved(Role.STRATEGIST, Role.SPONSOR, needs_action=True)
    assert (meeting.progress[0], meeting.turn.role) == (Progress.NEEDS_A_PERSON, Role.SPONSOR)
    meeting.give_up(Cause.TIMEOUT)
    assert (meeting.state.ended, Task.DELIVER in meeting.tasks) == (True, False), "no results, so no summary"


def test_a_due_time_is_a_date_with_a_reminder_before_it():
    meeting = approved(Role.EXECUTOR)
    due = meeting.now + 49 * HOUR  # with the pause
    meeting.do(commands.Pause), meeting.wait(HOUR), meeting.do(commands.Resume), meeting.do(commands.Recover, 0)
    assert (meeting.turn.deadline, list(pending(meeting.state).deadlines.values())) == (due, [due - 12 * HOUR])
    assert [type(event) for event in meeting.wait(35 * HOUR)] == []
    assert [type(event) for event in meeting.wait(HOUR)] == [events.Reminded]
    meeting.now += 100 * HOUR
    meeting.do(commands.Recover, 0)
    assert meeting.wait(CARD_WAIT_SECONDS - 1) == []
    meeting.wait(1)
    assert meeting.progress == [Progress.MISSED]


def random_move(random, meeting):
    owners = random.choices([Role.STRATEGIST, Role.EXECUTOR, Role.SPONSOR], k=random.randint(0, 3))
    moves = [
        (8, meeting.speak),
        (6, lambda: meeting.decide(random.choices(list(Choice), [5, 4, 0.3])[0], "A reason")),
        (3, lambda: meeting.propose(*owners, hours=random.choice([0.01, 2]), needs_action=random.random() < 0.2)),
        (2, lambda: meeting.do(commands.Overrule, random.randint(-1, 3), random.random() < 0.5)),
        (1, lambda: meeting.do(commands.Reassign, meeting.turn.id, random.choice([None, *Role]))),
        (1, lambda: meeting.wait(random.choice([5, 6000]))),
        (0.3, lambda: meeting.do(commands.AddFact, f"Fact {meeting.now}")),
        (0.3, lambda: meeting.do(random.choice([commands.Pause, commands.HoldClocks]))),
        (2, lambda: meeting.do(commands.Resume)),
    ]
    return random.choices(moves, [weight for weight, _ in moves])[0][1]


@pytest.mark.parametrize("seed", range(60))
def test_whatever_is_done_it_ends_within_its_cap_and_replays(seed):
    random = Random(seed)
    meeting = Meeting(random.randint(1, 4), deliver=True, language=random.choice(["en", "zh"]))
    for _ in range(2000):
        if meeting.state.ended:
            break
        assert len(meeting.state.baton) == 1
        meeting.shortfall = NO_MONEY if random.random() < 0.05 else None
        with suppress(Refusal):
            random_move(random, meeting)()
    state = meeting.state
    rounds = [state.terms.plan[step].round for step in state.turn_steps]
    assert (state.ended, rounds == sorted(rounds), max(rounds) <= state.terms.rounds) == (True, True, True)
    assert meeting.tasks.count(Task.WORK) <= 7 * len(state.assignments)
    assert (
        replay([codec.decode(name, codec.VERSIONS[name], payload) for name, payload in map(codec.encode, meeting.log)])
        == state
    )
    assert minutes(state, meeting.log).startswith("# Cities should ban cars")


def test_short_of_money_it_goes_straight_to_its_ending():
    meeting = Meeting(3, deliver=True)
    meeting.shortfall = NO_MONEY
    meeting.talk().decide(YES, "The scope")
    assert meeting.talk().tasks[-3:] == ["go_on", "actions", "wrap_up"]
    assert (meeting.state.round, meeting.state.verdict.problem) == (1, NO_MONEY)


def test_each_task_is_paid_for_with_its_check_and_the_summary():
    def to_come():
        return [step.task for _, step in turns_to_come(meeting.state)]

    meeting = Meeting(deliver=True)
    assert to_come() == ["position", "challenge", "conclude", "actions", "wrap_up"]
    meeting = approved(Role.STRATEGIST, Role.STRATEGIST)
    assert to_come() == ["check", "deliver"]
    meeting.shortfall = NO_MONEY
    meeting.talk().decide(YES)
    assert (meeting.turn.step.task, meeting.progress) == ("deliver", ["accepted", "waiting"])
