"""Gets a brainstorm speech out of a model, in whichever seat."""

import re
from collections.abc import Callable
from difflib import SequenceMatcher
from functools import partial

from hustings.bot.core.format import BRIEF_TASKS
from hustings.bot.core.input.text import CUT_MARK, cut_at_sentence, first_sentence, mark_unfinished, one_line
from hustings.bot.core.meeting import brevity
from hustings.bot.engine.calls.caller import Caller, NoAnswer
from hustings.bot.engine.calls.json_recovery import object_with, string_by_pattern
from hustings.bot.engine.calls.strategies import ask_and_read, ask_if_time_allows
from hustings.bot.engine.judging.ballots import object_schema
from hustings.bot.engine.ports import Finish, Prompt
from hustings.bot.engine.turns import meeting_prompts
from hustings.bot.report.narration.forms import CHAIR_FORMS, SMALL_FORMS, filled_in

REPEAT_RATIO = 0.8
SHORTEST_SENTENCE = 25
_DECORATION = re.compile(r'["“”]|\A(?:[-*]|\d{1,2}[.)])\s+')  # which a small model puts around a whole sentence


async def contribute(caller: Caller) -> str:
    state, turn, small = caller.state, caller.turn, caller.model.small
    task = turn.step.task
    read: Callable[[str], str | None] = partial(brevity.without_marks, form=state.format)
    if small and task in SMALL_FORMS:
        prompt, text = meeting_prompts.prompt(state, turn, small=True), await _sentence_by_sentence(caller, task)
    elif task in CHAIR_FORMS:
        read = partial(_read_form, caller, task)
        schema = object_schema({field: {"type": "string"} for field in CHAIR_FORMS[task]})
        prompt = meeting_prompts.prompt(state, turn, schema)
        text = await ask_and_read(caller, prompt, read)
    else:
        prompt = meeting_prompts.prompt(state, turn, small=small)
        text = await _freely(caller, prompt)
    limit = state.terms.brief_length
    if task in BRIEF_TASKS and not brevity.is_brief(text, limit):
        answer = await ask_if_time_allows(caller, meeting_prompts.amended(prompt, "briefer", state, turn, text))
        shorter = read(answer.text) if answer else None
        text = brevity.cut_to_brief(shorter if shorter and not brevity.is_acknowledgement(shorter) else text, limit)
    longest = state.seats[turn.role].max_length
    return text if len(text) <= longest else cut_at_sentence(text, 1, longest)


async def _freely(caller: Caller, prompt: Prompt) -> str:
    text = await _spoken(caller, prompt)
    if brevity.is_acknowledgement(text):
        text = await _spoken(caller, meeting_prompts.amended(prompt, "answer_now", caller.state, caller.turn, text))
    elif _repeats(caller, text):
        text = await _spoken(caller, meeting_prompts.amended(prompt, "repeated", caller.state, caller.turn, text))
    if brevity.is_acknowledgement(text):
        raise NoAnswer
    return text


async def _spoken(caller: Caller, prompt: Prompt) -> str:
    answer = await caller.ask(prompt, following="")
    if answer.finish is Finish.REFUSED or answer.crowded_out:
        raise caller.no_answer(answer)
    text = brevity.without_marks(answer.text, caller.state.format)
    return mark_unfinished(text) if answer.finish is Finish.CUT_OFF else text


def _repeats(caller: Caller, text: str) -> bool:
    if caller.turn.step.task not in BRIEF_TASKS or not caller.state.speeches:
        return False
    previous = caller.state.speeches[-1].text
    return SequenceMatcher(None, previous[:1000], text[:1000], autojunk=False).ratio() > REPEAT_RATIO


def _read_form(caller: Caller, task: str | None, text: str) -> str | None:
    fields = CHAIR_FORMS[task]
    found = object_with(text, fields[0]) or {field: string_by_pattern(text, field) for field in fields}
    values = {field: _as_line(found.get(field)) for field in fields}
    return filled_in(caller.state, task, values) if all(values.values()) else None


def _as_line(value: object) -> str:
    return one_line(" ".join(map(str, value)) if isinstance(value, list) else str(value or ""))


async def _sentence_by_sentence(caller: Caller, task: str | None) -> str:
    answers: dict[str, str] = {}
    for field in SMALL_FORMS[task]:
        answer = await caller.ask(meeting_prompts.question(caller.state, caller.turn, field, answers))
        line = one_line(_DECORATION.sub("", answer.text))
        line = line[:1].upper() + line[1:]
        sentence = first_sentence(f"{line} ", SHORTEST_SENTENCE).strip()
        if sentence:
            answers[field] = sentence + CUT_MARK * (answer.finish is Finish.CUT_OFF and sentence == line)
            caller.show(filled_in(caller.state, task, answers))
    if not answers:
        raise NoAnswer
    return filled_in(caller.state, task, answers)
