"""Who is in the room. A member's link is one person, on however many devices they open it."""

import asyncio

from hustings.adapters.web.room.admin_keys import AdminKeys, new_token
from hustings.adapters.web.room.guard import TurnedAway
from hustings.bot.core.input import limits
from hustings.bot.core.input.text import one_line
from hustings.bot.core.seats import Member
from hustings.bot.engine.setup.seats.seating import keyword
from hustings.bot.engine.viewing.access import ROOM_PLATFORM
from hustings.storage.keys import digest_of
from hustings.storage.store import Store
from hustings.storage.tables import RoomMemberRow

PLATFORM = ROOM_PLATFORM
ADMIN = 1
MAX_LINKS = 100
_NO_LASTING_LINK = "none"  # as the admin's digest, so that no token matches it


def identity(member_id: int) -> str:
    return f"{PLATFORM}:{member_id}"


class People:
    def __init__(self, store: Store) -> None:
        self.admin_keys = AdminKeys(store.metadata)
        self._store = store
        self._rows: dict[int, RoomMemberRow] = {}
        self._changing = asyncio.Lock()

    async def load(self, *, new_link: bool) -> None:
        self._rows = {row.id: row for row in await self._store.room_members.all()}
        for row in self.present() if new_link else ():
            await self._put(row.id, row.name, None)
        await self.admin_keys.load(afresh=new_link)
        await self._put(ADMIN, self.name_of(ADMIN) or "admin", _NO_LASTING_LINK)

    def revoked(self) -> set[str]:
        """Their identities."""
        return {identity(row.id) for row in self._rows.values() if row.digest is None}

    def present(self) -> list[RoomMemberRow]:
        return [row for row in self._rows.values() if row.digest]

    def is_present(self, member_id: int) -> bool:
        return self._rows[member_id].digest is not None

    def holder_of(self, token: str) -> int | None:
        if self.admin_keys.opens(token):
            return ADMIN
        digest = digest_of(token)
        return next((row.id for row in self._rows.values() if row.digest == digest), None)

    def name_of(self, member_id: int) -> str:
        return self._rows[member_id].name if member_id in self._rows else ""

    def member(self, member_id: int) -> Member:
        return Member(identity(member_id), self.name_of(member_id))

    def named(self, name: str) -> int | None:
        return next((row.id for row in self.present() if row.name and keyword(row.name) == keyword(name)), None)

    async def add(self) -> str:
        """Returns the new member's token."""
        async with self._changing:
            if len(self.present()) > MAX_LINKS:
                raise TurnedAway(409, "too_many_links", limit=MAX_LINKS)
            token = new_token()
            await self._put(max(self._rows) + 1, "", digest_of(token))
        return token

    async def rename(self, member_id: int, typed: str) -> None:
        name = one_line(typed).lstrip("@＠ ")
        if len(name) > limits.NAME_CHARACTERS or not any(map(str.isalnum, name)):
            raise TurnedAway(400, "bad_name", limit=limits.NAME_CHARACTERS)
        async with self._changing:
            if self.named(name) not in (None, member_id):
                raise TurnedAway(409, "name_taken")
            await self._put(member_id, name, self._rows[member_id].digest)

    def check_revocable(self, member_id: int) -> None:
        if member_id == ADMIN or member_id not in self._rows:
            raise TurnedAway(400, "not_revocable")

    async def revoke(self, member_id: int) -> None:
        async with self._changing:
            await self._put(member_id, self.name_of(member_id), None)

    async def _put(self, member_id: int, name: str, digest: str | None) -> None:
        row = RoomMemberRow(id=member_id, name=name, digest=digest)
        await self._store.room_members.put(row)
        self._rows[member_id] = row
