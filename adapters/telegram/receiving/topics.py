"""Starts matches. The command menu sends `/debate` bare, so the topic is asked for, and comes as a reply."""

from dataclasses import dataclass, replace

from telegram import Bot, Message

from hustings.adapters.chat.inbound.parser import merged
from hustings.adapters.chat.inbound.router import OPTIONS, Router
from hustings.adapters.chat.port import Answer, Refused, Started, TopicWanted, Visit
from hustings.adapters.telegram.chats import Spot
from hustings.adapters.telegram.receiving.people import is_admin_in, parent_of, request_in
from hustings.bot.core.seats import Member
from hustings.bot.locales import LANGUAGES, Words

REMEMBERED_QUESTIONS = 1000


@dataclass(frozen=True, slots=True)
class _Asked:
    """What the command did say."""

    options: dict[str, str]
    mentioned: dict[str, Member]


class Topics:
    def __init__(self, bot: Bot, router: Router) -> None:
        self._bot = bot
        self._router = router
        self._asked: dict[tuple[str, str, str], _Asked] = {}  # by member, place and kind; oldest first

    async def start(self, kind: str, message: Message, spot: Spot, visit: Visit) -> list[Answer]:
        return await self._start(kind, spot, visit, *request_in(message, OPTIONS[kind], self._bot.username))

    def question_under(self, message: Message) -> str | None:
        """The kind of match, if this replies to our question about a topic."""
        parent = parent_of(message)
        if not (parent and parent.from_user and parent.from_user.id == self._bot.id):
            return None
        questions = {_question(kind, Words(language)): kind for kind in OPTIONS for language in LANGUAGES}
        return questions.get(parent.text or "")

    async def answer(self, kind: str, message: Message, spot: Spot, visit: Visit) -> list[Answer]:
        """Only the member who was asked may answer, since anybody else's reply may be chatter."""
        asked = self._asked.get((visit.member.id, visit.chat, kind))
        if asked is None:
            words = self._router.words_for(visit)
            return [Refused(words.sentences(words("topic.not_yours"), words("topic.by_command", command=kind)))]
        topic, options, mentioned = request_in(message, OPTIONS[kind], self._bot.username, as_answer=True)
        return await self._start(kind, spot, visit, topic, merged(asked.options, options), asked.mentioned | mentioned)

    async def _start(
        self, kind: str, spot: Spot, visit: Visit, topic: str, options: dict[str, str], mentioned: dict[str, Member]
    ) -> list[Answer]:
        if self._router.start_needs_rights(options, spot.community):
            visit = replace(visit, is_admin=await is_admin_in(self._bot, spot, visit.member))
        answers, key = (
            await self._router.start(kind, visit, topic, options, mentioned),
            (visit.member.id, visit.chat, kind),
        )
        if any(isinstance(each, Started | TopicWanted) for each in answers):
            self._asked.pop(key, None)
        if not any(isinstance(each, TopicWanted) for each in answers):
            return answers
        self._asked[key] = _Asked(options, mentioned)
        if len(self._asked) > REMEMBERED_QUESTIONS:
            del self._asked[next(iter(self._asked))]
        return [TopicWanted(_question(kind, self._router.words_for(visit)))]


def _question(kind: str, words: Words) -> str:
    return words.sentences(words(f"topic.{kind}"), words("topic.by_reply"))
