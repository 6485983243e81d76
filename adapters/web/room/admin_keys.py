"""How a browser becomes the admin's: it trades a printed link for a key of its own, which is never printed."""

import asyncio
import secrets

from hustings.bot.engine.setup.one_time_codes import ADMIN_LINK, OneTimeCodes
from hustings.storage.keys import digest_of
from hustings.storage.records.metadata import Metadata

SECRET = "room_secret"
ADDRESS = "room_address"  # as the host last had it, which its flags may have set
MAX_BROWSERS = 50
_PREFIX = "room-"
_BROWSERS = "room_admin_browsers"


def new_token() -> str:
    return _PREFIX + secrets.token_hex(16)


def link_with(url: str, token: str) -> str:
    """A browser never sends the fragment, so no proxy logs it and no link preview uses it."""
    return f"{url}/room#{token}"


def new_admin_link(url: str, secret: bytes, now: float) -> str:
    return link_with(url, _PREFIX + ADMIN_LINK.make(secret, now))


class AdminKeys:
    def __init__(self, metadata: Metadata) -> None:
        self.secret = b""
        self._metadata = metadata
        self._links = OneTimeCodes(ADMIN_LINK, metadata)
        self._digests: list[str] = []  # oldest first
        self._adding = asyncio.Lock()

    async def load(self, *, afresh: bool) -> None:
        secret = None if afresh else await self._metadata.get(SECRET)
        if secret is None:
            await self._metadata.drop(_BROWSERS)
            await self._metadata.put(SECRET, secret := secrets.token_hex(32))
        self.secret, self._digests = bytes.fromhex(secret), (await self._metadata.get(_BROWSERS) or "").split()

    def opens(self, key: str) -> bool:
        return digest_of(key) in self._digests

    def is_recent_link(self, token: str, now: float) -> bool:
        """Used or not."""
        return ADMIN_LINK.is_current(self.secret, token.removeprefix(_PREFIX), now)

    async def spend_link(self, token: str, now: float) -> bool:
        return await self._links.spend(self.secret, token.removeprefix(_PREFIX), now)

    async def add_browser(self) -> str:
        """Returns its key."""
        async with self._adding:
            digests = [*self._digests, digest_of(key := new_token())][-MAX_BROWSERS:]
            await self._metadata.put(_BROWSERS, " ".join(digests))
            self._digests = digests
        return key
