"""The tokens in watch links. They are derived, so that they can be shown again, and change when withdrawn."""

import hmac
import secrets

from hustings.storage.records.metadata import Metadata

SECRET = "watch_secret"
_WITHDRAWN = "withdrawn "


class WatchTokens:
    def __init__(self, metadata: Metadata) -> None:
        self.secret = b""
        self._metadata = metadata
        self._salts: dict[str, str] = {}  # by the subject or community whose links have been withdrawn

    async def load(self) -> None:
        secret = await self._metadata.get(SECRET)
        if secret is None:
            await self._metadata.put(SECRET, secret := secrets.token_hex(32))
        self.secret, self._salts = bytes.fromhex(secret), await self._metadata.under(_WITHDRAWN)

    def token(self, subject: str, community: str | None) -> str:
        """The subject is a match's id, or the name of another page."""
        signed = "\n".join(filter(None, (subject, self._salts.get(subject), self._salts.get(community or ""))))
        return "watch-" + hmac.digest(self.secret, signed.encode(), "sha256")[:16].hex()

    async def withdraw(self, subject_or_community: str) -> None:
        await self._metadata.put(_WITHDRAWN + subject_or_community, salt := secrets.token_hex(8))
        self._salts[subject_or_community] = salt
