"""A request to create a match, as the engine takes it, and its answer."""

from hustings.adapters.http.protocol import schemas, views
from hustings.bot.core.seats import Member
from hustings.bot.engine.setup.create_match import Booking
from hustings.bot.engine.setup.requests import DebateRequest
from hustings.bot.engine.setup.seats.seating import Asker
from hustings.bot.report.narration.formats import FormatNarrator

_FIELD_NAMES = {
    "rounds": "total_rounds",
    "seconds": "timeout_seconds",
    "min_length": "min_content_length",
    "max_length": "max_content_length",
}
# Neither the operator nor a chat's member, so it can name no file, agent or person.
ASKER = Asker(field_names=_FIELD_NAMES, sponsor=Member("http:caller", "Caller"))


def debate_request(body: schemas.CreateRequest, default_seat: str | None) -> DebateRequest:
    return DebateRequest(
        topic=body.topic,
        pro=(body.pro or "").strip() or default_seat,
        con=(body.con or "").strip() or default_seat,
        judge=body.judge,
        language=body.language,
        format=body.format,
        pace=body.pace,
        vote=body.vote,
        rated=body.rated,
        sides=body.sides,
        research=body.research,
        **{ours: getattr(body, theirs) for ours, theirs in _FIELD_NAMES.items()},
    )


def created(booking: Booking) -> schemas.Created:
    state = booking.live.outside_view
    return schemas.Created(
        debate_id=state.id,
        topic=state.terms.topic,
        total_rounds=state.terms.rounds,
        status=state.status,
        invites=views.invites(state, booking.invites),
        format=state.format.name,
        rules=FormatNarrator(state).rules(),
    )
