"""Takes tokens, keys and invites out of a text."""

import re
from collections.abc import Callable, Iterable
from functools import partial

# Ours; a provider's, which its errors may quote in part; and the tokens in Discord's and Telegram's URLs.
_SECRET_SHAPES = (
    r"\b(?:invite|key|room|watch)-[0-9a-f]{32}|\bsk-[\w*-]{8,}"
    r"|(?<=/)aW50ZXJhY3Rpb24[\w-]+|(?<=/bot)\d+(?::|%3[Aa])[\w-]+"
)
_MIN_SECRET_CHARACTERS = 4  # a placeholder such as "x" would blank half the log


def redactor(secrets: Iterable[str]) -> Callable[[str], str]:
    known = [re.escape(secret) for secret in secrets if len(secret) >= _MIN_SECRET_CHARACTERS]
    return partial(re.compile("|".join([*sorted(known, key=len, reverse=True), _SECRET_SHAPES])).sub, "[secret]")
