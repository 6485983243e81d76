"""`hustings agents` and `hustings ask`: local agents, with no match around them."""

import asyncio
import logging
from collections.abc import Coroutine
from contextlib import aclosing
from dataclasses import dataclass
from typing import Any

from hustings.adapters.agents.checkup import check_agents
from hustings.adapters.agents.roster import Roster
from hustings.bot.app.config.settings import Settings
from hustings.bot.app.config.values import items
from hustings.bot.app.event_loop import run_command, until_interrupted
from hustings.bot.app.signals import leave_soon
from hustings.bot.core.input.text import clean, one_line
from hustings.bot.core.refusals import SetupError
from hustings.bot.engine.players.agent_access import PREFIX
from hustings.bot.engine.ports import Agent, AgentFailed, Finish
from hustings.bot.locales import Words
from hustings.bot.prompts import render
from hustings.bot.report.text.tables import columns

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Question:
    agents: str
    text: str
    seconds: float
    raw: bool = False
    require_all: bool = False


def list_agents(settings: Settings, seconds: float) -> bool | None:
    return run_command(_unless_interrupted(_list(Roster(settings.agents), Words(settings.policy.language), seconds)))


def ask(settings: Settings, question: Question) -> bool | None:
    """Whether enough agents answered, or None if it was interrupted."""
    return run_command(_unless_interrupted(_round(Roster(settings.agents), Words(settings.policy.language), question)))


async def _unless_interrupted(work: Coroutine[Any, Any, bool]) -> bool | None:
    task = await until_interrupted(work)
    if task.cancelled():
        leave_soon()
        return None
    return task.result()


async def _list(roster: Roster, words: Words, seconds: float) -> bool:
    if not (healths := await check_agents(roster, seconds)):
        print(words("ask.none"))
        return True
    rows = [[words(f"ask.{heading}") for heading in ("agent", "origin", "chats", "state")]]
    for health in healths:
        state = words("ask.fails", cause=health.fault) if health.fault else words("ask.answers")
        rows.append([health.agent.name, health.origin, ",".join(health.agent.chats) or "-", state])
    print(columns(rows, texts=range(len(rows[0]))), flush=True)
    return True


async def _round(roster: Roster, words: Words, question: Question) -> bool:
    names = [one_line(name).casefold().removeprefix(PREFIX) for name in items(question.agents)]
    if not names or not question.text.strip():
        raise SetupError(words("ask.usage"))
    found = await roster.found()
    if unknown := [name for name in names if name not in found]:
        choices = words("ask.choices", names=", ".join(found)) if found else words("ask.none")
        complaint = words.sentences(words("ask.unknown", names=", ".join(unknown)), choices)
        if question.require_all or unknown == names:
            raise SetupError(complaint)
        log.error("%s", complaint)
    earlier: list[tuple[str, str]] = []
    for name in (name for name in names if name in found):
        verbatim = question.raw and not earlier
        prompt = question.text if verbatim else render("ask", text=question.text, earlier=earlier, raw=question.raw)
        page = _Page("\n" * bool(earlier) + f"## {name}\n\n" if len(names) > 1 else "")
        try:
            await _hear(roster, found[name], prompt, page, words, question)
            earlier.append((name, page.text))
        except AgentFailed as failure:
            log.error("%s", words("ask.failed", name=name, cause=failure))
            if question.require_all:
                return False
    return bool(earlier)


class _Page:
    """Prints an answer as it comes, with no control characters, and no heading unless there is something under it."""

    def __init__(self, heading: str) -> None:
        self.text = self._spaces = ""
        self._heading = heading

    def add(self, piece: str) -> None:
        piece = self._spaces + clean(f"|{piece}|")[1:-1]  # the bars keep the spaces at its ends
        piece = piece if self.text else piece.lstrip()
        shown = piece.rstrip()
        self._spaces = piece[len(shown) :]
        if shown:
            print(shown if self.text else self._heading + shown, end="", flush=True)
            self.text += shown

    def end(self) -> None:
        if self.text:
            print(flush=True)


async def _hear(roster: Roster, agent: Agent, prompt: str, page: _Page, words: Words, question: Question) -> None:
    log.info("%s", words("ask.asking", name=agent.name))
    try:
        async with aclosing(roster.converse(agent)) as conversation, asyncio.timeout(question.seconds):
            await conversation.start()
            finish = await conversation.prompt(prompt, page.add)
            if not page.text and finish is not Finish.REFUSED:
                finish = await conversation.prompt(prompt if question.raw else render("answer_now"), page.add)
    except TimeoutError:
        raise AgentFailed(words("ask.late", seconds=f"{question.seconds:g}")) from None
    finally:
        page.end()
    if finish is Finish.REFUSED or not page.text:
        raise AgentFailed(words("ask.refused" if finish is Finish.REFUSED else "ask.empty"))
    if finish is Finish.CUT_OFF:
        log.warning("%s", words("ask.cut_off", name=agent.name))
