"""What a call costs, at the operator's price or from the table that ships with genai-prices."""

import time
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache

import genai_prices

from hustings.bot.engine.ports import Usage

ANTHROPIC_URL = "https://api.anthropic.com"
OPENAI_URL = "https://api.openai.com/v1"


@dataclass(frozen=True, slots=True)
class Price:
    """In USD a million tokens."""

    input: Decimal
    output: Decimal
    cache_read: Decimal
    cache_write: Decimal

    def of(self, usage: Usage) -> Decimal:
        cached = usage.cache_read_tokens * self.cache_read + usage.cache_write_tokens * self.cache_write
        return (usage.input_tokens * self.input + usage.output_tokens * self.output + cached) / 1_000_000


def price(usage: Usage, model_id: str, provider_url: str) -> Decimal | None:
    tokens = (usage.input_tokens, usage.cache_read_tokens, usage.cache_write_tokens, usage.output_tokens)
    return _looked_up(tokens, model_id, provider_url, time.time() // 60)


@lru_cache(4096)
def _looked_up(tokens: tuple[int, int, int, int], model_id: str, provider_url: str, _minute: float) -> Decimal | None:
    """A budget asks for the same prices again and again. Some change with the date or the time of day."""
    fresh, read, written, output = tokens
    counted = genai_prices.Usage(
        input_tokens=fresh + read + written,  # its count includes the cached ones
        cache_read_tokens=read,
        cache_write_tokens=written,
        output_tokens=output,
    )
    try:
        return genai_prices.calc_price(counted, model_id, provider_api_url=provider_url).total_price
    except LookupError:
        return None
