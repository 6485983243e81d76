"""Turns a room of an event's draw into a match, and that match's ending into a result."""

import uuid
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import cycle, islice
from typing import Any

from hustings.bot.core.club.course import with_outcome
from hustings.bot.core.club.record import ClubEvent, Plan
from hustings.bot.core.competition import Kind
from hustings.bot.core.input.limits import MAX_JUDGES
from hustings.bot.core.judging.rating import final_places
from hustings.bot.core.judging.scoring import match_total
from hustings.bot.core.outcomes import Reason
from hustings.bot.core.refusals import Refusal
from hustings.bot.core.seats import NO_WINNER, Admission, Member, Seat
from hustings.bot.core.state import Match
from hustings.bot.core.terms import Origin, Terms
from hustings.bot.engine.players.credentials import member_as_occupant
from hustings.bot.engine.runtime.host import Host
from hustings.bot.engine.setup.requests import DebateRequest
from hustings.bot.engine.setup.seats.panels import with_casting_reading
from hustings.bot.engine.setup.seats.seating import NO_JUDGE, Asker, keyword, listed_seats
from hustings.bot.engine.setup.terms import terms_for
from hustings.bot.formats.public_names import SIDES, Role
from hustings.bot.locales import Words


def match_id_of(event_id: str, round_index: int, room: int) -> str:
    """Derived, so that a restart can't start a room twice."""
    return f"debate-{uuid.uuid5(uuid.NAMESPACE_OID, f'{event_id}/{round_index}/{room}')}"


def place_of(event: ClubEvent, match_id: str) -> tuple[int, int]:
    """The round and the room of one of its matches."""
    rounds = event.competition.rounds if event.competition else ()
    places = ((index, room) for index, held in enumerate(rounds) for room in range(len(held.rooms)))
    return next(place for place in places if match_id_of(event.id, *place) == match_id)


def terms_of_room(host: Host, event: ClubEvent, at: int) -> Terms:
    room, words = event.rooms[at], Words(event.language)
    teams = [event.present(entrant) if entrant else [] for entrant in room.teams]
    terms = terms_between(host, event.origin, event.plan, event.motion, teams, event.still_here(room.judges))
    terms = with_casting_reading(terms) if event.plan.kind is Kind.KNOCKOUT else terms
    round_name = "" if event.plan.kind is Kind.NIGHT else words("event.round", round=event.round + 1)
    label = " · ".join(filter(None, (round_name, words("event.room", room=at + 1), event.plan.name)))
    return replace(terms, id=match_id_of(event.id, event.round, at), label=label, event=event.id)


def terms_between(
    host: Host, origin: Origin, plan: Plan, motion: str, teams: Sequence[Sequence[Member]], judges: Sequence[Member]
) -> Terms:
    """An empty team is a model's. In a short one, somebody speaks twice."""
    members = {each.id: each for people in (*teams, judges) for each in people}
    written = {member: f"@{number}" for number, member in enumerate(members)}
    seats: dict[str, list[str]] = {side: [] for side in SIDES}
    for side, team in zip(plan.sides, teams, strict=True):
        names = [written[each.id] for each in team] or [plan.stand_in or host.models.default_seat()]
        seats[side] += islice(cycle(names), plan.team_size)
    options: dict[str, Any] = plan.options | {side.value: ",".join(seats[side]) for side in SIDES}
    options["judge"] = _panel(host, origin, plan, [written[each.id] for each in judges])
    chosen = host.communities.get(origin.community)
    mentioned = {written[member]: each for member, each in members.items()}
    asker = Asker(origin, mentioned=mentioned, own_judge=chosen.seats.get(Role.JUDGE), own_length=chosen.length)
    terms = terms_for(DebateRequest(motion, **options), asker, host.models, host.policy)
    return replace(terms, seats=tuple(map(_taken, terms.seats)))


def with_ending(event: ClubEvent, at: int, state: Match | None) -> ClubEvent:
    """A match that was stopped or erased has no result."""
    if state is None or state.verdict is None:
        return with_outcome(event, at)
    form, verdict = state.format, state.verdict
    spoke = {form.team_of(speech.role) for speech in state.speeches}
    missed = {form.team_of(miss.role) for miss in state.misses if not miss.cause.blameless}
    entrants = zip(form.teams, event.rooms[at].teams, strict=True)
    absent = [entrant for team, entrant in entrants if entrant and team in missed - spoke and team != verdict.team]
    if verdict.winner == NO_WINNER:
        return with_outcome(event, at, absent=absent if verdict.reason is Reason.FORFEIT else ())
    places = final_places(state, verdict)
    points = [float(match_total(state.scorecards, team)) for team in form.teams] if state.scorecards else []
    return with_outcome(event, at, [places[team] for team in form.teams], points, absent)


def as_walkover(event: ClubEvent, at: int) -> ClubEvent | None:
    """If a team left while its room was waiting to open, and that leaves nobody to meet."""
    room = event.rooms[at]
    gone = [entrant for entrant in room.entrants if not event.present(entrant)]
    is_empty = len(room.teams) - len(gone) < 2 or len(gone) == len(room.entrants)
    return with_outcome(event, at, absent=gone) if is_empty else None


def _panel(host: Host, origin: Origin, plan: Plan, people: list[str]) -> str:
    """People come first, so that theirs is the casting vote. A model beside them covers for one who stays away."""
    own = plan.options.get("judge") or host.communities.get(origin.community).seats.get(Role.JUDGE) or ""
    models = [] if keyword(own) in ("", NO_JUDGE) else listed_seats(own)
    if not people:
        return ",".join(models) or host.models.default_judge()
    if not own:
        with suppress(Refusal):  # the host has no model
            models = listed_seats(host.models.default_judge())
    return ",".join([*people, *models][:MAX_JUDGES])


def _taken(seat: Seat) -> Seat:
    """Checking in was their acceptance."""
    if seat.reserved_for is None:
        return seat
    return replace(seat, admission=Admission.FIXED, occupant=member_as_occupant(seat.reserved_for), reserved_for=None)
