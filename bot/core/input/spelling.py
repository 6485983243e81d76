"""Finds the name that a mistyped one was meant to be."""

from collections.abc import Iterable
from difflib import SequenceMatcher

ALIKE = 0.5  # enough to suggest a name
CLOSE = 0.75  # enough to take a word for a slip
_LONGEST_NAME = 40


def nearest(typed: str, names: Iterable[str], at_least: float = ALIKE) -> str | None:
    typed = typed[:_LONGEST_NAME].casefold()
    likeness = {name: _likeness(typed, name) for name in names}
    return max((name for name in likeness if likeness[name] >= at_least), key=likeness.__getitem__, default=None)


def _likeness(typed: str, name: str) -> float:
    """Letters in the wrong order, or a part of a name, count as close however short the name is."""
    is_slip = sorted(typed) == sorted(name) or (len(typed) > 3 and (name.startswith(typed) or typed in name.split("_")))
    return max(SequenceMatcher(None, typed, name).ratio(), CLOSE if is_slip else 0)
