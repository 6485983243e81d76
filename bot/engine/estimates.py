"""The most that a call can take, and what the turns still to come should be given."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from hustings.bot.core.languages import ENGLISH
from hustings.bot.core.plan import BRIEF_TASKS, Step, StepKind, Task
from hustings.bot.core.refusals import Refusal
from hustings.bot.core.seats import Role, SeatKind
from hustings.bot.core.state import Match
from hustings.bot.core.terms import Kind
from hustings.bot.engine import agenda, briefs
from hustings.bot.engine.ports import REASONING_TOKENS, Model, Models, Prompt, Usage

PROVIDER_TOKENS = 500  # that a provider adds to a prompt: roles, and its own words on the schema
OUR_PROMPT_TOKENS = 3500  # the instructions, task and schema of any turn, by the measure of `most_for_call`
_BYTES_A_TOKEN = 2  # at the least, in real prose of any language
_TOKENS_A_BRIEF_CHARACTER = 4  # brevity counts a word as less than its letters


@dataclass(frozen=True, slots=True)
class Amount:
    usd: Decimal = Decimal(0)
    tokens: int = 0  # of the calls whose price is unknown

    def __add__(self, other: "Amount") -> "Amount":
        return Amount(self.usd + other.usd, self.tokens + other.tokens)

    def __sub__(self, other: "Amount") -> "Amount":
        return Amount(self.usd - other.usd, self.tokens - other.tokens)

    def __bool__(self) -> bool:
        return bool(self.usd or self.tokens)

    def beyond(self, other: "Amount") -> "Amount":
        return Amount(max(self.usd - other.usd, Decimal(0)), max(self.tokens - other.tokens, 0))


def amount_of(model: Model, usage: Usage) -> Amount:
    cost = model.cost(usage)
    return Amount(tokens=usage.tokens) if cost is None else Amount(cost)


def most_for_call(model: Model, prompt: Prompt) -> Amount:
    """No tokeniser makes more tokens than a text has bytes."""
    size = _size(prompt.instructions, prompt.message, json.dumps(prompt.schema or ""))
    return _most(model, size, prompt.max_tokens)


def shares_for_turns(models: Models, state: Match, turns: Sequence[tuple[Role, Step]]) -> tuple[list[Amount], Amount]:
    """A call each, or one a reading, if every speech is as long as it may be; and a margin that lifts any one share."""
    if all(state.seats[role].kind is not SeatKind.MODEL for role, _ in turns):
        return [Amount()] * len(turns), Amount()
    terms, shares, margin = state.terms, [], Amount()
    size = OUR_PROMPT_TOKENS + _size(terms.topic, terms.context, *(each.text for each in state.facts))
    size += _size(*(speech.text for speech in state.speeches))
    for role, step in turns:
        shares.append(_most_for_turn(models, state, role, step, size // _BYTES_A_TOKEN))
        margin += (_most_for_turn(models, state, role, step, size) - shares[-1]).beyond(margin)
        size += _speech_size(state, role, step)
    return shares, margin


def _most_for_turn(models: Models, state: Match, role: Role, step: Step, size: int) -> Amount:
    seat = state.seats[role]
    if seat.kind is not SeatKind.MODEL:
        return Amount()
    try:
        model = models.get(seat.identity)
    except Refusal:  # no longer set up, so it won't be called
        return Amount()
    if state.terms.kind is Kind.BRAINSTORM:
        return _most(model, size, agenda.answer_tokens(state, step.task))
    most = _most(model, size, briefs.speech_tokens(seat) if step.kind is StepKind.SPEAK else briefs.JUDGE_TOKENS)
    return sum([most] * (state.terms.readings if step.kind is StepKind.JUDGE else 1), Amount())


def _speech_size(state: Match, role: Role, step: Step) -> int:
    if step.kind is not StepKind.SPEAK or step.task is Task.DELIVER:
        return 0
    if step.task in BRIEF_TASKS:
        return state.terms.brief_length * _TOKENS_A_BRIEF_CHARACTER
    return state.seats[role].max_length * (1 if state.terms.language == ENGLISH else 2)


def _size(*texts: str) -> int:
    return sum(len(text.encode(errors="replace")) for text in texts)


def _most(model: Model, prompt_tokens: int, answer_tokens: int) -> Amount:
    read, written = prompt_tokens + PROVIDER_TOKENS, answer_tokens + REASONING_TOKENS
    either = (Usage(input_tokens=read, output_tokens=written), Usage(cache_write_tokens=read, output_tokens=written))
    return max((amount_of(model, usage) for usage in either), key=lambda amount: amount.usd)
