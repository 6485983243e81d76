"""A line editor for a person's turn, under a status line that counts down."""

import asyncio
import os
import signal
from collections.abc import Callable
from typing import TextIO

from prompt_toolkit import PromptSession
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.output import ColorDepth, create_output
from prompt_toolkit.output.vt100 import Vt100_Output

REFRESH_SECONDS = 0.25


class Editor:
    def __init__(self, stream: TextIO, colour: str, status: Callable[[str], str]) -> None:
        """`status` is given the text so far."""
        output = create_output(stream)
        if isinstance(output, Vt100_Output):
            output.enable_cpr = False  # nothing here needs the cursor's row, and some terminals never answer

        def prompt() -> StyleAndTextTuples:
            return [(f"ansi{colour}", f"{status(self._text)}\n"), (f"ansi{colour} bold", "> ")]

        self._session: PromptSession[str] = PromptSession(
            prompt,
            multiline=True,
            key_bindings=_keys(),
            erase_when_done=True,
            refresh_interval=REFRESH_SECONDS,
            color_depth=ColorDepth.MONOCHROME if os.environ.get("NO_COLOR") else ColorDepth.ANSI_COLORS_ONLY,
            output=output,
        )
        self._sent = ""
        self.unsent = ""  # what was being typed when the turn ended

    @property
    def _text(self) -> str:
        return self._session.default_buffer.text

    async def read(self) -> str | None:
        """None once the input has ended. An answer that was refused is there to be edited."""
        try:
            self._sent = await self._session.prompt_async(
                default=self._sent, handle_sigint=False, set_exception_handler=False
            )
        except EOFError:
            return None
        except asyncio.CancelledError:
            self.unsent = self._text.strip()
            raise
        return self._sent.strip()


def _keys() -> KeyBindings:
    keys = KeyBindings()

    @keys.add("enter")
    def send(event: KeyPressEvent) -> None:
        if event.current_buffer.text.strip():
            event.current_buffer.validate_and_handle()

    @keys.add("escape", "enter")
    @keys.add("escape", "c-j")  # as it arrives when it is typed between two prompts
    def new_line(event: KeyPressEvent) -> None:
        event.current_buffer.newline()

    @keys.add("c-c")
    def interrupt(_event: KeyPressEvent) -> None:
        signal.raise_signal(signal.SIGINT)  # in raw mode the terminal sends it as a key

    return keys
