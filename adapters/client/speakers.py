"""A model or an agent as the speaker, held to the server's clock and to our own budget."""

from dataclasses import replace

from hustings.adapters.client.budget import SeatBudget
from hustings.adapters.client.player import NoSpeech
from hustings.adapters.client.racing import first_of
from hustings.adapters.client.turns import RemoteTurn
from hustings.bot.core.input.text import mark_unfinished, one_line
from hustings.bot.core.outcomes import Cause
from hustings.bot.core.state import Match
from hustings.bot.engine.calls.caller import Caller, NoAnswer
from hustings.bot.engine.calls.known_models import KnownModel
from hustings.bot.engine.calls.strategies import MARGIN_SECONDS
from hustings.bot.engine.players.agent_seats import SeatedAgent
from hustings.bot.engine.ports import AgentFailed, Answer, Clock, Finish, Model, Prompt, ProviderError
from hustings.bot.engine.turns.drafts import Draft
from hustings.bot.engine.turns.speech import write_speech
from hustings.bot.locales import Words


async def speak_by_model(
    model: Model, known: KnownModel, budget: SeatBudget, clock: Clock, words: Words, remote_turn: RemoteTurn
) -> str:
    await model.check_language(remote_turn.state.terms.language)
    caller = _CallerAway(remote_turn, model, known, budget, clock)
    try:
        if not remote_turn.poll.is_brainstorm:
            return await write_speech(caller)
        prompt = remote_turn.prompt()
        answer = await caller.ask(replace(prompt, transcript=prompt.transcript[:1]) if model.small else prompt)
        if answer.finish is Finish.REFUSED or answer.crowded_out:
            raise caller.no_answer(answer)
    except NoAnswer as nothing:
        raise NoSpeech(words("play.declined" if nothing.cause is Cause.REFUSED else "play.unusable")) from None
    except (ProviderError, AgentFailed) as error:
        raise NoSpeech(one_line(str(error))) from None
    return mark_unfinished(answer.text) if answer.finish is Finish.CUT_OFF else answer.text


class _CallerAway(Caller):
    """For a match that has no log or ledger here."""

    def __init__(
        self, remote_turn: RemoteTurn, model: Model, known: KnownModel, budget: SeatBudget, clock: Clock
    ) -> None:
        super().__init__(remote_turn.turn, model, known, clock)
        self.has_token_limit = not isinstance(model, SeatedAgent)
        self._remote_turn = remote_turn
        self._budget = budget

    @property
    def state(self) -> Match:
        return self._remote_turn.state

    @property
    def seconds_left(self) -> float:
        return self._remote_turn.deadline - self._clock.now()

    async def wait_out(self, error: ProviderError, seconds: float) -> None:
        """Another server's clock can't be held."""
        if max(seconds, self._known.backoff.seconds_to_wait) >= self.seconds_left:
            raise error
        await self._clock.sleep(seconds)

    async def call(self, prompt: Prompt, following: str | None) -> Answer:
        """As time runs out, what has been written so far beats a miss."""
        if wait := self._known.backoff.seconds_to_wait:
            await self._clock.sleep(wait)
        draft, began = Draft(), self._clock.now()
        draft.begin(following or "", may_be_reasoning=self._known.may_begin_with_reasoning(self.model, prompt))

        async def stream() -> Answer:
            async with self.model.slot():
                with self._budget.paying(self.model, prompt) as usage:
                    finish = await self.model.stream(prompt, usage, draft.chunks.append)
            return self._answer(prompt, following, "".join(draft.chunks), finish, usage)

        async def last_moment() -> Answer:
            while (spare := self.seconds_left - MARGIN_SECONDS) > 0 or len(
                draft.text
            ) < self._remote_turn.seat.min_length:
                await self._clock.sleep(max(spare, 0.25))
            return Answer(draft.text, Finish.CUT_OFF)

        try:
            return await first_of(stream(), last_moment())
        except ProviderError as error:
            self._note_fault(error, began)
            raise
