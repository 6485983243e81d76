"""Amounts of US dollars as people read them."""

from decimal import ROUND_DOWN, Decimal


def dollars(usd: Decimal) -> str:
    """Never 0 for something that had a cost."""
    return f"{usd:.2f}" if usd >= 1 or not usd else f"{max(usd, Decimal('0.0001')):.4f}"


def exactly(usd: Decimal) -> str:
    return f"{usd:,.{max(2, -int(usd.normalize().as_tuple().exponent))}f}"


def in_cents(usd: Decimal, rounding: str = ROUND_DOWN) -> str:
    return exactly(usd.quantize(Decimal("0.01"), rounding))
