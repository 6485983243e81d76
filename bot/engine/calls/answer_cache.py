"""Keeps each answer that was paid for until its turn is over. A turn that a restart begins again is given them back."""

import hashlib
import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import asdict, fields

from pydantic import TypeAdapter

from hustings.bot.core.refusals import Refusal
from hustings.bot.core.state import Turn
from hustings.bot.engine.ports import Answer, Clock, Prompt
from hustings.bot.engine.runtime.live_match import LiveMatch
from hustings.bot.engine.runtime.outages import despite_outage
from hustings.storage.records.answers import Answers
from hustings.storage.tables import AnswerRow, CallRow

_STORED = TypeAdapter(Answer)  # as a list of its fields, so one is only ever added, at the end


class AnswerCache:
    def __init__(self, turn: Turn, rows: list[AnswerRow]) -> None:
        self._turn = turn
        self._by_prompt = {row.prompt: row.answer for row in rows}

    def recall(self, prompt: Prompt) -> Answer | None:
        """Once only, since a turn that asks the same again wants another answer."""
        if not self._by_prompt or (kept := self._by_prompt.pop(_digest(prompt), None)) is None:
            return None
        return _STORED.validate_python(
            dict(zip((each.name for each in fields(Answer)), json.loads(kept), strict=False))
        )

    def row(self, call: CallRow, prompt: Prompt, answer: Answer) -> AnswerRow:
        written = json.dumps([*asdict(answer).values()])  # in ASCII, since a database refuses some characters
        return AnswerRow(
            match_id=call.match_id, call_id=call.id, turn=self._turn.id, prompt=_digest(prompt), answer=written
        )


@asynccontextmanager
async def keeping_answers(answers: Answers, clock: Clock, live: LiveMatch, turn: Turn) -> AsyncIterator[AnswerCache]:
    rows = await despite_outage(clock, lambda: answers.of_turn(live.id, turn.id))
    try:
        yield AnswerCache(turn, rows)
    finally:
        if not live.state.open_turn(turn.id):
            with suppress(Refusal):  # they go once the match has ended
                await answers.drop(live.id, turn.id, of_ended_matches=live.state.ended)


def _digest(prompt: Prompt) -> str:
    return hashlib.sha256(json.dumps([prompt.instructions, prompt.message]).encode()).hexdigest()
