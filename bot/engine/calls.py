"""Calls to one model for one turn: queued, held during a pause, and each entered in the ledger."""

import asyncio
import uuid
from contextlib import AsyncExitStack, suppress
from dataclasses import asdict
from functools import partial

from hustings.bot.core.commands import StartClock
from hustings.bot.core.refusals import Code, Refusal
from hustings.bot.core.state import Match, Turn
from hustings.bot.engine.budget import Budget
from hustings.bot.engine.caller import Caller
from hustings.bot.engine.drafts import Draft, reasons_without_opening, without_reasoning
from hustings.bot.engine.estimates import Amount
from hustings.bot.engine.kept_answers import Answer, KeptAnswers
from hustings.bot.engine.live import LiveMatch
from hustings.bot.engine.outages import despite_outage
from hustings.bot.engine.ports import Clock, Model, Prompt, Usage
from hustings.storage.ledger import PICODOLLARS, Ledger
from hustings.storage.tables import FAILED, CallRow


class MatchCaller(Caller):
    """Keeps its place with the model between calls, so that a ticking clock is not spent in a queue."""

    def __init__(
        self, live: LiveMatch, turn: Turn, model: Model, ledger: Ledger, budget: Budget, clock: Clock, kept: KeptAnswers
    ) -> None:
        super().__init__(turn, model, clock)
        self._live = live
        self._ledger = ledger
        self._budget = budget
        self._kept = kept
        self._slot: AsyncExitStack | None = None
        self._draft = live.drafts[turn.id] = Draft(loading=not model.loaded)
        live.changed.fire()

    @property
    def state(self) -> Match:
        return self._live.state

    @property
    def seconds_left(self) -> float:
        return self.state.seconds_left(self.state.open_turn(self.turn.id) or self.turn, self._clock.now())

    async def aclose(self) -> None:
        slot, self._slot = self._slot, None
        if slot:
            await slot.aclose()

    def show(self, text: str) -> None:
        self._draft.chunks = [text]
        self._live.changed.fire()

    async def call(self, prompt: Prompt, following: str | None) -> Answer:
        if recalled := self._kept.recall(prompt):
            return recalled
        await self._wait_for_slot()
        usage = Usage()
        with self._budget.paying(self.state, self.turn, self.model, prompt, usage) as most:
            return await self._stream(await self._begin(most), prompt, usage, following)

    async def _stream(self, call: CallRow, prompt: Prompt, usage: Usage, following: str | None) -> Answer:
        began = self._clock.now()
        chunks = [following or ""]

        def on_text(chunk: str) -> None:
            chunks.append(chunk)
            if following is None or self.turn.step.blind:  # so no reader has a blind draft to keep secret
                return
            # Once the draft holds these chunks the reasoning has ended, so the text isn't searched again.
            shown = self._draft.chunks is chunks
            if shown or not self.model.reasons_unannounced or reasons_without_opening("".join(chunks)):
                self._draft.chunks = chunks
                self._live.changed.fire()

        call.outcome, kept, cancelled = FAILED, None, False
        try:
            finish = await self.model.stream(prompt, usage, on_text)
            answer = Answer(without_reasoning("".join(chunks)), finish)
            call.outcome, kept = finish.value, self._kept.row(call, prompt, answer)
        except asyncio.CancelledError:
            cancelled = True
            if not usage.tokens and (
                call.most_picodollars or call.most_tokens
            ):  # the request has gone, though nothing has come back
                usage.input_tokens, usage.estimated = prompt.likely_tokens, True
            raise
        finally:
            cost = self.model.cost(usage)
            call.sqlmodel_update(asdict(usage))
            call.duration_ms = round((self._clock.now() - began) * 1000)
            call.picodollars = None if cost is None else round(cost * PICODOLLARS)
            finish_row = partial(self._ledger.finish, call, kept)
            with suppress(Refusal):  # nothing that is cancelled may wait, so its row stays unfinished
                await (finish_row() if cancelled else despite_outage(self._clock, finish_row))
        self.model.reasons_unannounced = reasons_without_opening("".join(chunks))
        return answer

    async def _begin(self, most: Amount) -> CallRow:
        async def enter() -> CallRow:
            await self._wait_for_slot()
            await self._live.submit(StartClock(self._clock.now(), self.turn.id))
            await self._ledger.begin(call := self._new_call(most))
            return call

        while True:
            try:
                call = await despite_outage(self._clock, enter)
            except Refusal as refusal:
                if refusal.code is not Code.PAUSED:
                    raise
            else:
                await self._wait_for_slot()  # a pause may have been committed meanwhile
                return call

    async def _wait_for_slot(self) -> None:
        while self.state.paused or self._slot is None:
            if self.state.paused:
                await self.aclose()  # other matches need the model meanwhile
                await self._live.unpaused()
            slot = AsyncExitStack()
            await slot.enter_async_context(self.model.slot())
            self._slot, self._draft.loading = slot, False

    def _new_call(self, most: Amount) -> CallRow:
        origin = self.state.terms.origin
        return CallRow(
            id=uuid.uuid4().hex,
            match_id=self.state.id,
            community=origin.community if origin else None,
            member=origin.starter.id if origin else None,
            role=self.turn.role.value,
            round=self.state.round,
            model=self.model.name,
            started_at=self._clock.now(),
            most_picodollars=None if most.tokens else round(most.usd * PICODOLLARS),
            most_tokens=most.tokens,
        )
