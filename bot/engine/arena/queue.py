"""Seats the bots that join the arena, and sees each tie through. What a tie is owed follows from its legs."""

import asyncio
import logging
import uuid
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from functools import cached_property
from typing import TypeVar

from hustings.bot.core.commands import FillSeats
from hustings.bot.core.input import limits
from hustings.bot.core.judging.two_legs import second_leg_due
from hustings.bot.core.outcomes import Status
from hustings.bot.core.refusals import Code, Refusal
from hustings.bot.core.seats import Occupant, Seat, SeatId
from hustings.bot.core.terms import ARENA, Terms
from hustings.bot.engine.arena import admission, legs, outcome
from hustings.bot.engine.arena.book import Book, Tie
from hustings.bot.engine.arena.pairing import Rival, chosen
from hustings.bot.engine.arena.readiness import why_no_tie
from hustings.bot.engine.money.caps import SHORTFALLS
from hustings.bot.engine.money.estimates import Amount
from hustings.bot.engine.motions.drawing import return_motion, take_motion
from hustings.bot.engine.runtime.host import Host
from hustings.bot.engine.runtime.live_match import LiveMatch
from hustings.bot.engine.runtime.tasks import Tasks
from hustings.bot.engine.viewing.standings import public_debaters
from hustings.bot.locales import Words

log = logging.getLogger(__name__)

LONG_WAIT_SECONDS = 120

T = TypeVar("T")


@asynccontextmanager
async def open_arena(host: Host) -> AsyncIterator[None]:
    arena = host.arena = Arena(host)
    try:
        await arena.start()
        yield
    finally:
        await arena.aclose()


class Arena:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._book = Book(host)
        self._lock = asyncio.Lock()  # around every change, so that no two bots get one seat or the same money
        self._followers = Tasks()
        self._entries = Tasks()

    async def start(self) -> None:
        await self._book.load()
        for tie_id in self._book.ties:
            self._followers.spawn(self._follow(tie_id))

    async def aclose(self) -> None:
        await self._entries.drain()
        await self._followers.cancel()

    async def name_is_anothers(self, bot: Occupant) -> bool:
        return await admission.name_is_anothers(self._host, self._book, bot)

    def plays_unrated(self, bot: Occupant) -> bool:
        """Because of whom it has been paired with."""
        tie = self._book.tie_of(bot.identity)
        return bool(tie and tie.is_paired and not self._book.counts(tie.addresses))

    async def enter(self, bot: Occupant, address: str, sit: Callable[[LiveMatch, SeatId], Awaitable[T]]) -> T:
        """Calls `sit` with the seat that this bot has, or is owed, or is given now."""
        if bot.guest:
            raise Refusal(Code.ARENA_SHORT_UUID, shortest=limits.TRUSTED_UUID_CHARACTERS)
        digest = self._host.watch_tokens.token(f"address {address}", None)  # no match's id has a space

        async def in_turn() -> T:
            async with self._lock:
                try:
                    return await sit(*(await self._seat_owed(bot) or await self._new_seat(bot, digest)))
                except Refusal as refusal:
                    if refusal.code in SHORTFALLS:
                        raise admission.unfunded(self._host) from None
                    if refusal.code is Code.ENDED:  # the lobby ran out at that moment
                        raise admission.come_back(self._host, Code.ARENA_BUSY) from None
                    raise

        return await self._entries.uninterrupted(in_turn())

    @cached_property
    def _is_closed(self) -> bool:
        """Asked when the first bot comes, since it loads the judge's SDK."""
        if problem := why_no_tie(self._host):
            log.warning("%s %s", Words()("arena.closed"), Words().problem(problem))
        return problem is not None

    async def _seat_owed(self, bot: Occupant) -> tuple[LiveMatch, SeatId] | None:
        tie = self._book.tie_of(bot.identity)
        if not (tie and (live := await self._advance(tie.id))):
            return None
        first = live.state.terms.first_leg
        holders = first.debaters if first else {role: seat.identity for role, seat in live.state.seats.items()}
        return next(((live, role) for role, identity in holders.items() if identity == bot.identity), None)

    async def _new_seat(self, bot: Occupant, address: str) -> tuple[LiveMatch, SeatId]:
        host, book = self._host, self._book
        if self._is_closed:
            raise Refusal(Code.ARENA_CLOSED)
        if await self.name_is_anothers(bot):
            raise Refusal(Code.ARENA_NAME_TAKEN, name=bot.name)
        admission.check_not_kept_waiting(host, book, bot.identity, address)
        if rival := await self._rival_for(bot.identity, address):
            tie, live = book.ties[rival.tie], host.live[rival.tie]
            admission.check_own_part(host, book, (bot.identity, address), tie.cost / 2)
            addresses, names = tie.addresses | {bot.identity: address}, tie.names | {bot.identity: bot.name}
            await book.save(replace(tie, addresses=addresses, names=names))
        else:
            live = await self._open_tie(bot, address)
        return live, _empty_seat(live).role

    async def _rival_for(self, bot: str, address: str) -> Rival | None:
        host, debaters = self._host, await public_debaters(self._host)

        def skill(identity: str) -> float:
            return debaters[identity][1] if identity in debaters else 0

        waiting, playing = list[Rival](), list[Rival]()
        for tie in self._book.ties.values():
            live = self._awaiting_a_rival(tie)
            for other, theirs in tie.addresses.items():
                unrated = not self._book.counts({bot: address, other: theirs})
                rival = Rival(unrated, abs(skill(bot) - skill(other)), live.state.created_at if live else 0, tie.id)
                if live and any(seat.identity == other for seat in live.state.seats.values()):
                    waiting.append(rival)
                elif tie.is_paired:
                    playing.append(rival)
        return chosen(waiting, playing, host.clock.now())

    def _awaiting_a_rival(self, tie: Tie) -> LiveMatch | None:
        live = self._host.live.get(tie.id)
        return live if live and live.state.status is Status.WAITING and len(tie.addresses) == 1 else None

    async def _open_tie(self, bot: Occupant, address: str) -> LiveMatch:
        host, book, tie_id = self._host, self._book, f"debate-{uuid.uuid4()}"
        cost = self._likely_cost(legs.first_leg(host, tie_id, ARENA))  # before a motion is used up
        admission.check_own_part(host, book, (bot.identity, address), cost / 2)
        admission.check_room(host, book, cost)
        await book.save(tie := Tie(tie_id, cost, {bot.identity: address}, {bot.identity: bot.name}))
        self._followers.spawn(self._follow(tie.id))  # which drops it, should the rest fail
        motion = await take_motion(host, ARENA, host.policy.language, tie.id)
        return await host.create(legs.first_leg(host, tie.id, motion))

    def _likely_cost(self, terms: Terms, house: Seat | None = None) -> float:
        return admission.part_of_the_day(self._host, legs.likely_for_both(self._host, terms, house))

    async def _follow(self, tie_id: str) -> None:
        clock, alarm = self._host.clock, f"{tie_id}/{ARENA}"
        while tie_id in self._book.ties and not self._host.closing:
            try:
                async with self._lock:
                    live = await self._advance(tie_id)
                    if live and self._is_overdue(live):
                        await self._end_long_wait(self._book.ties[tie_id], live)
                        live = await self._advance(tie_id)
            except Refusal:  # the money or the database may be back by then
                await clock.sleep(admission.RETRY_SECONDS)
                continue
            if live and not live.state.ended:
                clock.arm(alarm, clock.now() + LONG_WAIT_SECONDS / 4, live.committed.fire)
                try:
                    await live.committed.next().wait()
                finally:
                    clock.disarm(alarm)
                while live.state.status is Status.ACTIVE and not live.state.paused_indefinitely:
                    await live.committed.next().wait()

    async def _advance(self, tie_id: str) -> LiveMatch | None:
        """Does what the tie is owed. Gives its open leg, or None if it is over."""
        host, book = self._host, self._book
        if (tie := book.ties.get(tie_id)) is None:
            return None
        first = await host.find(tie.id)
        if first and first.state.status is Status.WAITING:
            tie = await self._without_the_unseated(tie, first)
        if first is None or (first.state.ended and not first.state.turn_roles):
            await return_motion(host, ARENA, tie.id)
            await book.drop(tie)
            return None
        played = [first]
        if second_leg_due(first.state):
            second = await host.find(legs.second_leg_id(tie.id))
            played.append(second or await host.create(legs.second_leg(first.state)))
        if played[-1].state.paused_indefinitely:  # its model has stayed away, and it is nobody's to resume
            await played[-1].stop()
        if not played[-1].state.ended:
            return played[-1]
        if played == [first] and second_leg_due(first.state):  # just now, while we were waiting
            return await self._advance(tie_id)
        await self._close(tie, played)
        return None

    async def _without_the_unseated(self, tie: Tie, first: LiveMatch) -> Tie:
        """A bot may have gone offline, or the host may have died between noting a bot and seating it."""
        seated = {seat.identity for seat in first.state.seats.values()}
        addresses = {bot: address for bot, address in tie.addresses.items() if bot in seated}
        if not addresses:
            await first.stop()
        elif addresses != tie.addresses or tie.house:
            tie = replace(tie, addresses=addresses, names={bot: tie.names[bot] for bot in addresses}, house=False)
            await self._book.save(tie)
        return tie

    def _is_overdue(self, live: LiveMatch) -> bool:
        state = live.state
        is_queueing = state.status is Status.WAITING and not state.terms.first_leg
        return is_queueing and self._host.clock.now() >= state.created_at + LONG_WAIT_SECONDS

    async def _end_long_wait(self, tie: Tie, live: LiveMatch) -> None:
        """With the house, or else by sending the bot round again to meet one that has waited longer still."""
        host, book = self._host, self._book
        if host.policy.arena_model:
            with suppress(Refusal):  # it can still afford to meet another bot
                seat = legs.house_seat(host, host.policy.arena_model, _empty_seat(live))
                cost = self._likely_cost(live.state.terms, seat)
                admission.check_room(host, book, cost - tie.cost)
                admission.check_own_part(host, book, next(iter(tie.addresses.items())), cost, besides=tie.id)
                await book.save(replace(tie, cost=cost, house=True))
                return await live.submit(FillSeats(host.clock.now(), (seat,)))
        for other in list(book.ties.values()):
            waiting = self._awaiting_a_rival(other)
            is_older = waiting and (waiting.state.created_at, other.id) < (live.state.created_at, tie.id)
            if is_older and book.counts(tie.addresses | other.addresses):
                return await live.stop()
        return None

    async def _close(self, tie: Tie, played: list[LiveMatch]) -> None:
        states = [leg.state for leg in played]
        outlays = [each for leg in played for each in await self._host.store.ledger.outlays_on(leg.id)]
        spent = sum((Amount(each.usd, each.unpriced_tokens) for each in outlays), Amount())
        places = outcome.places_in(states) if self._book.counts(tie.addresses) else None
        last = next(state for state in reversed(states) if state.turn_roles)
        if places and last is not states[0]:  # the result is filed under the second leg, whose sides are exchanged
            places = dict(zip(places, reversed(places.values()), strict=True))
        result = (last._replace(updated_at=states[-1].updated_at), places) if places else None
        await self._book.close(tie, admission.part_of_the_day(self._host, spent), outcome.absentees(states), result)


def _empty_seat(live: LiveMatch) -> Seat:
    return next(seat for seat in live.state.seats.values() if not seat.occupant)
