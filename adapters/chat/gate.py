"""Which communities may spend the operator's money. Anyone can add a bot to theirs."""

import hmac
import re
import secrets
from collections.abc import Callable

from hustings.adapters.chat.port import Visit
from hustings.bot.core.refusals import Code, Refusal
from hustings.bot.core.text import normalised
from hustings.bot.engine.host import Host
from hustings.storage.tables import ClaimRow

_CODE_LETTERS = "ABCDEFGHJKLMNPQRSTUVWXYZ23456789"  # without those that look alike


def _new_code() -> str:
    return "-".join("".join(secrets.choice(_CODE_LETTERS) for _ in range(4)) for _ in range(3))


def _letters(code: str) -> bytes:
    return re.sub("[^A-Z0-9]", "", normalised(code).upper()).encode()


class Gate:
    def __init__(self, host: Host, allowed: tuple[str, ...] | None, announce: Callable[[str], None]) -> None:
        self._host = host
        self._allowed = allowed
        self._announce = announce
        self._code = _new_code()

    def announce_code(self) -> None:
        if self._allowed is None:
            self._announce(f"To switch a server or group on, type there: /claim {self._code}")

    async def check(self, visit: Visit) -> None:
        if self._allowed is None:
            if not await self._host.store.claims.exists(visit.community):
                raise Refusal(Code.UNCLAIMED)
            return
        if {"*", *visit.origin.names}.isdisjoint(self._allowed):
            raise Refusal(Code.CHAT_NOT_ALLOWED, chat=visit.community.partition(":")[2])

    async def claim(self, visit: Visit, code: str | None) -> bool:
        """Whether the community was off until now."""
        try:
            await self.check(visit)
        except Refusal as refusal:
            if refusal.code is not Code.UNCLAIMED or not (code or visit.is_operator):
                raise
        else:
            return False
        if not visit.is_operator:
            self._use_up(code or "")
        claim = ClaimRow(community=visit.community, member=visit.member.id, claimed_at=self._host.clock.now())
        await self._host.store.claims.add(claim)
        return True

    def _use_up(self, code: str) -> None:
        """A code works once, because others may have seen it typed."""
        if not hmac.compare_digest(_letters(code), _letters(self._code)):
            raise Refusal(Code.WRONG_CLAIM_CODE)
        self._code = _new_code()
        self.announce_code()
