"""What a call costs, at the operator's price or from the table that ships with genai-prices."""

from dataclasses import dataclass
from decimal import Decimal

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
    counted = genai_prices.Usage(
        # Its count of input tokens includes the cached ones.
        input_tokens=usage.input_tokens + usage.cache_read_tokens + usage.cache_write_tokens,
        cache_read_tokens=usage.cache_read_tokens,
        cache_write_tokens=usage.cache_write_tokens,
        output_tokens=usage.output_tokens,
    )
    try:
        return genai_prices.calc_price(counted, model_id, provider_api_url=provider_url).total_price
    except LookupError:
        return None
