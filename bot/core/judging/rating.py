"""Which debates are rated, and who counts as one debater."""

import re
from collections.abc import Mapping
from dataclasses import replace

from hustings.bot.core.events import Event, MatchCreated, MatchStarted
from hustings.bot.core.format import Job
from hustings.bot.core.outcomes import Reason
from hustings.bot.core.seats import NO_WINNER, Seat, SeatId, SeatKind
from hustings.bot.core.state import Match
from hustings.bot.core.terms import Kind, Terms, Unrated

PERSON_MIN_SECONDS = 60
DEBATES_A_PAIR_A_DAY = 3
_FUNCTION = "function:"  # how the identity of a library's function begins: any code may take its name
_WRITTEN_AS_A_CHAT = "telegram:-"  # an anonymous admin or a channel, behind which may be any member
_AROUND_A_MODEL = re.compile(r"^openai:|^.*/|(?::latest|:free|[-@]\d{8})$")


def why_unrated(terms: Terms, seats: Mapping[SeatId, Seat]) -> Unrated | None:
    """Of a debate, as far as its terms and the seats taken so far can tell. None if it is rated."""
    judges = [seats[role] for role in terms.format.with_job(Job.JUDGE) if role in seats]
    sides = [seats[role] for role in terms.format.debaters]
    one, other, *_ = map(debater_in, sides)
    reasons = {
        Unrated.CASUAL: terms.unrated is Unrated.CASUAL,
        Unrated.NO_JUDGE: not judges,
        Unrated.TEAMS: not terms.format.is_one_against_one,
        Unrated.DEMO_JUDGE: any(each.occupant and each.occupant.demo for each in judges),
        Unrated.SAME_DEBATER: one and one == other,
        Unrated.GUEST: any(each.occupant and each.occupant.guest for each in sides)
        or any(each.identity.startswith(_FUNCTION) for each in sides),
        Unrated.ANONYMOUS: is_anonymous(one) or is_anonymous(other),
        Unrated.SHORT_TURNS: any(
            each.kind is SeatKind.PERSON and each.turn_seconds < PERSON_MIN_SECONDS for each in sides
        ),
    }
    return next((reason for reason, holds in reasons.items() if holds), terms.unrated)


def why_result_is_unrated(state: Match) -> Unrated | None:
    """Of a debate that has ended. A forfeit or a resignation is a loss whatever came before."""
    verdict = state.verdict
    if reason := why_unrated(state.terms, state.seats):
        return reason
    if verdict is None or verdict.winner == NO_WINNER:
        return Unrated.NO_RESULT
    silent = [side for side in state.format.debaters if not state.own_speeches(side)]
    if silent and verdict.team in (*map(state.format.team_of, silent), None):
        return Unrated.SILENT_WINNER
    if any(state.seats[side].kind is SeatKind.CHAT_BOT for side in silent):
        return Unrated.SILENT_BOT  # it is seated without being asked, and may not even exist
    if verdict.reason is Reason.COMPLETED and any(card.unjudged for card in state.scorecards):
        return Unrated.ROUND_UNJUDGED
    return None


def is_rated(state: Match) -> bool:
    """Of any match: so far, or for good if it has ended."""
    if state.terms.kind is not Kind.DEBATE:
        return False
    return not (why_result_is_unrated(state) if state.ended else why_unrated(state.terms, state.seats))


def pair_in(state: Match) -> frozenset[str]:
    return frozenset(debater_in(state.seats[side]) for side in state.format.debaters)


def with_pair_limit(events: list[Event], state: Match, others_today: int) -> tuple[list[Event], Match]:
    """The events that create or start a debate, given how many other rated ones its pair has had today.

    It is settled by the start, so that nobody who is losing can bring the limit on.
    """
    if others_today < DEBATES_A_PAIR_A_DAY:
        return events, state
    terms = replace(state.terms, unrated=Unrated.PAIR_LIMIT)

    def limited(event: Event) -> Event:
        if isinstance(event, MatchStarted):
            return replace(event, unrated=terms.unrated)
        return replace(event, terms=terms) if isinstance(event, MatchCreated) else event

    return list(map(limited, events)), state._replace(terms=terms)


def is_anonymous(identity: str) -> bool:
    return identity.startswith(_WRITTEN_AS_A_CHAT)


def debater_in(seat: Seat) -> str:
    """What the standings know its holder by, or the member that it is kept for. Empty if it could go to anyone."""
    if seat.occupant is None:
        return seat.reserved_for.id if seat.reserved_for else ""
    return one_name_for(seat.occupant.model_id or seat.identity) if seat.kind is SeatKind.MODEL else seat.identity


def one_name_for(model_id: str) -> str:
    """The same for a model however a provider or a gateway spells it. It is stored with each result."""
    return _AROUND_A_MODEL.sub("", model_id.casefold()).replace(".", "-")
