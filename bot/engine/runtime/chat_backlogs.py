"""What the engine may ask of whoever posts matches to one platform's chats."""

from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from typing import Protocol

from hustings.bot.engine.runtime.live_match import LiveMatch


@dataclass(frozen=True, slots=True)
class Backlog:
    """Of one match, in its chat."""

    events: int  # committed, and yet to be told
    stalled: bool  # a message failed, and is being tried again


class Chats(Protocol):
    def backlogs(self) -> list[Backlog]: ...

    def erasing(self, live: LiveMatch) -> AbstractAsyncContextManager[None]: ...
