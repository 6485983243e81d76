"""One call as the budget sees it: the prompts that could be sent, widest first, and what the one sent has taken."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from hustings.bot.core.state import Match, Turn
from hustings.bot.engine.money.estimates import Amount, amount_of, answer_tokens, most_for_broken_call, most_for_call
from hustings.bot.engine.money.measurements import Measurements
from hustings.bot.engine.money.widths import FULL, Width, from_width
from hustings.bot.engine.ports import REASONING_TOKENS, Answer, Effort, Model, Prompt, Usage
from hustings.bot.engine.turns import debate_prompts


@dataclass(slots=True)
class Payment:
    model: Model
    prompt: Prompt  # as it is to be sent
    measured: Measurements
    most: Amount = field(default_factory=Amount)
    had_run_out: bool = False  # of room for reasoning, so this is another try
    usage: Usage = field(default_factory=Usage)  # filled in as the call goes
    answer: Answer | None = None

    @property
    def broke_off(self) -> bool:
        return self.usage.estimated and self.answer is None

    @property
    def taken(self) -> Amount:
        if self.broke_off and self.most:
            return most_for_broken_call(self.model, self.prompt, self.usage, self.measured)
        return amount_of(self.model, self.usage)

    def measure(self) -> None:
        if self.usage.input_reported or (self.answer and not self.usage.estimated):
            self.measured.count_input(self.prompt, self.usage)
        if self.answer and not self.answer.crowded_out:
            self.measured.count_reasoning(self.prompt, self.usage, self.answer.text, had_run_out=self.had_run_out)


def payments_for(
    state: Match, turn: Turn, model: Model, prompt: Prompt, measured: Measurements, widest: Width
) -> Iterator[Payment]:
    had_run_out = prompt.reasoning_tokens > REASONING_TOKENS
    # Where all the room that another try asks for can't be had, some of it may do.
    for least_room in [prompt.reasoning_tokens * thirds // 3 for thirds in (3, 2, 1, 0)] if had_run_out else [0]:
        for width in from_width(widest):
            tokens, usual = (answer_tokens(state, turn.role, turn.step, each) for each in (width, FULL))
            narrowed = replace(
                prompt,
                max_tokens=prompt.max_tokens * tokens // usual,
                reasoning_tokens=max(measured.reasoning_tokens(width), least_room),
                effort=Effort.LEAST if width.tight or measured.needed_reasoning else prompt.effort,
            )
            if width.spare_turns is not None:
                narrowed = debate_prompts.without_oldest(narrowed, prompt.spare - width.spare_turns, "budget")
            yield Payment(model, narrowed, measured, most_for_call(model, narrowed, measured), had_run_out)
