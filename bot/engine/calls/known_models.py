"""What its calls have shown about each model, for all the matches that use it."""

from hustings.bot.engine.calls.backoff import Backoff
from hustings.bot.engine.calls.reasoning import is_json, separate
from hustings.bot.engine.ports import Answer, Clock, Effort, Finish, Model, Prompt


class KnownModel:
    def __init__(self, clock: Clock) -> None:
        self.backoff = Backoff(clock)
        self._reasons_unannounced = False
        self._answers_at_once: set[Effort] = set()  # a template may open its tag at one effort and not at another

    def may_begin_with_reasoning(self, model: Model, prompt: Prompt) -> bool:
        """Some servers' templates open the tag themselves, and nothing shows that until the model closes it."""
        return self._reasons_unannounced or not (model.reasoning_apart or prompt.effort in self._answers_at_once)

    def read(self, model: Model, prompt: Prompt, following: str, written: str, finish: Finish) -> Answer:
        finished = finish is Finish.DONE
        separated = separate(written, finished=finished)
        text = separated.answer
        if separated.unannounced:
            self._reasons_unannounced = True
        elif finished and text and not prompt.schema:  # a schema's grammar leaves a model no way to reason
            self._answers_at_once.add(prompt.effort)
        elif not (finished or separated.reasoning_ended or is_json(text)):
            text = "" if self.may_begin_with_reasoning(model, prompt) else text
        return Answer((following + text).strip(), finish, prompt.omission)


class KnownModels:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._by_name: dict[str, KnownModel] = {}

    def of(self, model: Model) -> KnownModel:
        if model.name not in self._by_name:
            self._by_name[model.name] = KnownModel(self._clock)
        return self._by_name[model.name]
