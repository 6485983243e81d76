"""Keeps each answer that was paid for until its turn is over. A turn that a restart begins again is given them back."""

import hashlib
import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass

from hustings.bot.core.refusals import Refusal
from hustings.bot.core.state import Turn
from hustings.bot.engine.live import LiveMatch
from hustings.bot.engine.outages import despite_outage
from hustings.bot.engine.ports import Clock, Finish, Prompt
from hustings.storage.answers import Answers
from hustings.storage.tables import AnswerRow, CallRow


@dataclass(frozen=True, slots=True)
class Answer:
    text: str
    finish: Finish


class KeptAnswers:
    def __init__(self, turn: Turn, rows: list[AnswerRow]) -> None:
        self._turn = turn
        self._by_prompt = {row.prompt: row.answer for row in rows}

    def recall(self, prompt: Prompt) -> Answer | None:
        """Once only, since a turn that asks the same again wants another answer."""
        if not self._by_prompt or (kept := self._by_prompt.pop(_digest(prompt), None)) is None:
            return None
        text, finish = json.loads(kept)
        return Answer(text, Finish(finish))

    def row(self, call: CallRow, prompt: Prompt, answer: Answer) -> AnswerRow:
        written = json.dumps([answer.text, answer.finish])  # in ASCII, since a database refuses some characters
        return AnswerRow(
            match_id=call.match_id, call_id=call.id, turn=self._turn.id, prompt=_digest(prompt), answer=written
        )


@asynccontextmanager
async def keeping_answers(answers: Answers, clock: Clock, live: LiveMatch, turn: Turn) -> AsyncIterator[KeptAnswers]:
    rows = await despite_outage(clock, lambda: answers.of_turn(live.id, turn.id))
    try:
        yield KeptAnswers(turn, rows)
    finally:
        if not live.state.open_turn(turn.id):
            with suppress(Refusal):  # they go once the match has ended
                await answers.drop(live.id, turn.id, of_ended_matches=live.state.ended)


def _digest(prompt: Prompt) -> str:
    return hashlib.sha256(json.dumps([prompt.instructions, prompt.message]).encode()).hexdigest()
