"""What a chat platform must do, and what it passes in. Places and messages are named by its own ids."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from hustings.bot.core.seats import Member, Role


@dataclass(frozen=True, slots=True)
class Button:
    label: str
    action: str  # holds all its state, so that it outlives a restart; at most 64 bytes


@dataclass(frozen=True, slots=True)
class Card:
    heading: str  # plain text
    body: str  # Markdown, untrusted
    role: Role | None = None  # whose colour it takes
    note: str = ""  # our own words, which may hold a `countdown` or a `link_to`
    footer: str = ""  # plain text
    buttons: tuple[Button, ...] = ()
    ping: str | None = None  # the id of the one member to notify
    language: str = "en"
    plain: bool = False  # with no markup, for when that was refused


@dataclass(frozen=True, slots=True)
class Form:
    action: str
    title: str
    label: str
    min_length: int
    max_length: int


@dataclass(frozen=True, slots=True)
class Visit:
    """A member's command or button press, and where it was made."""

    member: Member
    community: str
    chat: str
    parent: str | None = None  # the channel, if the chat is a thread
    is_admin: bool = False
    is_operator: bool = False
    language: str = "en"
    lacking: tuple[str, ...] = ()  # permissions that we need here and don't have


@dataclass(frozen=True, slots=True)
class Reply:
    """A person's reply to one of our messages. A platform never passes on a bot's."""

    id: str
    place: str
    to: str
    member: Member
    text: str


class ChatUnavailable(Exception):
    """Try again. Unless a wait is given, a send may have gone through all the same."""

    def __init__(self, retry_after: float | None = None) -> None:
        super().__init__()
        self.retry_after = retry_after


class PlaceGone(Exception):
    """The thread or channel was deleted, or is closed to us."""


class MessageGone(Exception):
    """The message was deleted, or can no longer be edited."""


class MessageRefused(Exception):
    """The platform won't take this message, though it may take others."""


class ChatPort(Protocol):
    platform: str
    preview_seconds: float  # the least time between edits of a speech that is being written

    def layout(self, card: Card) -> Sequence[Card]:
        """The card in this platform's markup, in parts that each fit a message."""

    def countdown(self, deadline: float) -> str: ...

    def link_to(self, place: str) -> str: ...

    async def send(self, place: str, part: Card, key: str) -> str:
        """Returns the message's id. `key` is the same on every try at the same message."""

    async def edit(self, place: str, message_id: str, part: Card) -> None: ...

    async def open_thread(self, chat: str, message_id: str, title: str) -> str | None:
        """The thread under that message, old or new, or None if there can be none."""

    def signature(self, part: Card) -> str:
        """What tells this message from a match's others, however its body has been edited."""

    async def own_messages(self, place: str, after: str | None) -> dict[str, str]:
        """The signatures of our recent messages by id, for a send whose outcome is unknown."""

    async def replies(self, place: str, after: str) -> list[Reply]:
        """Those that we may have missed, oldest first."""
