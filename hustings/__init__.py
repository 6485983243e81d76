"""Hustings hosts debates and brainstorms. The names here are public. The subpackages are internal and may change."""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = [
    "Assignment",
    "Event",
    "Outcome",
    "Result",
    "Round",
    "Speech",
    "Turn",
    "UsageError",
    "Verdict",
    "as_json",
    "join_debate",
    "run_brainstorm",
    "run_debate",
]

if TYPE_CHECKING:
    from hustings.adapters.library.events import Assignment, Event, Result, Round, Speech, Verdict, as_json
    from hustings.adapters.library.turns import Outcome, Turn
    from hustings.bot.run.join import join_debate
    from hustings.bot.run.library import UsageError, run_brainstorm, run_debate
else:
    # Every command imports this package, so the library is loaded only when it is asked for.
    def __getattr__(name: str) -> object:
        homes = ("adapters.library.events", "adapters.library.turns", "bot.run.library", "bot.run.join")
        for home in homes if name in __all__ else ():
            if found := getattr(import_module(f"hustings.{home}"), name, None):
                return found
        raise AttributeError(f"module 'hustings' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
