"""Tells when a prompt does not fit a model's context, whether the server says so or cuts it in silence."""

import re

from hustings.adapters.models.complaints import Complaint
from hustings.bot.engine.ports import Finish, Prompt, Usage

_LEAST_ANSWER_TOKENS = 1024
_MARGIN = 0.95  # a share is worked out from tokens, and applied to an estimate of them

_PROMPT_ALONE = (
    r"prompt (?:is )?too long|input (?:is )?too long|input (?:length|token count)(?: \S+| \(\d+ tokens\))? exceeds"
    r"|exceeds the available context|range of input length|tokens to keep|keep the first|maximum prompt length"
    r"|too large for model with|input tokens exceed|longer than the maximum model length|request_too_large"
)
_WITH_THE_ANSWER = (
    r"context.(?:length|size|window|limit)|maximum context|reduce the length|exceeded model token limit"
    r"|max_new_tokens|too many tokens"
)
_OF_A_RATE = r"request too large for.{0,200}per min"  # more than a whole minute allows, so waiting is of no use
_ROOM = (
    r"> (\d+)",
    r"n_ctx\W+(\d+)",
    r"(\d+) maximum context",
    r"(?:context|prompt|model) (?:length|size|window)(?: is| of| only| \()* ?(\d+)",
    r"(?:tokens allowed|limit(?: of)?|\[1,|<=)\W{0,2}(\d+)",
)
_READ = (
    r"(\d+) (?:in (?:the|your) (?:messages|prompt)|input tokens|of text input|tokens from the input|`inputs`|\+ \d+ >)",
    r"(?:too long:|request \(|keep the first|resulted in|contains|token count \(|input length \(|n_keep:) ?(\d+)",
)


def least_answer(prompt: Prompt) -> int:
    """With less room than this left, it is the prompt that has to give way."""
    return min(prompt.max_tokens, _LEAST_ANSWER_TOKENS)


class Overflow(Exception):
    def __init__(
        self, detail: str, prompt: Prompt, room: int | None, read: int | None, *, of_a_rate: bool = False
    ) -> None:
        super().__init__()
        self.detail = detail
        self.of_a_rate = of_a_rate
        self.left = room - read if room and read else None  # for the answer
        share = room and _MARGIN * (room - least_answer(prompt)) / (read or prompt.likely_tokens or 1)
        self.share = share if share and 0 < share < 1 else None


def overflow_in(complaint: Complaint, prompt: Prompt, limit: int) -> Overflow | None:
    """`limit` is the most output that the refused request asked for."""
    of_a_rate = complaint.says(_OF_A_RATE)
    too_long = complaint.status == 413 or complaint.says(f"{_PROMPT_ALONE}|{_WITH_THE_ANSWER}")
    if not (of_a_rate or (too_long and complaint.status != 429)):
        return None
    room, read = _figure(_ROOM, complaint.text), _figure(_READ, complaint.text)
    if of_a_rate and (requested := _figure((r"requested (\d+)",), complaint.text)):
        read = requested - limit if requested > limit else requested
    overflow = Overflow(f"HTTP {complaint.status}: {complaint.text}", prompt, room, read, of_a_rate=of_a_rate)
    if not of_a_rate and (complaint.says(_PROMPT_ALONE) or not complaint.says(_WITH_THE_ANSWER)):
        overflow.left = 0
    return overflow


def _figure(patterns: tuple[str, ...], text: str) -> int | None:
    ungrouped = re.sub(r"(?<=\d),(?=\d{3}\b)", "", text)
    found = next(filter(None, (re.search(pattern, ungrouped, re.IGNORECASE) for pattern in patterns)), None)
    return int(found[1][:12]) if found else None


def prompt_tokens(usage: Usage) -> int:
    return usage.tokens - usage.output_tokens


class CutDetector:
    """For a server that can't be told not to cut, such as Ollama behind a gateway. Its counts give it away.

    A low count proves nothing alone, since some gateways make theirs up.
    """

    def __init__(self) -> None:
        self._most_read = 0
        self._its_estimate = 0
        self._rises = 0  # how often the count has grown with the prompt
        self._context: int | None = None

    def check(self, prompt: Prompt, usage: Usage, finish: Finish) -> None:
        if not usage.input_reported:
            return
        read, likely = prompt_tokens(usage), prompt.likely_tokens
        if self._was_cut(read, likely):
            self._context = max(read, self._most_read)
            self._note(read, likely)
            detail = f"The server read only {read} tokens of a prompt of about {max(likely, read)}."
            raise Overflow(detail, prompt, self._context, max(likely, self._context))
        self._note(read, likely)
        no_room = finish is Finish.CUT_OFF and _is_usual_context(usage.tokens)
        if no_room and usage.output_tokens < least_answer(prompt) and read < 2 * likely:
            raise Overflow(f"The context of {usage.tokens} tokens ran out.", prompt, usage.tokens, read)
        if self._context and self._context - least_answer(prompt) < read <= self._context < usage.tokens:
            raise Overflow("The server dropped part of the prompt as it answered.", prompt, self._context, read)

    def _was_cut(self, read: int, likely: int) -> bool:
        if _is_usual_context(read):  # newer Ollama keeps half of its context
            return likely > read * (0.4 if read >= self._most_read else 1.8)
        stopped_growing = read == self._most_read and likely > self._its_estimate * 1.05
        return self._rises > 2 and (stopped_growing or (read >= self._most_read / 2 and read < likely * 0.4))

    def _note(self, read: int, likely: int) -> None:
        if read > self._most_read:
            self._rises += likely > self._its_estimate
            self._most_read, self._its_estimate = read, likely
        if self._context and read > self._context:  # it has been given more since
            self._context = None


def _is_usual_context(tokens: int) -> bool:
    """A power of two, give or take the few tokens that servers keep for themselves."""
    return any(-1 <= tokens - 2**power <= 3 for power in range(10, 21))
