"""Admin links and claim codes. They get printed, and so logged, so each works once and only for a short time.

A pass is a random name, and a signature of that name and the minute of its making. Making one writes nothing, so
another process needs only to read the secret.
"""

import asyncio
import hmac
import json
import secrets
from dataclasses import dataclass

from hustings.storage.records.metadata import Metadata

VALID_MINUTES = 15
_EARLY_MINUTES = 1  # it may have been made on a machine whose clock is ahead
_REMEMBERED_SECONDS = 24 * 3600  # far longer than it is valid, in case the clock is set back


@dataclass(frozen=True, slots=True)
class CodeKind:
    purpose: str
    letters: str  # their number divides 256, so that each is as likely
    name_length: int
    signature_length: int

    def make(self, secret: bytes, now: float) -> str:
        name = "".join(secrets.choice(self.letters) for _ in range(self.name_length))
        return self._signed(secret, name, int(now // 60))

    def is_current(self, secret: bytes, shown: str, now: float) -> bool:
        minute, given = int(now // 60), shown.encode(errors="replace")
        name = given[: self.name_length].decode(errors="replace")
        minutes = range(minute - VALID_MINUTES, minute + _EARLY_MINUTES + 1)
        return any(hmac.compare_digest(given, self._signed(secret, name, each).encode()) for each in minutes)

    def _signed(self, secret: bytes, name: str, minute: int) -> str:
        digest = hmac.digest(secret, f"{self.purpose} {name} {minute}".encode(), "sha256")
        return name + "".join(self.letters[byte % len(self.letters)] for byte in digest[: self.signature_length])


ADMIN_LINK = CodeKind("admin link", "0123456789abcdef", 8, 24)
CLAIM_CODE = CodeKind("claim code", "ABCDEFGHJKLMNPQRSTUVWXYZ23456789", 3, 9)  # without letters that look alike


class OneTimeCodes:
    def __init__(self, kind: CodeKind, metadata: Metadata) -> None:
        self._kind = kind
        self._metadata = metadata
        self._spending = asyncio.Lock()

    async def spend(self, secret: bytes, shown: str, now: float) -> bool:
        """Whether it was good. From now on it is not."""
        if not self._kind.is_current(secret, shown, now):
            return False
        fact = f"spent {self._kind.purpose}s"
        async with self._spending:
            spent = json.loads(await self._metadata.get(fact) or "{}")
            if shown in spent:
                return False
            recent = {each: at for each, at in spent.items() if now - at < _REMEMBERED_SECONDS}
            await self._metadata.put(fact, json.dumps(recent | {shown: now}))
        return True
