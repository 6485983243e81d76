"""What an endpoint accepts in a request, learnt from what it has refused."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from hustings.adapters.models.remote.complaints import Complaint
from hustings.adapters.models.remote.services import Wishes
from hustings.bot.engine.ports import Effort, Prompt

_FEWEST_TOKENS = 256
_STRUCTURE = "response_format"
_OF_REASONING = r"effort|think|reasoning"
# How a refusal speaks of a field without naming it.
_HINTS = {
    _STRUCTURE: r"json.(?:schema|object|mode)|schema|structured.output|grammar",
    "output_config": r"effort|schema|output.format",
    "stream_options": r"include_usage",
    **dict.fromkeys(("reasoning_effort", "reasoning", "thinking", "enable_thinking"), _OF_REASONING),
    **dict.fromkeys(("chat_template_kwargs", "thinking_budget"), _OF_REASONING),
}
_UNKNOWN_FIELD = (
    r"unrecognized|(?:unknown|unsupported|unexpected) (?:field|name|param|keyword)|extra.(?:inputs|forbidden)"
    r"|not support (?:param|thinking)|not (?:supported|enabled) (?:with|for) this model"
)


def halved(limit: int) -> int:
    """Models' own limits are powers of two."""
    return 1 << max(0, (limit - 1).bit_length() - 1)


@dataclass(frozen=True, slots=True)
class Dialect:
    limit_name: str = "max_tokens"
    most_tokens: int | None = None
    unknown_fields: frozenset[str] = frozenset()
    refused: frozenset[tuple[str, Effort, int]] = frozenset()  # a field's value, by its rank at that effort
    accepted: frozenset[tuple[str, Effort]] = frozenset()
    suspected: frozenset[tuple[str, Effort]] = frozenset()  # left out after a refusal that named nothing

    def limit(self, wanted: int) -> int:
        return min(wanted, self.most_tokens or wanted)

    def options(self, wishes: Wishes, prompt: Prompt) -> dict[str, Any]:
        return {name: wishes[name][rank] for name, rank in self._ranks(wishes, prompt.effort).items()}

    def having_accepted(self, fields: Iterable[str], prompt: Prompt) -> "Dialect":
        return replace(self, accepted=self.accepted | {(name, prompt.effort) for name in fields})

    def plainer(self, complaint: Complaint, wishes: Wishes, prompt: Prompt, limit: int) -> "Dialect | None":
        """Without what the refusal speaks of. None if it speaks of nothing that can be given up."""
        ranks = self._ranks(wishes, prompt.effort)
        renamed = all(map(complaint.says, ("unsupported|not supported", "max_tokens", "max_completion_tokens")))
        if renamed and self.limit_name == "max_tokens":
            return replace(self, limit_name="max_completion_tokens")
        named = [name for name in ranks if complaint.says(rf"\b{name}\b")]
        if not named and complaint.says(r"max.?(?:completion|output)?.?tokens"):  # never left out: budgets rely on it
            return replace(self, most_tokens=halved(limit)) if halved(limit) >= _FEWEST_TOKENS else None
        named = named or [name for name in ranks if name in _HINTS and complaint.says(_HINTS[name])]
        if not named:
            return None
        if named[0] != _STRUCTURE and complaint.says(_UNKNOWN_FIELD) and not complaint.says(r"\bvalue"):
            return replace(self, unknown_fields=self.unknown_fields | {named[0]})
        return replace(self, refused=self.refused | {(named[0], prompt.effort, ranks[named[0]])})

    def guess(self, wishes: Wishes, prompt: Prompt) -> "Dialect | None":
        """For a refusal that names nothing: without the effort, then with a looser structure, then both."""
        effort, ranks = prompt.effort, self._ranks(wishes, prompt.effort)
        if untried := {(name, effort) for name in ranks if _HINTS.get(name) == _OF_REASONING} - self.accepted:
            return replace(self, suspected=self.suspected | untried)
        if _STRUCTURE not in ranks:
            return None
        suspected = frozenset(each for each in self.suspected if each[1] is not effort)
        return replace(self, suspected=suspected, refused=self.refused | {(_STRUCTURE, effort, ranks[_STRUCTURE])})

    def _ranks(self, wishes: Wishes, effort: Effort) -> dict[str, int]:
        ranks: dict[str, int] = {}
        for name, values in wishes.items():
            if name not in self.unknown_fields and (name, effort) not in self.suspected:
                left = [rank for rank in range(len(values)) if (name, effort, rank) not in self.refused]
                ranks |= {name: left[0]} if left else {}
        return ranks
