"""A bot's page: its rating over time, its rated public debates, and what their judges said."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, floor
from typing import Annotated

from fastapi import APIRouter, HTTPException, Query, Request, Response

from hustings.adapters.web.listings import Listing, public_listings
from hustings.adapters.web.rendering import page, words_for
from hustings.bot.core.state import Match
from hustings.bot.engine.arena.legs import second_leg_id
from hustings.bot.engine.runtime.host import Host
from hustings.bot.engine.viewing.standings import BOTS_PATH, bot_at
from hustings.bot.report.ranking.progress import seats_of
from hustings.bot.report.ranking.standings import figure

RESULTS_A_PAGE = 10
_LEFT, _TOP, _RIGHT, _BOTTOM = 30, 10, 332, 130  # in a view box of 340 by 170
_MOST_POINTS = 150


@dataclass(frozen=True, slots=True)
class Course:
    points: list[tuple[float, float]]
    levels: dict[int, float]


def course(ratings: Sequence[float]) -> Course:
    """A long one is thinned, but keeps its two ends."""
    last = len(ratings) - 1
    low, high = floor(min(ratings)), max(ceil(max(ratings)), floor(min(ratings)) + 1)

    def y(rating: float) -> float:
        return round(_BOTTOM - (rating - low) / (high - low) * (_BOTTOM - _TOP), 1)

    shown = [*range(0, last, ceil(last / _MOST_POINTS)), last]
    points = [(round(_LEFT + number / last * (_RIGHT - _LEFT), 1), y(ratings[number])) for number in shown]
    return Course(points, {level: y(level) for level in (low, (low + high) // 2, high)})


def reasons_for(state: Match, identity: str) -> list[tuple[int, str]]:
    """By round. A judge who read a round twice is quoted once."""
    seats, found = seats_of(state, identity), {}
    for card in state.scorecards:
        for ballot in reversed(card.ballots):
            for marks in (marks for marks in ballot.marks if marks.role in seats and marks.reason):
                found[card.round, ballot.judge, marks.role] = (card.round, marks.reason)
    return list(dict.fromkeys(found.values()))


def bot_routes(host: Host) -> APIRouter:
    router = APIRouter()

    @router.get(BOTS_PATH + "/{address}")
    async def bot_page(
        request: Request, address: str, number: Annotated[int, Query(alias="page", ge=1, le=10**6)] = 1
    ) -> Response:
        if (found := await bot_at(host, f"{BOTS_PATH}/{address}")) is None:
            raise HTTPException(404)
        (rank, standing, debater, played), words = found, words_for(request, host.policy.language)
        ratings = [0.0, *(each.rating for each in played)]
        places = range(len(played))[::-1][(number - 1) * RESULTS_A_PAGE :][:RESULTS_A_PAGE]
        if not places:
            raise HTTPException(404)
        listings = await public_listings(host, (played[place].match_id for place in places), words)
        # The arena rates two legs as one result, which is stored under the last that was played.
        ties = (each.state.terms for each in listings.values() if each.state.terms.arena)
        firsts = {terms.id: terms.first_leg.id if terms.first_leg else terms.id for terms in ties}
        legs = {match_id: (first, second_leg_id(first)) for match_id, first in firsts.items()}
        listings |= await public_listings(host, (leg for both in legs.values() for leg in both), words)

        def legs_of(match_id: str) -> list[Listing]:
            return [listings[leg] for leg in legs.get(match_id, (match_id,)) if leg in listings]

        return page(
            request,
            "bot.jinja",
            words,
            rank=rank,
            standing=standing,
            course=course(ratings),
            count=len(played),
            results=[(played[at], ratings[at + 1] - ratings[at], legs_of(played[at].match_id)) for at in places],
            reasons=lambda state: reasons_for(state, debater.identity),
            number=number,
            more=places[-1] > 0,
            figure=figure,
        )

    return router
