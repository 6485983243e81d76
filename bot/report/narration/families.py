"""Which models are kin, since a judge may favour its own family's writing."""

import re

from hustings.bot.core.seats import SIDES, Role, Seat, SeatKind
from hustings.bot.core.state import Match

_FAMILIES = {
    "claude": "claude|sonnet|opus|haiku",
    "gpt": r"(?:chat)?gpt|codex|o[1-9]\b",
    "gemini": "gemini|gemma",
    "deepseek": "deepseek",
    "qwen": "qwen|qwq",
    "llama": "(?:code|tiny)?llama",
    "mistral": "mi[sx]tral|ministral|magistral|codestral|devstral",
    "kimi": "kimi|moonshot",
    "glm": "(?:chat)?glm",
    **{name: name for name in ("grok", "phi", "minimax", "doubao", "ernie", "hunyuan", "smollm")},
}


def kin_of_judge(state: Match) -> list[Role]:
    """The sides that a model or an agent of the judge's family plays. What an outside bot runs on is unknown."""
    if (judge := state.seats.get(Role.JUDGE)) is None:
        return []
    called = (side for side in SIDES if state.seats[side].kind in (SeatKind.MODEL, SeatKind.AGENT))
    return [side for side in called if _families(judge) & _families(state.seats[side])]


def _families(seat: Seat) -> set[str]:
    """A distilled model has two. One that we don't know is still kin to itself."""
    name = ((seat.occupant and seat.occupant.model_id) or seat.identity).casefold()
    return {name, *(family for family, sign in _FAMILIES.items() if re.search(rf"(?<![a-z])(?:{sign})(?![a-z])", name))}
