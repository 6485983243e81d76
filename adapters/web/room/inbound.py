"""What members type and press, each handed to the router."""

import asyncio
import re
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from hustings.adapters.chat.club.command import EVENT_OPTIONS
from hustings.adapters.chat.inbound.command_names import OPTIONS, PLAIN_COMMANDS
from hustings.adapters.chat.inbound.parser import TypedCommand, read_command, read_options, read_settings
from hustings.adapters.chat.inbound.router import Router
from hustings.adapters.chat.inbound.seat_lists import advisers_pattern, more_seats_pattern, seat_pattern, seats_in
from hustings.adapters.chat.material.in_messages import pointed_at
from hustings.adapters.chat.port import (
    Answer,
    Form,
    Outcome,
    PlaceGone,
    Question,
    Refused,
    RepliedTo,
    Reply,
    Started,
    Subject,
    Visit,
)
from hustings.adapters.web.room.guard import TurnedAway
from hustings.adapters.web.room.messages import CHAT, COMMUNITY, Content, anchor_of
from hustings.adapters.web.room.outbound import files_in, reply_in
from hustings.adapters.web.room.own_turns import HeldBack, held_back
from hustings.adapters.web.room.people import ADMIN, PLATFORM, People
from hustings.adapters.web.room.timeline import Timeline
from hustings.adapters.web.room.uploads import Incoming
from hustings.bot.core.input import limits
from hustings.bot.core.input.text import clean, one_line, shorten
from hustings.bot.core.refusals import Refusal
from hustings.bot.core.seats import Member
from hustings.bot.engine.material.items import Item
from hustings.bot.engine.runtime.host import Host
from hustings.bot.engine.setup.seats.seating import tidy

MESSAGE_CHARACTERS = limits.MAX_SPEECH_CHARACTERS
_QUOTE_CHARACTERS = 80
_Obey = Callable[[Visit], Awaitable[list[Answer]]]


class Inbound:
    def __init__(self, router: Router, timeline: Timeline, people: People, host: Host) -> None:
        self._host = host
        self._inbox = host.store.inbox
        self._stored = host.store.room_messages
        self._clock = host.clock
        self._router = router
        self._timeline = timeline
        self._people = people
        self._last_starts: dict[int, tuple[str, asyncio.Future[list[Answer]]]] = {}  # by member, with its nonce

    def visit(self, member_id: int, place: str, language: str) -> Visit:
        member, parent = self._people.member(member_id), None if place == CHAT else CHAT
        if not member.name:
            raise TurnedAway(403, "no_name")
        return Visit(member, COMMUNITY, place, parent, is_admin=member_id == ADMIN, language=language)

    async def say(
        self,
        member_id: int,
        visit: Visit,
        typed: str,
        reply_to: int | None,
        nonce: str,
        despite: str = "",
        files: Sequence[Incoming] = (),
    ) -> list[Answer] | Form | HeldBack:
        """A command is answered in private and is not kept. Anything else is a message to the room."""
        text = clean(typed)
        if not (text or files) or len(text) > MESSAGE_CHARACTERS:
            raise TurnedAway(400, "bad_length", length=f"{len(text):,}", limit=f"{MESSAGE_CHARACTERS:,}")
        if command := read_command(text):
            if files and command.name not in OPTIONS:
                raise TurnedAway(400, "takes_no_files")
            obey = partial(self._obey, command, await self._replied_to(reply_to), files)
            once = command.name in (*OPTIONS, "event", "rematch", "ask")
            return await (self._start_once(member_id, nonce, obey, visit) if once else obey(visit))
        anchor, parent = await self._timeline.find(anchor_of(visit.chat)), await self._timeline.find(reply_to)
        is_a_place = visit.chat == CHAT or (anchor and anchor.content.has_thread)
        if not is_a_place or (reply_to and not (parent and parent.shows_in(visit.chat))):
            raise TurnedAway(404, "gone")
        private = [each for each in parent.content.buttons if each.private] if parent else []
        if parent and parent.content.ping == visit.member.id and private:
            if files:
                raise TurnedAway(400, "no_files_in_private")
            # Posting it would show it to the opponent. The page moves the text into the form.
            return await self._router.presses.press(visit, private[0].action)
        if held := held_back(self._host, visit.member.id, despite):
            return held
        quote = shorten(one_line(parent.content.heading or parent.content.body), _QUOTE_CHARACTERS) if parent else ""
        about = anchor or parent
        replies: list[Reply] = []
        contents = [Content("", reply_to=reply_to, file=file.name) for file in files] or [
            Content("", reply_to=reply_to)
        ]
        contents[0] = replace(contents[0], body=text, quote=quote)
        for number, content in enumerate(contents):  # a message holds one file
            key, data = f"{visit.member.id} {nonce}{' +' * number}", bytes(files[number].data) if files else None
            try:
                message, is_new = await self._timeline.add(
                    key, visit.chat, about.match_id if about else None, content, author=member_id, file=data
                )
            except PlaceGone:
                raise TurnedAway(404, "gone") from None
            to_us = parent is not None and parent.author is None
            replies += [reply_in(message, self._people, self._stored, to_us=to_us)] if is_new else []
        language = self._router.words_for(visit).language
        answers = await asyncio.gather(*(self._router.hear(reply, language) for reply in replies))
        return answers[0] if answers else []

    async def press(self, visit: Visit, action: str) -> list[Answer] | Form:
        answer = await self._router.presses.press(visit, action)
        if isinstance(answer, list) and any(isinstance(each, Outcome) for each in answer):
            await self._timeline.reload()
        return answer

    async def submit(self, visit: Visit, action: str, text: str) -> list[Answer]:
        mentioned = self._members_in(text) if self._router.presses.names_a_member(action) else {}
        return await self._router.presses.submit(visit, action, text, mentioned)

    def _members_in(self, text: str) -> dict[str, Member]:
        """By how each mention is written."""
        mentioned, present = {}, (row for row in self._people.present() if row.name)
        for row in sorted(present, key=lambda row: -len(row.name)):  # one name may begin with another
            if found := re.search(rf"[@＠]{re.escape(row.name)}(?![a-z])", text, re.IGNORECASE):
                mentioned[found[0]], text = self._people.member(row.id), text.replace(found[0], " ")
        return mentioned

    async def _start_once(self, member_id: int, nonce: str, obey: _Obey, visit: Visit) -> list[Answer]:
        """A page that never got its answer sends the same again, which must not pay for a second match."""
        last_nonce, earlier = self._last_starts.get(member_id, ("", None))
        if earlier and nonce == last_nonce and not any(isinstance(each, Refused) for each in await earlier):
            return earlier.result()
        starting = asyncio.create_task(self._unless_done(member_id, nonce, obey, visit))
        self._last_starts[member_id] = nonce, starting
        return await starting

    async def _unless_done(self, member_id: int, nonce: str, obey: _Obey, visit: Visit) -> list[Answer]:
        """The answer may have been lost in a restart. The commit that makes the match marks this as handled."""
        update = f"{PLATFORM}:{member_id}:{nonce.encode(errors='replace').hex()}"
        await self._inbox.add(PLATFORM, {update: ""}, self._clock.now())
        if update not in await self._inbox.waiting(PLATFORM):
            return []
        answers = await obey(replace(visit, update=update))
        if any(isinstance(each, Refused | Question) for each in answers):
            with suppress(Refusal):  # it stays unhandled, so it can be sent again all the same
                await self._inbox.withdraw(update)
        return answers

    async def _replied_to(self, message_id: int | None) -> RepliedTo | None:
        if message_id is None:
            return None
        if (parent := await self._timeline.find(message_id)) is None:
            raise TurnedAway(404, "gone")
        return RepliedTo(str(parent.id), f"{parent.content.body}\n{parent.content.footer}", parent.match_id)

    async def _obey(
        self, command: TypedCommand, replied_to: RepliedTo | None, files: Sequence[Incoming], visit: Visit
    ) -> list[Answer]:
        words = self._router.words_for(visit)
        match command.name:
            case kind if kind in OPTIONS:
                return await self._start(kind, command.rest, replied_to, files, visit)
            case name if name in PLAIN_COMMANDS:
                return await self._router.obey(name, visit, command.rest, replied_to)
            case "event":
                in_chat = replace(visit, chat=CHAT, parent=None)  # so that its rooms get threads
                return await self._router.event(in_chat, *read_options(command.rest, EVENT_OPTIONS))
            case "settings":
                return await self._router.settings(visit, read_settings(command.rest), self._members_in(command.rest))
            case "mod":
                admin, named = self._people.member(ADMIN), self._members_in(command.rest)
                subjects = {written: Subject(each, is_admin=each == admin) for written, each in named.items()}
                return await self._router.moderate(visit, command.rest, subjects, replied_to)
            case "claim":
                return await self._router.claim(visit, None)
            case "help":
                return [*await self._router.help(visit), words("room.help")]
            case name:
                return self._router.no_such_command(name, visit)

    async def _start(
        self, kind: str, typed: str, replied_to: RepliedTo | None, files: Sequence[Incoming], visit: Visit
    ) -> list[Answer]:
        topic, options = read_options(self._with_names_quoted(typed), OPTIONS[kind])
        parent = await self._timeline.find(int(replied_to.id)) if replied_to else None
        material: tuple[Item, ...] = tuple(file.as_item() for file in files)
        if parent and parent.author:
            quoted = pointed_at(self._people.name_of(parent.author), parent.content.body, options, OPTIONS[kind])
            material = (*quoted, *files_in(parent, self._stored), *material)
        elif parent and "context" in OPTIONS[kind]:
            options.setdefault("context", await self._timeline.whole_text(parent.id))
        in_chat = replace(visit, chat=CHAT, parent=None)  # so that it gets a thread of its own
        answers = await self._router.start(kind, in_chat, topic, options, self._mentioned_in(options), material)
        started = next((each.match_id for each in answers if isinstance(each, Started)), None)
        if started and parent and parent.author and parent.content.file:
            await self._stored.erase_with(parent.id, started)
        return answers

    def _with_names_quoted(self, text: str) -> str:
        """A name may have spaces, where an option's value would otherwise end."""
        names = sorted((row.name for row in self._people.present() if row.name), key=len, reverse=True)
        mention = rf"[@＠](?:{'|'.join(map(re.escape, names))})(?![^\s,，、])"
        seats = rf"([=＝]\s*)({seat_pattern(mention)}{more_seats_pattern(mention)})"
        advisers = rf"((?:advisers|顾问|顧問)\s*[=＝]\s*)(?![«“\"'「])({advisers_pattern(mention)})"

        def quoted(found: re.Match[str]) -> str:
            return f"{found[1]}«{found[2]}»" if re.search(mention, found[2], re.IGNORECASE) else found[0]

        return re.sub(seats, quoted, re.sub(advisers, quoted, text, flags=re.IGNORECASE), flags=re.IGNORECASE)

    def _mentioned_in(self, options: dict[str, str]) -> dict[str, Member]:
        seats = (*map(tidy, options.values()), *seats_in(options))
        found = {written: self._people.named(written[1:]) for written in seats}
        return {written: self._people.member(each) for written, each in found.items() if each and written[0] == "@"}
