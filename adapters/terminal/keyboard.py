"""Lets the person at the terminal take their turns."""

import asyncio
import os
import sys
import threading
from contextlib import suppress

from hustings.bot.core.commands import Command, Decide, StartClock, Stop
from hustings.bot.core.outcomes import Choice
from hustings.bot.core.plan import CHOICES, StepKind, Task
from hustings.bot.core.refusals import Refusal
from hustings.bot.core.seats import Role
from hustings.bot.core.state import Turn
from hustings.bot.engine.live import LiveMatch
from hustings.bot.engine.ports import Clock
from hustings.bot.engine.typed import command_for
from hustings.bot.locales import Words
from hustings.bot.report.narrators import narrator_for


class Keyboard:
    def __init__(self, clock: Clock, *, approve_all: bool) -> None:
        self._clock = clock
        self._approve_all = approve_all
        self._lines: asyncio.Queue[str | None] | None = None

    async def take_turn(self, live: LiveMatch, turn: Turn) -> None:
        """Returns once the turn is over, whether by an answer or by its clock."""
        answering = asyncio.create_task(self._answer(live, turn))
        try:
            while live.state.open_turn(turn.id):
                await live.committed.next().wait()
        finally:
            answering.cancel()

    async def _answer(self, live: LiveMatch, turn: Turn) -> None:
        words = Words(live.state.terms.language)
        if self._approve_all and turn.role is Role.SPONSOR:
            await live.submit(Decide(self._clock.now(), turn.id, turn.role, Choice.YES))
            return
        labels = {words(f"choice.{turn.step.task}_{each}"): each for each in CHOICES.get(turn.step.task, ())}
        how = words("terminal.type_choice", choices=" / ".join(labels)) if labels else words("terminal.type_speech")
        print(narrator_for(live.state).briefing(turn), how, sep="\n", file=sys.stderr)
        await live.submit(StartClock(self._clock.now(), turn.id))
        while live.state.open_turn(turn.id):
            try:
                text = await self._read(one_line=turn.step.kind is StepKind.DECIDE)
                await live.submit(self._command(live, turn, text, labels))
            except Refusal as refusal:
                print(words.problem(refusal.problem), file=sys.stderr)

    def _command(self, live: LiveMatch, turn: Turn, text: str | None, labels: dict[str, str]) -> Command:
        now = self._clock.now()
        if text is None:  # the input has ended, so nobody is there to agree
            ending = {Task.APPROVE: Choice.CANCEL, Task.REVIEW: Choice.YES}.get(turn.step.task or Task.OPEN)
            return Decide(now, turn.id, turn.role, ending) if ending else Stop(now)
        choices = {label.casefold(): Choice(choice) for label, choice in labels.items()}
        for choice_typed, words in zip(labels.values(), (("y", "yes"), ("n", "no")), strict=False):
            choices |= dict.fromkeys(words, Choice(choice_typed))
        if choice := choices.get(text.casefold()):
            return Decide(now, turn.id, turn.role, choice)
        return command_for(live.state, turn.id, text, now)

    async def _read(self, *, one_line: bool) -> str | None:
        if self._lines is None:
            self._lines = asyncio.Queue(1)
            threading.Thread(target=_read_lines, args=(self._lines, asyncio.get_running_loop()), daemon=True).start()
        typed: list[str] = []
        while (line := await self._lines.get()) is not None:
            typed += filter(None, [line.strip()])
            if typed and (one_line or not line.strip()):
                break
        return "\n".join(typed) or None


def _read_lines(lines: asyncio.Queue[str | None], loop: asyncio.AbstractEventLoop) -> None:
    """Through a file of its own, because a thread that holds the lock of `sys.stdin` would spoil the exit."""
    with suppress(RuntimeError, asyncio.CancelledError, OSError), os.fdopen(os.dup(0), errors="replace") as source:
        while True:
            asyncio.run_coroutine_threadsafe(lines.put(source.readline() or None), loop).result()
