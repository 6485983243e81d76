"""Gets ballots and a summary out of the judge. An unreadable answer is asked for once more, never made up."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from hustings.bot.core.outcomes import Ballot, Marks, Speech, Summary
from hustings.bot.core.seats import SIDES, Role
from hustings.bot.engine.calls.caller import Caller
from hustings.bot.engine.calls.strategies import ask_and_read, ask_until_read, side_by_side
from hustings.bot.engine.judging.ballots import read_marks, read_summary
from hustings.bot.engine.judging.quotes import find_quote
from hustings.bot.engine.judging.readings import Reading, readings_of
from hustings.bot.engine.turns import debate_prompts, small_model_prompts
from hustings.bot.locales import Words


async def judge_round(caller: Caller) -> tuple[Ballot, ...]:
    """A ballot for each reading that succeeds. They are asked for at once, so two take as long as one."""
    state, number = caller.state, caller.turn.step.round
    if caller.model.small:
        return (await _read_each_alone(caller, state.speeches_in(number)),)
    readings = readings_of(state, number, caller.readings)
    return tuple(await side_by_side(caller, [partial(_read, reading=each) for each in readings]))


async def _read(caller: Caller, reading: Reading) -> Ballot:
    state = caller.state
    read = partial(read_marks, labels=reading.judged)
    given, answer = await ask_until_read(caller, debate_prompts.ballot(state, reading), read)
    by_side, words = {marks.role: marks for marks in given}, Words(state.terms.language)
    marks = (
        _checked(replace(by_side[each.role], reason=reading.unlabelled(by_side[each.role].reason, words)), each)
        for each in state.speeches_in(reading.round)
    )
    return Ballot(caller.model.name, tuple(marks), debate_prompts.BALLOT_VERSION, reading.first, answer.omission)


async def _read_each_alone(caller: Caller, speeches: Sequence[Speech]) -> Ballot:
    """Shown two speeches, a small model mixes up who said what. With no labels to exchange, one reading is all."""
    marks = []
    for speech in speeches:
        read = partial(read_marks, labels={speech.role: small_model_prompts.BALLOT_KEY})
        (given,) = await ask_and_read(caller, small_model_prompts.ballot(caller.state, speech), read)
        marks.append(_checked(given, speech))
    return Ballot(caller.model.name, tuple(marks), small_model_prompts.BALLOT_VERSION)


def _checked(marks: Marks, speech: Speech) -> Marks:
    return replace(marks, quote=find_quote(marks.quote, speech.text))


async def sum_up(caller: Caller) -> Summary:
    if not caller.model.small:
        return await ask_and_read(caller, debate_prompts.summary(caller.state), read_summary)
    summary = await ask_and_read(caller, small_model_prompts.summary(caller.state), read_summary)
    pro, con = [await _strengths(caller, side) for side in SIDES]
    return replace(summary, pro_strengths=pro, con_strengths=con)


async def _strengths(caller: Caller, side: Role) -> tuple[str, ...]:
    if caller.state.last_speech(side) is None:
        return ()
    return ((await ask_and_read(caller, small_model_prompts.strength(caller.state, side), read_summary)).text,)
