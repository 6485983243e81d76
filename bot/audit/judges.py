"""Seats the judge, or the panel, that an audit tests."""

from collections.abc import Sequence

from hustings.bot.core.format import Step, StepKind
from hustings.bot.core.seats import Admission, Occupant, Seat, SeatKind
from hustings.bot.engine.policy import Policy
from hustings.bot.engine.ports import Model
from hustings.bot.engine.setup.seats.seating import MIN_JUDGE_SECONDS
from hustings.bot.formats.public_names import judge_ids

_AT_ONCE = 4


def at_once(judges: Sequence[Model]) -> int:
    """How many debates are judged side by side."""
    return 1 if any(judge.small for judge in judges) else _AT_ONCE


def names_of(judges: Sequence[Model]) -> str:
    return ",".join(judge.name for judge in judges)


def judge_seats(judges: Sequence[Model], policy: Policy, debaters: int = 2) -> list[Seat]:
    usual = max(MIN_JUDGE_SECONDS, policy.turn_seconds)
    return [
        Seat(
            role,
            SeatKind.MODEL,
            Admission.FIXED,
            usual * debaters // 2 if judge.small else usual,
            policy.min_speech_length,
            policy.max_speech_length,
            Occupant(role, judge.name, judge.name, demo=judge.small),
        )
        for role, judge in zip(judge_ids(len(judges)), judges, strict=True)
    ]


def judging_step(round_number: int, seats: Sequence[Seat]) -> Step:
    return Step(StepKind.JUDGE, round_number, tuple(seat.role for seat in seats), secret=len(seats) > 1)
