"""Tells from a refusal that a prompt does not fit a model's context, and by how much."""

import re

from hustings.adapters.models.remote.complaints import Complaint
from hustings.bot.engine.ports import Prompt, Usage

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
