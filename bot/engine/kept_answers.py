"""Keeps each answer that was paid for until its turn is over. A turn that a restart begins again is given them back."""

import hashlib
import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass

from hustings.bot.core.refusals import Refusal
from hustings.bot.core.state import Turn
from hustings.bot.engine.live import STORAGE_RETRY_SECONDS, LiveMatch
from hustings.bot.engine.ports import Clock, Finish, Prompt
from hustings.storage.ledger import Ledger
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
async def keeping_answers(ledger: Ledger, clock: Clock, live: LiveMatch, turn: Turn) -> AsyncIterator[KeptAnswers]:
    while True:
        try:
            rows = await ledger.answers(live.id, turn.id)
            break
        except Refusal:
            await clock.sleep(STORAGE_RETRY_SECONDS)
    try:
        yield KeptAnswers(turn, rows)
    finally:
        if not live.state.open_turn(turn.id):
            with suppress(Refusal):  # they go once the match has ended
                await ledger.drop_answers(live.id, turn.id, of_ended_matches=live.state.ended)


def _digest(prompt: Prompt) -> str:
    return hashlib.sha256(json.dumps([prompt.instructions, prompt.message]).encode()).hexdigest()
