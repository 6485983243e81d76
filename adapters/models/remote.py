"""What all remote models share: a queue, timeouts, and the meaning of a provider's errors."""

import asyncio
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Literal

from hustings.adapters.models import prices
from hustings.bot.core.refusals import Code, Refusal
from hustings.bot.core.text import one_line, shorten
from hustings.bot.engine.ports import ProviderError, Usage

CONCURRENT_CALLS = 64
CONNECT_SECONDS = 10
SILENCE_SECONDS = 300  # a backstop: a turn's own deadline usually ends a silent call first

_NO_CREDIT = re.compile(r"credit balance|insufficient[_ ](?:balance|quota|credit|funds)|billing_error", re.IGNORECASE)
_PASSING_STATUSES = (200, 408, 409, 429)  # 200 is an error event inside a stream


@dataclass(frozen=True, slots=True)
class Endpoint:
    url: str
    key: str = field(repr=False)
    url_setting: str
    key_setting: str


@dataclass(frozen=True, slots=True)
class RemoteSetup:
    name: str
    provider: Literal["anthropic", "openai"]
    model_id: str
    endpoint: Endpoint
    price: prices.Price | None = None


class RemoteModel:
    small = False
    loaded = True
    reasoning_apart = False
    reasons_unannounced = False

    def __init__(self, setup: RemoteSetup) -> None:
        self.name = setup.name
        self.model_id = setup.model_id
        self._setup = setup
        self._endpoint = setup.endpoint
        self._queue = asyncio.Semaphore(CONCURRENT_CALLS)

    async def check_language(self, language: str) -> None:
        """We can't know what a remote model speaks, so it is trusted with any language."""

    def slot(self) -> asyncio.Semaphore:
        return self._queue

    def cost(self, usage: Usage) -> Decimal | None:
        setup = self._setup
        if setup.price:
            return setup.price.of(usage)
        # A gateway in front of Claude is taken to charge as Claude does.
        seller = prices.ANTHROPIC_URL if setup.provider == "anthropic" else setup.endpoint.url
        return prices.price(usage, setup.model_id, seller)

    def _failure(self, status: int, message: str, headers: Mapping[str, str]) -> Exception:
        """A provider's own words may quote the key, so they go to the log alone, which redacts."""
        if status == 402 or _NO_CREDIT.search(message):
            return Refusal(Code.NO_BALANCE, model=self.name, setting=self._endpoint.key_setting)
        if status in (401, 403) or (status == 200 and "authentication_error" in message):
            return Refusal(Code.BAD_KEY, model=self.name, setting=self._endpoint.key_setting)
        if status == 404:
            return Refusal(Code.NO_SUCH_MODEL, model=self.name, setting=self._endpoint.url_setting)
        wait = headers.get("retry-after", "")
        return ProviderError(
            f"HTTP {status}: {shorten(one_line(message), 1000)}",
            passing=status in _PASSING_STATUSES or status >= 500,
            retry_after=float(wait) if re.fullmatch(r"\d+(\.\d+)?", wait) else None,
        )

    def _broken(self, cause: object) -> ProviderError:
        return ProviderError(f"{cause} (check {self._endpoint.url_setting} and the network)", passing=True)
