"""A match played straight through the rules, with no engine."""

from pathlib import Path

import pytest

from hustings.bot.core import commands, decide
from hustings.bot.core.budget_stages import begins_stage
from hustings.bot.core.outcomes import Ballot, Marks, Scorecard
from hustings.bot.core.refusals import Code, Problem, Refusal
from hustings.bot.core.seats import Admission, Occupant, Seat, SeatKind
from hustings.bot.core.terms import Kind, Terms
from hustings.bot.formats.expansion import debate_format, debate_plan, meeting_format, meeting_plan
from hustings.bot.formats.files import builtin, meeting, read_format
from hustings.bot.formats.public_names import judge_ids
from tests.support.rest import SPEECH

FORMAT_FILES = Path(__file__).parent / "formats"
PAIRS, QUESTIONS, FOUR_TEAMS = (FORMAT_FILES / f"{name}.toml" for name in ("pairs", "questions", "four-teams"))
CRITERIA = ("logic", "evidence", "persuasion", "rebuttal")


def refused(action, *args, **options):
    with pytest.raises(Refusal) as caught:
        action(*args, **options)
    return caught.value.code


def occupant(name):
    return Occupant(f"{name}-1", name, name)


def seat(role, kind=SeatKind.BOT, admission=Admission.FIXED, min_length=50, **fields):
    sitter = occupant(str(role)) if admission is Admission.FIXED else None
    return Seat(role, kind, admission, 120, min_length, 2000, sitter, **fields)


def brainstorm_plan(rounds, **options):
    return meeting_plan(meeting(), rounds, **options)


def terms(rounds=2, pro=None, con=None, judged=True, **fields):
    """`format` is a built-in one's name, or a path."""
    written, votes = fields.pop("format", "standard"), bool(fields.get("vote_seconds"))
    file = builtin().get(written) or read_format(written)
    judges = file.content.judges * judged
    form = debate_format(file.name, file.content, judges)
    named = {each.role: each for each in (pro, con) if each}
    seats = [named.get(role) or seat(role) for role in form.debaters]
    seats += [seat(role, SeatKind.MODEL) for role in judge_ids(judges)]
    plan = debate_plan(file.content, rounds, judges=judges, votes=votes)
    form = meeting_format(meeting()) if fields.get("kind") is Kind.BRAINSTORM else form
    defaults = {"id": "debate-1", "topic": "Cities should ban cars", "plan": plan, "format": form}
    return Terms(**defaults | {"seats": tuple(seats), "language": "en"} | fields, rounds=rounds, lobby_seconds=3600)


def marks_of(role, scores, reason="Because.", quote="", criteria=CRITERIA):
    return Marks(role, dict(zip(criteria, scores, strict=True)), reason, quote)


def ballot_of(**seats):
    return Ballot("model", tuple(marks_of(role, scores) for role, scores in seats.items()))


def scorecard(round_number, *ballots, **fields):
    return Scorecard(round_number, {"pro": ("pro",), "con": ("con",)}, dict.fromkeys(CRITERIA, 1), ballots, **fields)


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
