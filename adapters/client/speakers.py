"""A model or an agent as the speaker, held to the server's clock and to our own budget."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from decimal import Decimal

from hustings.adapters.client.cues import Cue
from hustings.adapters.client.locker import Locker
from hustings.adapters.client.player import NoSpeech
from hustings.adapters.client.racing import first_of
from hustings.bot.core.refusals import Code, Refusal, SetupError
from hustings.bot.core.state import Match
from hustings.bot.core.text import mark_unfinished, one_line
from hustings.bot.engine.agent_seats import SeatedAgent
from hustings.bot.engine.asking import MARGIN_SECONDS
from hustings.bot.engine.budget import Unfunded
from hustings.bot.engine.calls import Answer, Caller, NoAnswer
from hustings.bot.engine.caps import Payer, caps_for
from hustings.bot.engine.communities import Preferences
from hustings.bot.engine.drafts import without_reasoning
from hustings.bot.engine.estimates import Amount, amount_of, most_for_call
from hustings.bot.engine.policy import Budgets
from hustings.bot.engine.ports import AgentFailed, Clock, Finish, Model, Prompt, ProviderError, Usage
from hustings.bot.engine.speaker import write_speech
from hustings.bot.locales import Words
from hustings.bot.report.money import bill
from hustings.storage.ledger import Spend

_USUAL_PROMPT = Prompt("", (), " " * 1500, max_tokens=2200)  # of a first speech


class Purse:
    """The server chooses how many turns there are and how long their prompts, so every call is checked first."""

    def __init__(self, budgets: Budgets, locker: Locker, words: Words) -> None:
        self._caps = caps_for(Payer(""), budgets, Preferences())
        self._locker = locker
        self._words = words
        self._calls: list[tuple[int, Decimal | None]] = []  # the tokens and cost of each, in this run

    @property
    def bill(self) -> str:
        if not self._calls:
            return ""
        tokens, costs = zip(*self._calls, strict=True)
        usd = sum(filter(None, costs), Decimal(0))
        return bill(Spend(len(costs), sum(tokens), usd, costs.count(None)), self._words)

    def check_any_call(self, model: Model) -> None:
        if not isinstance(model, SeatedAgent) and (short := self._shortfall(model, _USUAL_PROMPT, Amount())):
            raise SetupError(short)

    @contextmanager
    def paying(self, model: Model, prompt: Prompt) -> Iterator[Usage]:
        locker, usage, before = self._locker, Usage(), self._locker.spent
        if isinstance(model, SeatedAgent):  # it pays with a key of its own
            yield usage
            return
        if short := self._shortfall(model, prompt, before):
            raise Unfunded(short)
        # A call that is cut off, or dies with this process, may be billed for more than we saw. It counts in full.
        locker.spent = before + most_for_call(model, prompt)
        locker.save()
        try:
            yield usage
            locker.spent = before + amount_of(model, usage)
        except (ProviderError, Refusal):
            locker.spent = locker.spent if usage.estimated else before + amount_of(model, usage)
            raise
        finally:
            self._calls.append((usage.tokens, model.cost(usage)))
            locker.save()

    def _shortfall(self, model: Model, prompt: Prompt, spent: Amount) -> str | None:
        for cap in self._caps:
            if problem := cap.shortfall(most_for_call(model, prompt), spent):
                if problem.code is Code.NO_PAID_CALLS:
                    return self._words.problem(problem)
                key = "play.over_tokens" if cap.in_tokens else "play.over_budget"
                return self._words(key, model=model.name, **problem.values)
        return None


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
    """The engine's retries, for a match that has no log or ledger here."""

    def __init__(self, cue: Cue, model: Model, purse: Purse, clock: Clock) -> None:
        self.turn = cue.turn
        self.model = model
        self._cue = cue
        self._purse = purse
        self._clock = clock

    @property
    def state(self) -> Match:
        return self._cue.state

    @property
    def seconds_left(self) -> float:
        return self._cue.deadline - self._clock.now()

    async def _call(self, prompt: Prompt, following: str | None) -> Answer:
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
