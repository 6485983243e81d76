"""A match played straight through the rules, with no engine."""

import pytest

from hustings.bot.core import commands, decide
from hustings.bot.core.budget_stages import begins_stage
from hustings.bot.core.format import Format, debate_plan
from hustings.bot.core.outcomes import Ballot, Marks
from hustings.bot.core.refusals import Code, Problem, Refusal
from hustings.bot.core.seats import Admission, Occupant, Role, Seat, SeatKind
from hustings.bot.core.terms import Terms
from tests.support.rest import SPEECH


def refused(action, *args, **options):
    with pytest.raises(Refusal) as caught:
        action(*args, **options)
    return caught.value.code


def occupant(name):
    return Occupant(f"{name}-1", name, name)


def seat(role, kind=SeatKind.BOT, admission=Admission.FIXED, min_length=50, **fields):
    sitter = occupant(role.value) if admission is Admission.FIXED else None
    return Seat(role, kind, admission, 120, min_length, 2000, sitter, **fields)


def terms(rounds=2, pro=None, con=None, judged=True, **fields):
    seats = (pro or seat(Role.PRO), con or seat(Role.CON), *[seat(Role.JUDGE, SeatKind.MODEL)] * judged)
    form, votes = fields.get("format", Format.STANDARD), bool(fields.get("vote_seconds"))
    plan = debate_plan(rounds, judged=judged, form=form, votes=votes)
    defaults = {"id": "debate-1", "topic": "Cities should ban cars", "plan": plan}
    return Terms(**defaults | {"seats": seats, "language": "en"} | fields, rounds=rounds, lobby_seconds=3600)


def ballot_of(**sides):
    return Ballot("model", tuple(Marks(Role(side), *scores, "Because.") for side, scores in sides.items()))


NO_MONEY = Problem(Code.NO_PAID_CALLS, {"setting": "HUSTINGS_DAILY_BUDGET_USD"})


class Table:
    shortfall = None  # once set, no further stage can be paid for

    def __init__(self, *args, **options):
        self.now = 1000.0
        self.log, self.state = decide.create(terms(*args, **options), self.now)

    @property
    def turn(self):
        return self.state.baton[0]

    def do(self, command, *args):
        events, state = decide.decide(self.state, command(self.now, *args))
        if self.shortfall and begins_stage(self.state, state):
            events, state = decide.decide(self.state, command(self.now, *args), self.shortfall)
        self.state = state
        self.log += events
        return events

    def speak(self, text=SPEECH):
        return self.do(commands.Speak, self.turn.id, self.turn.role, text)

    def score(self, **sides):
        return self.do(commands.Score, self.turn.id, (ballot_of(**sides),))

    def play_round(self, pro=(8, 8, 8, 8), con=(6, 6, 6, 6)):
        self.speak()
        self.speak()
        self.score(pro=pro, con=con)

    def give_up(self, cause):
        return self.do(commands.GiveUpTurn, self.turn.id, cause)

    def wait(self, seconds):
        self.now += seconds
        return self.do(commands.Expire)
