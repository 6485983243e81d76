"""Catches a server that cuts prompts and can't be told not to, such as Ollama behind a gateway, by its counts."""

from collections.abc import Awaitable, Callable
from dataclasses import replace

from hustings.adapters.models.remote.context import Overflow, least_answer, prompt_tokens
from hustings.bot.engine.ports import Effort, Finish, Prompt, Usage

_PADDING = "\n\nThis is only a count of the text above, so answer with the one word OK."
_RECOUNT_TOKENS = 16
_RECOUNT_MARGIN = 64  # for the padding and its answer


class CutDetector:
    """A low count proves nothing alone, since some gateways make theirs up."""

    def __init__(self, call: Callable[[Prompt, Usage], Awaitable[object]]) -> None:
        self._call = call
        self._most_read = 0
        self._its_estimate = 0
        self._rises = 0  # how often the count has grown with the prompt
        self._context: int | None = None

    async def check(self, prompt: Prompt, usage: Usage, finish: Finish) -> None:
        if not usage.input_reported:
            return
        read, likely, filled = prompt_tokens(usage), prompt.likely_tokens, usage.tokens
        suspect = self._is_suspect(read, likely)
        self._note(read, likely)
        if suspect and (read == self._context or await self._stays_at(read, prompt, usage)):
            self._context = self._most_read
            detail = f"The server read only {read} tokens of a longer prompt."
            raise Overflow(detail, prompt, self._context, max(likely, self._context))
        if finish is Finish.CUT_OFF and _is_usual_context(filled) and filled - read < least_answer(prompt):
            raise Overflow(f"The context of {filled} tokens ran out.", prompt, filled, read)
        if self._context and self._context - least_answer(prompt) < read <= self._context < filled:
            raise Overflow("The server dropped part of the prompt as it answered.", prompt, self._context, read)

    def _is_suspect(self, read: int, likely: int) -> bool:
        if read == self._context:
            return True
        if _is_usual_context(read):
            whole_context = read >= max(self._most_read, 2047) and read.bit_count() in (1, read.bit_length())
            return likely > read * (0.4 if whole_context else 1.3)  # a newer Ollama keeps half of its context
        stopped_growing = read == self._most_read and likely > self._its_estimate * 1.05
        return self._rises > 2 and (stopped_growing or self._most_read / 2 <= read < likely * 0.4)

    async def _stays_at(self, read: int, prompt: Prompt, usage: Usage) -> bool:
        """A count can look like a cut by chance, so a longer prompt is counted, if the call's unused limit pays."""
        if usage.output_tokens + read + _RECOUNT_MARGIN > prompt.output_tokens:
            return True
        longer = replace(prompt, task=prompt.task + _PADDING, schema=None, effort=Effort.LEAST)
        again = Usage()
        try:
            await self._call(replace(longer, max_tokens=_RECOUNT_TOKENS, reasoning_tokens=0), again)
        finally:
            usage.input_tokens += again.input_tokens
            usage.cache_read_tokens += again.cache_read_tokens
            usage.cache_write_tokens += again.cache_write_tokens
            usage.output_tokens += again.output_tokens
        return prompt_tokens(again) == read

    def _note(self, read: int, likely: int) -> None:
        if read > self._most_read:
            self._rises += likely > self._its_estimate
            self._most_read, self._its_estimate = read, likely
        if self._context and read > self._context:  # it has been given more since
            self._context = None


def _is_usual_context(tokens: int) -> bool:
    """A power of two, give or take the few tokens that servers keep for themselves."""
    return any(-1 <= tokens - 2**power <= 3 for power in range(10, 21))
