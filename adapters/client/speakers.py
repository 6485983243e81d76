"""A model or an agent as the speaker, held to the server's clock and to our own budget."""

from dataclasses import replace

from hustings.adapters.client.cues import Cue
from hustings.adapters.client.player import NoSpeech
from hustings.adapters.client.purse import Purse
from hustings.adapters.client.racing import first_of
from hustings.bot.core.state import Match
from hustings.bot.core.text import mark_unfinished, one_line
from hustings.bot.engine.asking import MARGIN_SECONDS
from hustings.bot.engine.caller import Caller, NoAnswer
from hustings.bot.engine.drafts import without_reasoning
from hustings.bot.engine.kept_answers import Answer
from hustings.bot.engine.ports import AgentFailed, Clock, Finish, Model, Prompt, ProviderError
from hustings.bot.engine.speaker import write_speech
from hustings.bot.locales import Words


async def speak_by_model(model: Model, purse: Purse, clock: Clock, words: Words, cue: Cue) -> str:
    await model.check_language(cue.state.terms.language)
    caller = _CallerAway(cue, model, purse, clock)
    try:
        if not cue.poll.is_brainstorm:
            return await write_speech(caller)
        prompt = cue.prompt()
        answer = await caller.ask(replace(prompt, transcript=prompt.transcript[:1]) if model.small else prompt)
        if answer.finish is Finish.REFUSED:
            raise NoAnswer(refused=True)
    except NoAnswer as nothing:
        raise NoSpeech(words("play.declined" if nothing.refused else "play.unusable")) from None
    except (ProviderError, AgentFailed) as error:
        raise NoSpeech(one_line(str(error))) from None
    return mark_unfinished(answer.text) if answer.finish is Finish.CUT_OFF else answer.text


class _CallerAway(Caller):
    """For a match that has no log or ledger here."""

    def __init__(self, cue: Cue, model: Model, purse: Purse, clock: Clock) -> None:
        super().__init__(cue.turn, model, clock)
        self._cue = cue
        self._purse = purse

    @property
    def state(self) -> Match:
        return self._cue.state

    @property
    def seconds_left(self) -> float:
        return self._cue.deadline - self._clock.now()

    async def call(self, prompt: Prompt, following: str | None) -> Answer:
        """As time runs out, what has been written so far beats a miss."""
        chunks = [following or ""]

        async def stream() -> Finish:
            async with self.model.slot():
                with self._purse.paying(self.model, prompt) as usage:
                    return await self.model.stream(prompt, usage, chunks.append)

        async def last_moment() -> Finish:
            least = self._cue.seat.min_length
            while (spare := self.seconds_left - MARGIN_SECONDS) > 0 or len(without_reasoning("".join(chunks))) < least:
                await self._clock.sleep(max(spare, 0.25))
            return Finish.CUT_OFF

        finish = await first_of(stream(), last_moment())
        return Answer(without_reasoning("".join(chunks)), finish)
