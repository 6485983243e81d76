"""Gets ballots and a summary out of the judge. An unreadable answer is asked for once more, never made up."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from hustings.bot.core.outcomes import Ballot, Marks, Summary
from hustings.bot.core.seats import SIDES, Role
from hustings.bot.engine import briefs, small_briefs
from hustings.bot.engine.asking import ask_and_read
from hustings.bot.engine.ballots import read_marks, read_summary
from hustings.bot.engine.calls import Caller


async def judge_round(caller: Caller) -> Ballot:
    sides = [speech.role for speech in caller.state.speeches_in(caller.turn.step.round)]
    # Shown two speeches at once, a small model mixes up who said what.
    readings = [[side] for side in sides] if caller.model.small else [sides]
    marks = [marks for reading in readings for marks in await _mark(caller, reading)]
    return Ballot(caller.model.name, tuple(marks))


async def sum_up(caller: Caller) -> Summary:
    if not caller.model.small:
        return await ask_and_read(caller, briefs.summary(caller.state), read_summary)
    summary = await ask_and_read(caller, small_briefs.summary(caller.state), read_summary)
    pro, con = [await _strengths(caller, side) for side in SIDES]
    return replace(summary, pro_strengths=pro, con_strengths=con)


async def _strengths(caller: Caller, side: Role) -> tuple[str, ...]:
    if caller.state.last_speech(side) is None:
        return ()
    return ((await ask_and_read(caller, small_briefs.strength(caller.state, side), read_summary)).text,)


async def _mark(caller: Caller, sides: Sequence[Role]) -> tuple[Marks, ...]:
    prompt = (small_briefs if caller.model.small else briefs).ballot(caller.state, caller.turn.step.round, sides)
    return await ask_and_read(caller, prompt, partial(read_marks, sides=sides))
