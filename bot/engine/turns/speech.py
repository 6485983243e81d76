"""Gets a speech of a lawful length out of a model."""

from dataclasses import replace

from hustings.bot.core.input.text import cut_at_sentence, mark_unfinished
from hustings.bot.core.seats import Seat
from hustings.bot.core.state import Match, Turn
from hustings.bot.engine.calls.caller import Caller
from hustings.bot.engine.calls.strategies import ask_if_time_allows
from hustings.bot.engine.ports import Answer, Finish, Prompt
from hustings.bot.engine.turns import debate_prompts, small_model_prompts
from hustings.bot.prompts import render


def debater_prompt(state: Match, turn: Turn) -> Prompt:
    prompt = debate_prompts.speech(state, turn)
    rules = render("format", rules=state.format.prompt, votes=state.terms.vote_seconds > 0)
    return replace(prompt, instructions=f"{prompt.instructions}\n\n{rules}".rstrip())


async def write_speech(caller: Caller) -> str:
    state, turn = caller.state, caller.turn
    seat = turn.step.limited(state.seats[turn.role])
    *leading, prompt = small_model_prompts.speech(state, turn) if caller.model.small else [debater_prompt(state, turn)]
    so_far = ""
    for part in leading:
        answer = await caller.ask(part, following=so_far)
        text = mark_unfinished(answer.text) if answer.finish is Finish.CUT_OFF else answer.text
        so_far = f"{text}\n\n".lstrip()
    answer = await caller.ask(prompt, following=so_far)
    if answer.finish is not Finish.REFUSED and not answer.crowded_out and len(answer.text) < seat.min_length:
        answer = await caller.ask(debate_prompts.longer(prompt, seat), following=so_far)
    if not _usable(answer, seat):
        raise caller.no_answer(answer)
    if len(answer.text) > seat.max_length:
        shorter = await ask_if_time_allows(caller, debate_prompts.shorter(prompt, caller.state, seat, answer.text))
        answer = shorter if shorter and _usable(shorter, seat) else answer
    if len(answer.text) > seat.max_length or answer.finish is Finish.CUT_OFF:
        return cut_at_sentence(answer.text, seat.min_length, seat.max_length)
    return answer.text


def _usable(answer: Answer, seat: Seat) -> bool:
    return answer.finish is not Finish.REFUSED and not answer.crowded_out and len(answer.text) >= seat.min_length
