"""The chat-completions wire format, which OpenAI-style endpoints and the embedded model both speak."""

from collections.abc import Callable, Mapping
from typing import Any

from hustings.bot.engine.ports import Finish, Prompt, Usage, estimate_tokens

_FINISHES = {"length": Finish.CUT_OFF, "content_filter": Finish.REFUSED}
_ABORTED = ("abort", "error", "insufficient_system_resource")  # not a finish at all


def messages(prompt: Prompt) -> list[dict[str, str]]:
    return [{"role": "system", "content": prompt.instructions}, {"role": "user", "content": prompt.message}]


def schema_format(schema: Mapping[str, Any]) -> dict[str, Any]:
    return {"type": "json_schema", "json_schema": {"name": "answer", "strict": True, "schema": schema}}


class ChunkReader:
    """Reads a stream's chunks. Usage is an estimate until the endpoint reports it, which some never do."""

    def __init__(self, prompt: Prompt, usage: Usage, on_text: Callable[[str], None]) -> None:
        self.finish: Finish | None = None
        self._usage = usage
        self._on_text = on_text
        self._refused = False
        self._reported = False
        usage.input_tokens = prompt.likely_tokens
        usage.estimated = True

    def read(self, chunk: Mapping[str, Any]) -> None:
        for choice in (chunk.get("choices") or [])[:1]:
            delta = choice.get("delta") or {}
            text = delta.get("content") or ""
            reasoning = delta.get("reasoning_content") or delta.get("reasoning") or ""
            if not self._reported:
                self._usage.output_tokens += estimate_tokens(f"{reasoning}{text}")
            if text:
                self._on_text(text)
            self._refused |= bool(delta.get("refusal"))
            if (reason := choice.get("finish_reason")) and reason not in _ABORTED:
                self.finish = Finish.REFUSED if self._refused else _FINISHES.get(reason, Finish.DONE)
        if (reported := chunk.get("usage")) and reported.get("prompt_tokens"):
            self._count(reported)

    def _count(self, reported: Mapping[str, Any]) -> None:
        details = reported.get("prompt_tokens_details") or {}
        cached = details.get("cached_tokens") or reported.get("prompt_cache_hit_tokens") or 0
        self._usage.input_tokens = max(0, reported["prompt_tokens"] - cached)
        self._usage.cache_read_tokens = cached
        self._usage.output_tokens = reported.get("completion_tokens") or 0
        self._usage.estimated = False
        self._reported = True
