"""What the readers of all streams share: passing text on, and keeping the count of tokens up to date."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import Any

from hustings.bot.engine.ports import Finish, Prompt, Usage, estimate_tokens


class StreamReader(ABC):
    """Usage is an estimate until the service reports it at the end, which some never do."""

    def __init__(
        self, prompt: Prompt, usage: Usage, on_text: Callable[[str], None], *, shows_all_reasoning: bool = False
    ) -> None:
        self.finish: Finish | None = None
        self.begun = False  # whether a model has answered at all
        self.aborted = False
        self.context_ran_out = False
        self.reasoned_apart = False
        self.usage = usage
        self._prompt = prompt
        self._on_text = on_text
        self._shows_all_reasoning = shows_all_reasoning
        self._output_reported = False  # since the last piece of it
        self._half_character = ""

    @abstractmethod
    def read(self, payload: Mapping[str, Any]) -> None: ...

    def end(self, finish: Finish) -> None:
        self.finish = finish
        self._settle()

    def expect_answer(self) -> None:
        """The request was taken, so a model may be running up a bill before it says a word."""
        self.usage.input_tokens, self.usage.estimated = self._prompt.likely_tokens, True
        self.usage.all_output_seen = self._shows_all_reasoning

    def refused(self) -> None:
        """A request that no model has begun on costs nothing."""
        if not self.begun:
            self.usage.input_tokens, self.usage.estimated = 0, False

    def _begin(self) -> None:
        if not self.begun:
            self.begun = True
            self.expect_answer()

    def _text(self, text: str) -> None:
        self._estimate(text)
        text, self._half_character = self._half_character + text, ""
        if "\ud800" <= text[-1:] <= "\udbff":  # JSON spells an emoji in two halves, and chunks may part them
            text, self._half_character = text[:-1], text[-1]
        if text:
            self._on_text(text.encode("utf-16", "surrogatepass").decode("utf-16", "replace"))

    def _reasoning(self, text: str) -> None:
        self.reasoned_apart |= bool(text.strip())
        self._estimate(text)

    def _estimate(self, text: str) -> None:
        if text:
            self.usage.output_tokens += estimate_tokens(text)
            self._output_reported = False
            self._settle()

    def _report_input(self, fresh: int, cache_read: int = 0, cache_write: int = 0) -> None:
        if fresh or cache_read or cache_write:
            usage = self.usage
            usage.input_tokens, usage.cache_read_tokens, usage.cache_write_tokens = fresh, cache_read, cache_write
            usage.input_reported = True
            self._settle()

    def _report_output(self, tokens: int) -> None:
        if tokens or not self.usage.output_tokens:
            self.usage.output_tokens = tokens
            self._output_reported = True
            self._settle()

    def _settle(self) -> None:
        final = self.finish is not None and self._output_reported
        self.usage.estimated = not (final and self.usage.input_reported)
        self.usage.all_output_seen |= final
