"""The terms that are particular to a brainstorm: its seats, plan and context."""

from dataclasses import replace
from typing import Any

from hustings.bot.core.input import limits
from hustings.bot.core.refusals import Code, Refusal
from hustings.bot.core.seats import SeatId, SeatKind
from hustings.bot.engine.setup.requests import BrainstormRequest, wants_delivery
from hustings.bot.engine.setup.seats.advisers import checked_advisers
from hustings.bot.engine.setup.seats.meeting_seats import adviser_seats, fill_seats
from hustings.bot.engine.setup.seats.seating import Seating
from hustings.bot.formats.expansion import meeting_format, meeting_plan
from hustings.bot.formats.files import meeting
from hustings.bot.formats.public_names import Role

# Brevity is a brainstorm's real limit. These bound what is exempt from it.
BRAINSTORM_CHARACTERS = (2, 12_000)
APPROVAL_SECONDS = limits.MAX_TURN_SECONDS


def meeting_terms(request: BrainstormRequest, seating: Seating, rounds: int) -> dict[str, Any]:
    context = limits.context_text(request.context or "")
    named: dict[SeatId, str | None] = {
        Role.STRATEGIST: request.strategist,
        Role.EXECUTOR: request.executor,
        Role.CHAIR: request.chair,
    }
    filling = fill_seats(named, request.mode, seating)
    advisers = checked_advisers(request.advisers)
    form = meeting_format(meeting(), [adviser.field for adviser in advisers])
    seats = filling.seats | adviser_seats(advisers, filling.mode, seating)
    seats[Role.SPONSOR] = replace(seating.seat(Role.SPONSOR, "me"), turn_seconds=APPROVAL_SECONDS)
    chair_decides = seats[Role.CHAIR].kind in (SeatKind.MODEL, SeatKind.AGENT, SeatKind.PERSON)
    deliver = wants_delivery(request)
    if deliver and not chair_decides:
        raise Refusal(Code.CHAIR_CANNOT_DELIVER)
    return {
        "rounds": rounds,
        "format": form,
        "plan": meeting_plan(
            meeting(),
            rounds,
            chair_decides=chair_decides,
            deliver=deliver,
            advisers=form.added_advisers,
            chair_may_ask=seating.asker.origin is not None and seats[Role.CHAIR].kind.is_called,
        ),
        # A short speech is the point here, and an acknowledgement is refused by its own rule.
        "seats": tuple(replace(seats[role], min_length=seating.min_length) for role in form.parts),
        "mode": filling.mode,
        "candidates": filling.candidates,
        "too_few_agents": filling.too_few_agents,
        "context": context,
        "brief_length": seating.policy.brainstorm_length,
    }
