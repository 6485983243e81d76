"""Gathers what another chat bot says on its turn, until it has finished."""

import re
from dataclasses import dataclass, field

from hustings.bot.core.brevity import has_baton_mark, is_acknowledgement, without_marks

QUIET_SECONDS = 5
UNFINISHED_QUIET_SECONDS = 20
MAX_MESSAGES = 20
MAX_CORRECTIONS = 2  # a bot that answers each of our messages would otherwise never stop

_STILL_WRITING = re.compile(r"(?:[▉▋▌▍█⏳]|\.\.\.|…)\s*\Z")


@dataclass(slots=True)
class Relay:
    turn: int
    corrections: int = 0
    _messages: dict[str, str] = field(default_factory=dict)
    _dropped: set[str] = field(default_factory=set)

    def take(self, message_id: str, text: str) -> float | None:
        """A message, or its newest text. Returns how long to wait for more, or None if there is no speech yet."""
        is_new = message_id not in self._messages
        if message_id not in self._dropped and not (is_new and len(self._messages) >= MAX_MESSAGES):
            self._messages[message_id] = text
        if not self.speech:
            return None
        if has_baton_mark(text):
            return 0
        return UNFINISHED_QUIET_SECONDS if _STILL_WRITING.search(text) else QUIET_SECONDS

    @property
    def speech(self) -> str:
        texts = (without_marks(text).rstrip("▉▋▌▍█ ") for text in self._messages.values())
        return "\n\n".join(text for text in texts if not is_acknowledgement(text))

    def start_again(self) -> bool:
        """Forget a speech that was refused. Returns whether the bot may be told so."""
        self._dropped = set(self._messages)
        self._messages = {}
        self.corrections += 1
        return self.corrections <= MAX_CORRECTIONS
