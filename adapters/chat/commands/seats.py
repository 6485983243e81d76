"""What members do about seats before the start: take, leave or decline one, fill the rest, or join a rematch."""

from hustings.adapters.chat import actions
from hustings.adapters.chat.actions import Action
from hustings.adapters.chat.inbound.request_context import RequestContext
from hustings.adapters.chat.port import Started
from hustings.bot.core.commands import DeclineSeat, LeaveSeat, TakeSeat
from hustings.bot.core.outcomes import Status
from hustings.bot.core.refusals import Code, Refusal
from hustings.bot.core.seat_changes import is_kept_for
from hustings.bot.core.seats import SeatId, SeatKind, Wanted
from hustings.bot.engine.players.credentials import member_as_occupant
from hustings.bot.engine.runtime.host import Host
from hustings.bot.engine.runtime.live_match import LiveMatch
from hustings.bot.engine.setup.seats.filling import fill_with_models

VERBS = (actions.TAKE_SEAT, actions.LEAVE_SEAT, actions.DECLINE_SEAT, actions.FILL_SEATS)


async def press(context: RequestContext, live: LiveMatch, action: Action) -> None:
    visit, now = context.visit, context.host.clock.now()
    if action.verb == actions.LEAVE_SEAT:
        await live.submit(LeaveSeat(now, visit.ids), update=visit.update)
        context.say("seats.left")
    elif action.verb == actions.DECLINE_SEAT:
        await live.submit(DeclineSeat(now, visit.ids, visit.member.name), update=visit.update)
        context.say("seats.declined")
    elif action.verb == actions.FILL_SEATS:  # it spends the starter's budget
        await fill_with_models(context.host, context.in_charge_of(live), context.preferences.seats, visit.update)
        context.say("lobby.filled")
    else:
        wanted = next((each for each in Wanted if each == action.choice), Wanted.THIS)
        roles = (seat.role for seat in live.inside_view.terms.seats if seat.kind is SeatKind.PERSON)
        if (role := next((role for role in roles if role == action.target), None)) is None:
            raise Refusal(Code.STALE_BUTTON)
        context.answers.append(await _take(context, live, role, wanted))


def rematch_of(host: Host, first: LiveMatch) -> LiveMatch | None:
    """The one that is waiting or running, if any."""
    return next(
        (live for live in host.live.values() if (leg := live.inside_view.terms.first_leg) and leg.id == first.id), None
    )


def role_kept_for(context: RequestContext, live: LiveMatch) -> SeatId | None:
    free = (seat for seat in live.inside_view.seats.values() if not seat.occupant)
    return next((seat.role for seat in free if is_kept_for(seat, context.visit.ids)), None)


async def join_rematch(context: RequestContext, live: LiveMatch) -> None:
    """To ask for a rematch that was offered to you is to accept it."""
    context.meant = live
    if role := role_kept_for(context, live):
        said = await _take(context, live, role)
    else:
        said = context.words(
            "seats.rematch_waits" if live.inside_view.status is Status.WAITING else "seats.rematch_runs"
        )
    context.answers.append(Started(said, live.id))


async def _take(context: RequestContext, live: LiveMatch, role: SeatId, wanted: Wanted = Wanted.THIS) -> str:
    context.check_not_banned()
    visit, words, occupant = context.visit, context.words, member_as_occupant(context.visit.member)
    await live.submit(TakeSeat(context.host.clock.now(), role, occupant, visit.aliases, wanted), update=visit.update)
    state = live.inside_view
    titles = (
        words.pick(state.format.title_of(seat.role)) for seat in state.seats.values() if seat.occupant == occupant
    )
    return words("answer.seated", role=words("layout.list_separator").join(titles))
