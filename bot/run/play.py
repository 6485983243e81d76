"""`hustings play`: a model or an agent in a seat on another server, printed as it goes."""

import asyncio
import sys
from contextlib import aclosing, closing
from dataclasses import dataclass
from functools import partial

from hustings.adapters.agents.process_reaper import CANCEL_SECONDS
from hustings.adapters.agents.roster import Roster
from hustings.adapters.client.address import Target, read_target
from hustings.adapters.client.budget import SeatBudget
from hustings.adapters.client.messages import Poll
from hustings.adapters.client.player import Player
from hustings.adapters.client.printer import Printer
from hustings.adapters.client.racing import first_of
from hustings.adapters.client.remote import Remote
from hustings.adapters.client.saved_seat import SavedSeat, saved_seat_for
from hustings.adapters.client.speakers import speak_by_model
from hustings.adapters.models.catalogue import OPENAI_PREFIX, Catalogue
from hustings.adapters.terminal import looks
from hustings.adapters.terminal.screen import Screen
from hustings.bot.app.config.settings import Settings
from hustings.bot.app.event_loop import on_the_loop, run_command
from hustings.bot.app.logs import configure_logging
from hustings.bot.app.model_flags import with_model_flags
from hustings.bot.app.signals import leave_soon, on_interrupt
from hustings.bot.core.input import limits
from hustings.bot.core.input.languages import AUTO
from hustings.bot.core.input.redaction import redactor
from hustings.bot.core.input.text import shorten
from hustings.bot.core.refusals import Code, Refusal, SetupError
from hustings.bot.core.terms import ARENA
from hustings.bot.engine.calls.known_models import KnownModel
from hustings.bot.engine.money.budget import Unfunded
from hustings.bot.engine.players.agent_access import PREFIX, agent_name, heading_of
from hustings.bot.engine.players.agent_seats import SeatedAgent
from hustings.bot.engine.players.credentials import INVITE_PREFIX
from hustings.bot.engine.ports import AgentFailed, Model
from hustings.bot.engine.runtime.deadlines import SchedulerClock
from hustings.bot.engine.setup.language_variants import language_tag
from hustings.bot.engine.setup.seats.seating import tidy
from hustings.bot.locales import Words
from hustings.bot.report.narration.passages import Passage

LEAVING_SECONDS = 1.7  # enough to end an agent. A thread that is stuck, such as on a name server, is left behind


@dataclass(frozen=True, slots=True)
class Entrant:
    url: str
    invite: str | None
    speaker: str | None
    base_url: str | None
    name: str | None
    language: str | None


def enter(settings: Settings, entrant: Entrant, log_level: int) -> bool | None:
    """Whether this bot spoke and the debate ran to a result, or None if it was interrupted."""
    language = language_tag(entrant.language) if entrant.language else settings.policy.language
    words, written = Words(language), tidy(entrant.speaker)
    target = read_target(entrant.url, entrant.invite, words)
    if agent := agent_name(written):
        if entrant.base_url:
            raise SetupError(words("play.agent_url"))
    elif written and not Catalogue(settings.models).is_model(written):
        raise SetupError(words("play.not_a_speaker", written=shorten(written, limits.NAME_CHARACTERS)))
    else:
        settings = with_model_flags(settings, written, entrant.base_url, [None])
    configure_logging(log_level, timestamps=False, secrets=settings.secrets)  # the URL may have brought a password
    return run_command(_Run(settings, target, language, words).enter(agent, entrant.name))


class _Run:
    def __init__(self, settings: Settings, target: Target, language: str, words: Words) -> None:
        self._settings = settings
        self._target = target
        self._language = language
        self._words = words
        self._redact = redactor(settings.secrets)
        self._screen = Screen(sys.stdout, shared=True) if sys.stdout.isatty() else None

    async def enter(self, agent: str | None, name: str | None) -> bool | None:
        async with aclosing(Catalogue(self._settings.models)) as models:
            # This may import an SDK, so it is done while Ctrl+C has nothing to wait for.
            model: Model = await self._agent(agent) if agent else models.get(models.default_seat())
            usual = shorten(model.name.rpartition("/")[2].removeprefix(OPENAI_PREFIX), limits.NAME_CHARACTERS)
            name = limits.line_of_text(agent or usual if name is None else name, "--name", limits.NAME_CHARACTERS)
            with saved_seat_for(self._target, name, self._words) as saved_seat:
                return await first_of(_interrupted(has_agent=bool(agent)), self._play(model, saved_seat))

    async def _agent(self, name: str) -> SeatedAgent:
        roster = Roster(self._settings.agents)
        if (agent := (await roster.found()).get(name)) is None:
            raise Refusal(Code.UNKNOWN_AGENT, name=name)
        if not ((self._target.wanted or "").startswith(INVITE_PREFIX) or agent.strangers):
            raise SetupError(self._words("play.strangers", heading=heading_of(agent)))
        return SeatedAgent(PREFIX + name, roster)

    async def _play(self, model: Model, saved_seat: SavedSeat) -> bool:
        words, budget = self._words, SeatBudget(self._settings.policy.budgets, saved_seat, self._words)
        try:
            await self._get_ready(model, budget)
            with closing(SchedulerClock()) as clock:
                async with aclosing(Remote(self._target, words)) as remote:
                    speak = partial(speak_by_model, model, KnownModel(clock), budget, clock, words)
                    while True:
                        printer = Printer(self._show, self._say, words, self._language)
                        last = await Player(remote, saved_seat, clock, printer, words, self._language).play(speak)
                        if self._target.wanted != ARENA:
                            return _has_a_result(last)
                        if not last.second_leg_due:
                            budget.check_a_tie(model)
        except BrokenPipeError:
            raise
        except (ConnectionError, Unfunded) as failure:
            self._say(str(failure))
        except AgentFailed as failure:
            self._say(f"{model.name}: {failure}")
        except Refusal as refusal:
            self._say(words.problem(refusal.problem))
        finally:
            if isinstance(model, SeatedAgent):
                await model.aclose()
            if budget.bill:
                self._say(budget.bill)
        return False

    async def _get_ready(self, model: Model, budget: SeatBudget) -> None:
        """Before joining, so that no opponent is left waiting for a speaker that can't speak."""
        budget.check_any_call(model)
        if self._target.wanted == ARENA:
            budget.check_a_tie(model)
        if not model.loaded:
            self._say(self._words("play.loading"))
        if self._language != AUTO:
            await model.check_language(self._language)
        async with model.slot():
            pass

    def _show(self, passage: Passage) -> None:
        if self._screen:
            self._screen.print(looks.of_passage(passage))
        else:
            print(f"## {passage.heading}\n\n{passage.body}\n", flush=True)

    def _say(self, progress: str) -> None:
        """A provider's error may quote a key."""
        print(self._redact(progress), file=sys.stderr, flush=True)


async def _interrupted(*, has_agent: bool) -> None:
    event = asyncio.Event()
    wake = on_the_loop(event.set)

    def leave() -> None:
        leave_soon(LEAVING_SECONDS + CANCEL_SECONDS * has_agent)
        wake()

    on_interrupt(leave)
    await event.wait()


def _has_a_result(poll: Poll) -> bool:
    spoke = any(entry.speaker == poll.your_identifier for entry in poll.debate_log)
    return spoke and (poll.status == "completed" or poll.winner is not None)
