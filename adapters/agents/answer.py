"""One answer as it arrives, and whether it is really an error."""

import re
from collections.abc import Callable

from hustings.bot.engine.ports import AgentFailed

MOST_CHARACTERS = 200_000

_STATUS_LINE = re.compile(
    r"\s*(?:(?:Error: )?(?:HTTP|Error code:|API Error:) [45]\d\d(?::| [-—{])|API call failed after \d+ retries:)"
    r".{0,320}\s*"
)
_HERMES_EXCUSE = re.compile(r"\(empty\)$|⚠️ No reply: |I apologize, but I encountered (?:an error while|repeated err)")


class Answer:
    """An error in the guise of text comes in one piece. So a first piece that may be one waits for a second."""

    def __init__(self, on_text: Callable[[str], None], *, from_hermes: bool) -> None:
        self._on_text, self._from_hermes = on_text, from_hermes
        self._held = ""
        self._length = 0
        self._interrupted = False

    def add(self, text: str) -> None:
        if not text:
            return
        first, self._length = not self._length, self._length + len(text)
        if self._length > MOST_CHARACTERS:
            raise AgentFailed(f"Its answer ran past {MOST_CHARACTERS:,} characters.")
        if first and (self._from_hermes or _STATUS_LINE.fullmatch(text)):
            self._held = text
        else:
            gap = "\n\n" if self._interrupted and not first and not text[0].isspace() else ""
            text, self._held = self._held + gap + text, ""
            self._on_text(text)
        self._interrupted = False

    def interrupt(self) -> None:
        """By a tool call. What follows is a new paragraph."""
        self._interrupted = True

    def end(self, *, has_usage: bool) -> None:
        """Hermes reports usage whenever its model answered. Others may never report any."""
        if self._held.strip() and (not has_usage or _HERMES_EXCUSE.match(self._held)):
            raise AgentFailed(f"Check its own model and key. In place of an answer it gave an error: {self._held}")
        if self._held:
            self._on_text(self._held)
