"""Which communities may spend the operator's money. Anyone can add a bot to theirs."""

import re
from collections.abc import Callable

from hustings.adapters.chat.port import Visit
from hustings.bot.core.input.text import normalised
from hustings.bot.core.refusals import Code, Refusal
from hustings.bot.engine.runtime.host import Host
from hustings.bot.engine.setup.one_time_codes import CLAIM_CODE, VALID_MINUTES, OneTimeCodes
from hustings.storage.tables import ClaimRow


def new_claim_code(secret: bytes, now: float) -> str:
    return "-".join(re.findall("....", CLAIM_CODE.make(secret, now)))


def _letters(code: str) -> str:
    return re.sub("[^A-Z0-9]", "", normalised(code).upper())


class Allowlist:
    def __init__(self, host: Host, allowed: tuple[str, ...] | None, announce: Callable[[str], None]) -> None:
        self._host = host
        self._allowed = allowed
        self._announce = announce
        self._codes = OneTimeCodes(CLAIM_CODE, host.store.metadata)

    def announce_code(self) -> None:
        if self._allowed is None:
            code = new_claim_code(self._host.watch_tokens.secret, self._host.clock.now())
            self._announce(f"To switch a server or group on, type there: /claim {code}")
            self._announce(f"It works once, within {VALID_MINUTES} minutes. `hustings link --claim` prints another.")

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
            await self._use_up(code or "")
        claim = ClaimRow(community=visit.community, member=visit.member.id, claimed_at=self._host.clock.now())
        await self._host.store.claims.add(claim)
        return True

    async def _use_up(self, code: str) -> None:
        """A code works once, because others may have seen it typed."""
        if not await self._codes.spend(self._host.watch_tokens.secret, _letters(code), self._host.clock.now()):
            raise Refusal(Code.WRONG_CLAIM_CODE)
        self.announce_code()
