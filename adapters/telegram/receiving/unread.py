"""What comes with a command that we can't read. Its match waits until the member has chosen to do without."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace

from telegram import ExternalReplyInfo, Message

from hustings.adapters.chat.port import Answer, Button, Outcome, Question, Visit
from hustings.adapters.telegram.receiving.people import parent_of
from hustings.bot.locales import Words

VERB = "unread:"
HELD_COMMANDS = 1000
# By the Bot API's field. An animation is a document too, so it comes first.
_KINDS = {
    "photo": "picture",
    "animation": "video",
    "document": "file",
    "voice": "voice",
    "audio": "voice",
    "video": "video",
    "video_note": "video",
    "sticker": "sticker",
    **dict.fromkeys(("story", "paid_media", "location", "contact", "checklist", "dice", "game", "invoice"), "other"),
}

Start = Callable[[Visit], Awaitable[list[Answer]]]


def unread_in(message: Message | ExternalReplyInfo | None) -> str | None:
    return next((kind for field, kind in _KINDS.items() if getattr(message, field, None)), None)


@dataclass(frozen=True, slots=True)
class _Held:
    visit: Visit
    start: Start
    words: Words


class HeldCommands:
    """In memory only, so that a topic that was never started is stored nowhere."""

    def __init__(self) -> None:
        self._held: dict[str, _Held] = {}

    async def start(self, message: Message, visit: Visit, words: Words, start: Start) -> list[Answer]:
        kinds = dict.fromkeys(filter(None, map(unread_in, (message, parent_of(message), message.external_reply))))
        if not kinds:
            return await start(visit)
        action = f"{VERB}{message.chat.id}:{message.message_id}"
        self._held[action] = _Held(visit, start, words)
        if len(self._held) > HELD_COMMANDS:
            del self._held[next(iter(self._held))]
        what = words("layout.list_separator").join(words(f"unread.{kind}") for kind in kinds)
        return [Question(words("unread.question", what=what), Button(words("unread.button"), action))]

    async def press(self, action: str, visit: Visit, words: Words) -> tuple[list[Answer], list[Answer]]:
        """The answer to the press, and then the command's own."""
        held = self._held.get(action)
        if held is None:
            return [Outcome(words("unread.lapsed"))], []
        if not (visit.is_by(held.visit.member.id) and visit.community == held.visit.community):
            return [held.words("unread.not_yours")], []
        del self._held[action]
        asker = replace(held.visit, is_admin=visit.is_admin, update=visit.update)
        return [Outcome(held.words("unread.left_out"))], await held.start(asker)
