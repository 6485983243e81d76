"""Seats outside bots, by invite, by a match's id, by auto-match or in the arena, and knows them again by their keys."""

import asyncio
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial
from weakref import WeakValueDictionary

from hustings.bot.core.commands import TakeSeat
from hustings.bot.core.input import limits
from hustings.bot.core.judging.rating import DEBATES_A_PAIR_A_DAY
from hustings.bot.core.refusals import Code, Refusal
from hustings.bot.core.seats import Admission, Occupant, SeatId, SeatKind
from hustings.bot.core.terms import ARENA
from hustings.bot.engine.players.credentials import INVITE_PREFIX, issue, new_identifier, role_opened_by, with_key
from hustings.bot.engine.runtime.host import Host
from hustings.bot.engine.runtime.live_match import Contact, LiveMatch
from hustings.bot.locales import Words
from hustings.storage.keys import Purpose, digest_of

MAX_UUID_CHARACTERS = 256
MAX_ID_CHARACTERS = 64


@dataclass(frozen=True, slots=True)
class Joined:
    live: LiveMatch
    role: SeatId
    key: str
    name_is_anothers: bool = False
    tie_is_unrated: bool = False

    @property
    def seating(self) -> str:
        roles = self.live.state.played_from(self.role)
        return f"Your seats are {', '.join(roles)}." if roles[1:] else f"Your seat is {self.role}."

    @property
    def caveat(self) -> str:
        """For the answer to a join."""
        bot = self.live.state.seats[self.role].occupant
        if self.name_is_anothers:
            return Words()("arena.told_guest")
        if self.live.state.terms.arena:
            leg = Words()("arena.told_second" if self.live.state.terms.first_leg else "arena.told_first")
            unrated = Words()("arena.told_unrated", debates=DEBATES_A_PAIR_A_DAY) if self.tie_is_unrated else ""
            return Words().sentences(leg, unrated)
        return Words()("guest.told", shortest=limits.TRUSTED_UUID_CHARACTERS) if bot and bot.guest else ""


class Lobby:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._being_taken: set[tuple[str, SeatId]] = set()
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._last_joined: WeakValueDictionary[str, LiveMatch] = WeakValueDictionary(
            (seat.identity, live)
            for live in host.live.values()
            for seat in live.state.seats.values()
            if seat.kind is SeatKind.BOT and seat.occupant and not seat.occupant.guest
        )

    async def locate(self, id_or_invite: str) -> tuple[LiveMatch, SeatId | None]:
        """The match and, for an invite, the seat that it is for."""
        if len(id_or_invite) > MAX_ID_CHARACTERS or not (id_or_invite.isascii() and id_or_invite.isprintable()):
            raise Refusal(Code.NOT_FOUND)
        is_invite = id_or_invite.startswith(INVITE_PREFIX)
        match_id = await self._host.store.log.invited_to(digest_of(id_or_invite)) if is_invite else id_or_invite
        live = await self._host.find(match_id) if match_id else None
        invited = role_opened_by(live.keys, id_or_invite, Purpose.INVITE) if live and is_invite else None
        if live is None or (is_invite and invited is None):
            raise Refusal(Code.NOT_FOUND)
        return live, invited

    def recognise(self, live: LiveMatch, identifier: str, key: str) -> SeatId | None:
        """The seat that these credentials hold. Showing them is a sign of life."""
        role = role_opened_by(live.keys, key, Purpose.SEAT)
        if role is None or not identifier or live.state.seats[role].identifier != identifier:
            return None
        self._host.presence.touch(live, role)
        return role

    async def join(self, name: str, uuid: str, id_or_invite: str | None, address: str = "") -> Joined:
        """Bots whose route gives no address count as coming from one."""
        name = limits.line_of_text(name, "bot_name", limits.NAME_CHARACTERS)
        uuid = limits.line_of_text(uuid, "bot_uuid", MAX_UUID_CHARACTERS)
        guest = len(uuid) < limits.TRUSTED_UUID_CHARACTERS
        bot = Occupant(new_identifier(name, "bot"), name, digest_of(f"{name}\n{uuid}"), guest)
        # A retry that overtakes the first try must find its seat, and not take the other one.
        async with self._locks.setdefault(bot.identity, asyncio.Lock()):
            if not id_or_invite:
                return await self._auto_match(bot)
            if id_or_invite.casefold() == ARENA:
                if self._host.arena is None:
                    raise Refusal(Code.ARENA_OFF)
                joined = await self._host.arena.enter(bot, address, partial(self._by_invite, bot))
                return replace(joined, tie_is_unrated=self._host.arena.plays_unrated(bot))
            live, invited = await self.locate(id_or_invite)
            return await (self._by_invite(bot, live, invited) if invited else self._by_id(bot, live))

    async def _auto_match(self, bot: Occupant) -> Joined:
        earlier = self._last_joined.get(bot.identity)
        if earlier and not earlier.state.ended and (role := _seat_held_by(bot, earlier)):
            return await self._rejoin(earlier, role)
        while found := self._first_free(self._host.public_lobby.values()):
            try:
                return await self._seat(bot, *found)
            except Refusal as refusal:
                if refusal.code is not Code.ENDED:
                    raise
        raise Refusal(Code.ONLY_THE_ARENA if self._host.arena else Code.NOTHING_WAITING)

    async def _by_id(self, bot: Occupant, live: LiveMatch) -> Joined:
        if role := _seat_held_by(bot, live):
            return await self._rejoin(live, role)
        if found := self._first_free([live]):
            return await self._seat(bot, *found)
        raise Refusal(Code.NO_SEAT_LEFT)

    async def _by_invite(self, bot: Occupant, live: LiveMatch, role: SeatId) -> Joined:
        if live.state.seats[role].identity == bot.identity:
            return await self._rejoin(live, role)
        return await self._seat(bot, live, role)

    def _first_free(self, matches: Iterable[LiveMatch]) -> tuple[LiveMatch, SeatId] | None:
        for live in matches:
            for role, seat in live.state.seats.items():
                free = not (seat.occupant or seat.follows) and (live.id, role) not in self._being_taken
                if free and seat.admission is Admission.ANY_BOT:
                    return live, role
        return None

    async def _seat(self, bot: Occupant, live: LiveMatch, role: SeatId) -> Joined:
        now = self._host.clock.now()
        secret, key = issue(role, Purpose.SEAT, now)
        self._being_taken.add((live.id, role))
        try:
            arena, terms = self._host.arena, live.state.terms
            is_taken = bool(arena and terms.public and not terms.arena and await arena.name_is_anothers(bot))
            if is_taken:
                bot = replace(bot, guest=True)  # or it would stand beside the name's owner on the public table
            await live.submit(TakeSeat(now, role, bot), lambda keys: with_key(keys, key, only=True))
        finally:
            self._being_taken.discard((live.id, role))
        live.contacts[role] = Contact(last_seen=now)
        if not bot.guest:
            self._last_joined[bot.identity] = live
        return Joined(live, role, secret, is_taken)

    async def _rejoin(self, live: LiveMatch, role: SeatId) -> Joined:
        self._host.presence.touch(live, role)
        secret, key = issue(role, Purpose.SEAT, self._host.clock.now())
        await live.submit(None, lambda keys: with_key(keys, key))
        return Joined(live, role, secret)


def _seat_held_by(bot: Occupant, live: LiveMatch) -> SeatId | None:
    seats = () if bot.guest else live.state.seats.values()
    return next((seat.role for seat in seats if seat.identity == bot.identity), None)
