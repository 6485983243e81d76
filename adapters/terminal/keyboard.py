"""Lets the person at the terminal take their turns."""

import asyncio
import os
import sys
import threading
from collections.abc import Iterable
from concurrent.futures import CancelledError
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from rich.console import Group

from hustings.adapters.terminal.ballot import next_question
from hustings.adapters.terminal.looks import Heading, colour
from hustings.adapters.terminal.screen import Screen
from hustings.adapters.terminal.typeset import Prose
from hustings.bot.core.commands import AnswerPermission, Command, Decide, GiveUpTurn, StartClock, Stop
from hustings.bot.core.format import CHOICES, StepKind, Task
from hustings.bot.core.input.limits import RAW_CHARACTERS
from hustings.bot.core.input.text import clean
from hustings.bot.core.outcomes import Cause, Choice, Permission
from hustings.bot.core.refusals import Refusal
from hustings.bot.core.seats import Member
from hustings.bot.core.state import Turn
from hustings.bot.engine.players.human_input import choices_with_a_reason, command_for
from hustings.bot.engine.ports import Clock
from hustings.bot.engine.runtime.live_match import LiveMatch
from hustings.bot.engine.setup.seats.seating import NO, YES, keyword
from hustings.bot.formats.public_names import Role, role_of
from hustings.bot.locales import Words
from hustings.bot.report.narration.ballot import criteria
from hustings.bot.report.narration.narrators import narrator_for
from hustings.bot.report.narration.passages import Passage, paragraphs
from hustings.bot.report.text.markdown import code_block, literal

if TYPE_CHECKING:
    from hustings.adapters.terminal.editor import Editor

READING_SECONDS = 0.5  # a quicker answer was typed before its question was there


def _labels(words: Words, turn: Turn, choices: Iterable[str]) -> dict[str, Choice]:
    return {words(f"choice.{turn.step.task}_{each}"): Choice(each) for each in choices}


class Keyboard:
    def __init__(self, clock: Clock, screen: Screen | None, *, approve_all: bool) -> None:
        self._clock = clock
        self._screen = screen
        self._approve_all = approve_all
        self._lines: asyncio.Queue[str | None] | None = None
        self._overflowing = False

    async def take_turn(self, live: LiveMatch, turn: Turn) -> None:
        """Returns once the turn is over, whether by an answer or by its clock."""
        if self._approve_all and turn.role == Role.SPONSOR:
            with suppress(Refusal):  # it may just have been stopped
                await live.insist(lambda now: Decide(now, turn.id, turn.role, Choice.YES))
            return
        editor = self._editor(live, turn)
        async with asyncio.TaskGroup() as tasks:
            answer = self._judge if turn.step.kind is StepKind.BALLOT else self._answer
            answering = tasks.create_task(answer(live, turn, editor))
            while live.inside_view.open_turn(turn.id):
                await live.committed.next().wait()
            answering.cancel()
        if editor and editor.unsent:
            self._say(Words(live.inside_view.terms.language)("terminal.unsent", text=literal(clean(editor.unsent))))

    async def answer_permission(self, live: LiveMatch, turn: Turn, request: Permission) -> None:
        """Returns once it is answered or has lapsed. `--yes` is for plans alone."""
        async with asyncio.TaskGroup() as tasks:
            answering = tasks.create_task(self._permit(live, turn, request))
            while live.inside_view.open_permission == request:
                await live.committed.next().wait()
            answering.cancel()

    async def _permit(self, live: LiveMatch, turn: Turn, request: Permission) -> None:
        if not self._screen:
            self._say(code_block(request.text))
        while True:
            self._say(Words(live.inside_view.terms.language)("permission_request.prompt"))
            editor, asked = self._editor(live, turn, timed=False), self._clock.now()
            text = await (editor.read() if editor else self._read(one_line=True))
            if text is None or (keyword(text) in (*YES, *NO) and self._clock.now() - asked > READING_SECONDS):
                break
        sponsor = live.inside_view.seats[Role.SPONSOR]
        by = None if text is None else Member(sponsor.identity, sponsor.name)
        with suppress(Refusal):  # it may just have lapsed
            await live.insist(lambda now: AnswerPermission(now, request.number, keyword(text) in YES, by))

    def _editor(self, live: LiveMatch, turn: Turn, *, timed: bool = True) -> "Editor | None":
        if not (self._screen and self._screen.capable and sys.stdin and sys.stdin.isatty()):
            return None
        from hustings.adapters.terminal.editor import Editor  # most matches never need its slow import

        status = partial(self._status, live, turn)
        return Editor(
            self._screen.stream,
            colour(role_of(live.inside_view.format, turn.role)),
            lambda typed: status(typed) if timed else "",
        )

    def _status(self, live: LiveMatch, turn: Turn, typed: str = "") -> str:
        state = live.inside_view
        words, seconds = (
            Words(state.terms.language),
            state.seconds_left(state.open_turn(turn.id) or turn, self._clock.now()),
        )
        left = words("terminal.left", time=words.duration(seconds))
        return f"{left} · {words('terminal.typed', length=len(typed.strip()))}" if typed else left

    def _say(self, markdown: str, role: Role | None = None, heading: str = "") -> None:
        if self._screen:
            self._screen.print(
                Group(Heading(Passage(heading, "", role)), Prose(markdown)) if heading else Prose(markdown)
            )
        else:
            print(paragraphs(heading, markdown), file=sys.stderr)

    async def _answer(self, live: LiveMatch, turn: Turn, editor: "Editor | None") -> None:
        narrator = narrator_for(live.inside_view)
        words, seat = narrator.words, live.inside_view.seat_now(turn.role)
        labels = _labels(words, turn, CHOICES.get(turn.step.task, ()))
        how, reason = words("terminal.keys" if editor else "terminal.type_speech"), ""
        if labels:
            how = words("terminal.type_choice", choices=" / ".join(labels))
        elif turn.role in live.inside_view.format.debaters:
            how = words.sentences(words("baton.lengths", lowest=seat.min_length, highest=seat.max_length), how)
        asking = paragraphs(narrator.briefing(turn), how, None if editor else self._status(live, turn))
        self._say(asking, narrator.shown_as(turn.role), words("terminal.your_turn", role=narrator.role(turn.role)))
        with suppress(Refusal):  # it may just have been stopped
            await live.insist(lambda now: StartClock(now, turn.id))
        while live.inside_view.open_turn(turn.id):
            text = await (editor.read() if editor else self._read(one_line=turn.step.kind is StepKind.DECIDE))
            try:
                if command := self._command(live, turn, text, labels, reason):
                    await live.submit(command)
                else:
                    reason, labels = (
                        text or "",
                        _labels(words, turn, choices_with_a_reason(live.inside_view, turn.step.task)),
                    )
                    self._say(words("terminal.choose_with_reason", choices=" / ".join(labels)))
            except Refusal as refusal:
                self._say(words.problem(refusal.problem, literal))

    async def _judge(self, live: LiveMatch, turn: Turn, editor: "Editor | None") -> None:
        narrator = narrator_for(live.inside_view)
        words, heading = narrator.words, narrator.words("ballot.heading", role=narrator.role(turn.role))
        self._say(paragraphs(criteria(narrator), None if editor else self._status(live, turn)), Role.JUDGE, heading)
        with suppress(Refusal):  # it may just have been stopped
            await live.insist(lambda now: StartClock(now, turn.id))
        while live.inside_view.open_turn(turn.id):
            asking, read, one_line = next_question(live, turn)
            self._say(paragraphs(asking, None if one_line else words("terminal.keys" if editor else "ballot.type_end")))
            text = await (editor.read() if editor else self._read(one_line=one_line))
            try:  # once the input has ended, a ballot that is marked still counts
                now = self._clock.now()
                if command := GiveUpTurn(now, turn.id, Cause.LEFT) if text is None else read(text, now):
                    await live.submit(command)
                    editor = self._editor(live, turn)  # the old one would offer this answer again
            except Refusal as refusal:
                self._say(words.problem(refusal.problem, literal))

    def _command(
        self, live: LiveMatch, turn: Turn, text: str | None, labels: dict[str, Choice], reason: str
    ) -> Command | None:
        """None for words that name no choice, where one has to be made."""
        now = self._clock.now()
        if text is None:  # the input has ended, so nobody is there to agree
            ending = (
                Choice.CANCEL
                if turn.step.task == Task.APPROVE
                else Choice.YES
                if turn.step.task == Task.REVIEW
                else None
            )
            return Decide(now, turn.id, turn.role, ending) if ending else Stop(now)
        if turn.step.kind is not StepKind.DECIDE:
            return command_for(live.inside_view, turn.id, text, now)
        choices = {label.casefold(): choice for label, choice in labels.items()}
        # Once a reason is given, "no" could mean either a change or an end.
        keys = (("y", "yes"), () if reason and turn.step.task == Task.APPROVE else ("n", "no"))
        for named, typed in zip(labels.values(), keys, strict=False):
            choices |= dict.fromkeys(typed, named)
        choice = choices.get(text.casefold())
        return Decide(now, turn.id, turn.role, choice, reason) if choice else None

    async def _read(self, *, one_line: bool) -> str | None:
        if self._lines is None:
            self._lines = asyncio.Queue(1)
            threading.Thread(target=_read_lines, args=(self._lines, asyncio.get_running_loop()), daemon=True).start()
        typed: list[str] = []
        size = 0
        while (line := await self._lines.get()) is not None:
            if self._overflowing:  # the rest of a text that was refused must not pass for the next
                self._overflowing = bool(line.strip())
                continue
            typed += filter(None, [line.strip()])
            if (size := size + len(line)) > RAW_CHARACTERS and typed:
                self._overflowing = not one_line and bool(line.strip())
                break
            if typed and (one_line or not line.strip()):
                break
        return "\n".join(typed) or None


def _read_lines(lines: asyncio.Queue[str | None], loop: asyncio.AbstractEventLoop) -> None:
    """Through a file of its own, because a thread that holds the lock of `sys.stdin` would spoil the exit."""
    encoding = None if os.isatty(0) else "utf-8-sig"
    with (
        suppress(RuntimeError, CancelledError, OSError),
        os.fdopen(os.dup(0), encoding=encoding, errors="replace") as source,
    ):
        while True:
            line = source.readline(RAW_CHARACTERS + 1)
            asyncio.run_coroutine_threadsafe(lines.put(line or None), loop).result()
            while len(line) > RAW_CHARACTERS and not line.endswith("\n"):
                line = source.readline(RAW_CHARACTERS + 1)
