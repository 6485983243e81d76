"""Gives the seats that no person has taken to models."""

from collections.abc import Mapping
from dataclasses import replace

from hustings.bot.core.commands import FillSeats
from hustings.bot.core.seat_changes import vacancies
from hustings.bot.core.seats import Seat
from hustings.bot.engine.runtime.host import Host
from hustings.bot.engine.runtime.live_match import LiveMatch
from hustings.bot.engine.setup.seats.seating import Asker, Seating, listed_seats
from hustings.bot.formats.public_names import Role, role_of


async def fill_with_models(host: Host, live: LiveMatch, defaults: Mapping[str, str], update: str | None) -> None:
    """`defaults` are the community's seats, by option. Raises Refusal if a model is not allowed or can't be paid."""
    state, models, policy = live.inside_view, host.models, host.policy

    def model_in(seat: Seat) -> Seat:
        option, shortest = role_of(state.format, seat.role), min(policy.min_speech_length, seat.max_length)
        seating = Seating(models, policy, Asker(state.terms.origin), None, shortest, seat.max_length)
        chosen = next(filter(models.is_model, listed_seats(defaults.get(option))), None)
        if option is Role.JUDGE:
            judge = seating.judges(chosen or listed_seats(models.default_judge())[0])
            if judge:  # the host's default may be to have none
                return replace(judge[0], role=seat.role)
        return replace(seating.seat(option, chosen or models.default_seat()), role=seat.role)

    seats = tuple(map(model_in, vacancies(state)))
    for name in {seat.identity for seat in seats}:
        await models.get(name).check_language(state.terms.language)
    await live.submit(FillSeats(host.clock.now(), seats), update=update)
