"""Prints a match as it goes: the record to standard output, and what is still being written beside it."""

import asyncio
import sys

from markdown_it import MarkdownIt
from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.markdown import Markdown
from rich.spinner import Spinner
from rich.text import Text

from hustings.adapters.terminal.keyboard import Keyboard
from hustings.bot.core.seats import Role, SeatKind
from hustings.bot.engine.live import LiveMatch
from hustings.bot.report.narrators import narrator_for
from hustings.bot.report.passages import Passage
from hustings.storage.ledger import Ledger

REFRESH_SECONDS = 0.1
MAX_WIDTH = 100
_COLOURS = {Role.PRO: "cyan", Role.CON: "magenta", Role.JUDGE: "yellow"}


async def print_match(live: LiveMatch, ledger: Ledger, keyboard: Keyboard) -> None:
    console = Console(highlight=False)
    console.width = min(console.width, MAX_WIDTH)
    _print(console, narrator_for(live.state).opening())
    printed = 0
    while True:
        narrator, events = narrator_for(live.state), live.events[printed:]
        printed += len(events)
        for passage in filter(None, map(narrator.tell, events)):
            _print(console, passage)
        if narrator.state.ended:
            break
        turn = narrator.state.baton[0]
        if narrator.state.seats[turn.role].kind is SeatKind.PERSON:
            await keyboard.take_turn(live, turn)
        else:
            await _show_progress(console, live, printed)
    _print(console, Passage("", narrator_for(live.state).spend(await ledger.spend(live.id))))


def _print(console: Console, passage: Passage) -> None:
    if not console.is_terminal:  # a file or a pipe gets the Markdown itself
        heading = f"## {passage.heading}\n\n" if passage.heading else ""
        sys.stdout.write(f"{heading}{passage.body}\n\n")
        sys.stdout.flush()
        return
    if passage.heading:
        console.print(_heading(passage))
    markdown = Markdown("", hyperlinks=False)
    # Rich's own parser would drop anything that looks like HTML.
    markdown.parsed = MarkdownIt(options_update={"html": False}).enable(["strikethrough", "table"]).parse(passage.body)
    console.print(markdown, Text())


def _heading(passage: Passage) -> Text:
    return Text(passage.heading, style=f"bold {_COLOURS[passage.role.colour] if passage.role else 'default'}")


async def _show_progress(console: Console, live: LiveMatch, printed: int) -> None:
    """Until the next commit. A model that is loading has the screen for its own progress bar."""
    committed = live.committed.next()
    if len(live.events) > printed:
        return
    if not console.is_terminal or not any(turn.ticking for turn in live.state.baton):
        await committed.wait()
        return
    spinner = Spinner("dots")
    with Live(console=console, transient=True, auto_refresh=False) as display:
        while not committed.is_set():
            display.update(_progress(console, live, spinner), refresh=True)
            await asyncio.sleep(REFRESH_SECONDS)


def _progress(console: Console, live: LiveMatch, spinner: Spinner) -> RenderableType:
    narrator, turn = narrator_for(live.state), live.state.baton[0]
    draft = live.drafts.get(turn.id)
    if draft is None or not (text := draft.text):
        spinner.update(text=Text(narrator.words("terminal.thinking", role=narrator.role(turn.role)), style="dim"))
        return spinner
    last_lines = Text(text).wrap(console, console.width)[-max(1, console.height - 3) :]
    return Group(_heading(narrator.of_turn(turn.id, "")), *last_lines)
