"""What members ask for by command. Each gets some answers, for that member. Buttons and forms go to `presses`."""

from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import tzinfo
from functools import partial
from typing import Any

from hustings.adapters.chat.action_items import asking
from hustings.adapters.chat.allowlist import Allowlist
from hustings.adapters.chat.club import command as club_events
from hustings.adapters.chat.commands import pausing, status, stopping, watch_links
from hustings.adapters.chat.commands.formats import list_formats
from hustings.adapters.chat.commands.help import show_help
from hustings.adapters.chat.commands.motions import MotionCommands
from hustings.adapters.chat.commands.records import Records
from hustings.adapters.chat.commands.settings import settings
from hustings.adapters.chat.commands.spending import spend
from hustings.adapters.chat.commands.standings import standings
from hustings.adapters.chat.commands.start import Starting, unread_question
from hustings.adapters.chat.inbound import match_finder
from hustings.adapters.chat.inbound.answering import Answering
from hustings.adapters.chat.inbound.chinese_names import in_english
from hustings.adapters.chat.inbound.command_names import COMMANDS, MATCH_COMMANDS, OPTIONS, TEXT_COMMANDS
from hustings.adapters.chat.inbound.parser import STRAY
from hustings.adapters.chat.inbound.presses import Parts, Presses
from hustings.adapters.chat.inbound.request_context import RequestContext
from hustings.adapters.chat.inbound.seat_lists import seats_in
from hustings.adapters.chat.inbound.stray_options import refusal_of
from hustings.adapters.chat.material.held import Held
from hustings.adapters.chat.memory.afterwards import ASKS_FOR_THE_QUESTION, Afterwards
from hustings.adapters.chat.memory.history import history
from hustings.adapters.chat.memory.questions import Questions, invites_questions
from hustings.adapters.chat.moderation.command import Moderation
from hustings.adapters.chat.outbound.publishers import Publishers
from hustings.adapters.chat.port import Answer, ChatPort, Choices, Outcome, Refused, RepliedTo, Reply, Subject, Visit
from hustings.adapters.chat.practice import coaching
from hustings.adapters.chat.practice.profile import Profiles
from hustings.bot.core.commands import Stop
from hustings.bot.core.input.courtesies import is_courtesy
from hustings.bot.core.input.languages import guess_language
from hustings.bot.core.input.limits import NAME_CHARACTERS
from hustings.bot.core.input.spelling import nearest
from hustings.bot.core.input.text import shorten
from hustings.bot.core.outcomes import Reason
from hustings.bot.core.refusals import Code, Refusal
from hustings.bot.core.seats import Member
from hustings.bot.core.terms import Kind, Origin
from hustings.bot.engine.material.intake import MaterialUnread
from hustings.bot.engine.material.items import Item
from hustings.bot.engine.policy import Address
from hustings.bot.engine.runtime.host import Host
from hustings.bot.engine.schedule.zones import zone_of
from hustings.bot.engine.setup.requests import BrainstormRequest, DebateRequest, Request
from hustings.bot.engine.setup.seats.seating import is_any_bot
from hustings.bot.locales import Words


class Router:
    def __init__(self, host: Host, allowlist: Allowlist, address: Address, port: ChatPort) -> None:
        self.publishers = Publishers(host, port)
        self.clock = host.clock
        self.formats = host.policy.formats
        self._host = host
        self._allowlist = allowlist
        self._address = address
        self._platform = port.platform
        self.held = Held(host.clock)
        self._starting = Starting(allowlist, self.publishers, address, port)
        self._motions = MotionCommands(host.store.motions)
        self.moderation = Moderation(host, self.publishers, self.held)
        self._records = Records(port, self.publishers)
        self._questions = Questions(port, self.publishers)
        self._afterwards = Afterwards(port, self.publishers, self._starting)
        self._profiles = Profiles(port)
        self._answering = Answering(host, port.platform, self._profiles, self.moderation)
        self._plain: dict[str, Callable[[RequestContext], Awaitable[None]]] = {
            "rematch": self._starting.rematch,
            "status": self._status,
            "actions": partial(self._if_allowed, asking.list_open),
            "standings": partial(self._if_allowed, standings),
            "report": self._records.report,
            "pause": pausing.pause,
            "resume": pausing.resume,
            "stop": stopping.stop,
            "forget": self._records.ask_to_forget,
            "invite": self._invite,
            "spend": partial(self._if_allowed, spend),
            "formats": partial(self._if_allowed, list_formats),
        }
        parts = Parts(self.publishers, self.held, self._starting, self._records, self._motions, self._afterwards)
        self.presses = Presses(host, allowlist, self._answering, parts, self._plain)

    def zone_of(self, community: str) -> tzinfo:
        return zone_of(self._host, community)

    def words_for(self, visit: Visit) -> Words:
        return RequestContext(self._host, self._platform, visit).words

    async def start(
        self,
        kind: str,
        visit: Visit,
        topic: str,
        options: Mapping[str, Any],
        mentioned: Mapping[str, Member],
        material: tuple[Item, ...] = (),
    ) -> list[Answer]:
        """`options` are as `read_options` gives them. `mentioned` is by how each mention is written."""
        given = {name: in_english(name, value) for name, value in options.items() if name != STRAY}
        read = given.pop("read", None)
        request: Request = (
            coaching.practice_request(topic, given, material)
            if kind == coaching.PRACTICE
            else (DebateRequest if kind == Kind.DEBATE else BrainstormRequest)(topic, **given, material=material)
        )
        async with self._answering(visit) as context:
            context.choose_words(request)
            request = await coaching.with_a_motion(context, request)
            if STRAY in options:
                raise refusal_of(options[STRAY], kind, OPTIONS[kind], context.words.language)
            try:
                await self._starting.start(context, request, mentioned, visit.chat, read)
            except MaterialUnread as unread:
                action = self.held.keep(visit, partial(self._start_without_unread, request, mentioned, read))
                context.answers.append(unread_question(unread, action, context.words))
        return context.answers

    async def _start_without_unread(
        self, request: Request, mentioned: Mapping[str, Member], read: object, visit: Visit, _text: str
    ) -> list[Answer]:
        async with self._answering(visit) as context:
            context.choose_words(request)
            await self._starting.start(context, replace(request, without_unread=True), mentioned, visit.chat, read)
        return [Outcome(context.words("unread.left_out")), *context.answers]

    async def obey(
        self, name: str, visit: Visit, typed: str = "", replied_to: RepliedTo | None = None, message: str | None = None
    ) -> list[Answer]:
        """One of PLAIN_COMMANDS and what follows it. There may be no answer, if the chat can see the result."""
        async with self._answering(visit) as context:
            if name in TEXT_COMMANDS:
                await self._allowlist.check(visit)
                if name == "motion":
                    await self._motions.obey(context, typed)
                elif name == "history":
                    await history(self.publishers.port, context, typed)
                elif name == "profile":
                    await self._profiles.show(context, typed)
                else:
                    await self._questions.by_command(context, typed, replied_to, message)
                return context.answers
            meant = await match_finder.match_meant(context, name, typed, replied_to) if name in MATCH_COMMANDS else None
            if isinstance(meant, Choices):
                return [meant]
            context.meant, context.typed = meant, typed
            await self._plain[name](context)
        return context.answers

    async def moderate(
        self, visit: Visit, typed: str, subjects: Mapping[str, Subject], replied_to: RepliedTo | None = None
    ) -> list[Answer]:
        async with self._answering(visit) as context:
            await self._allowlist.check(visit)
            await self.moderation.obey(context, typed, subjects, replied_to)
        return context.answers

    async def settings(
        self, visit: Visit, changes: Mapping[str, str], mentioned: Mapping[str, Member] | None = None
    ) -> list[Answer]:
        async with self._answering(visit) as context:
            await self._allowlist.check(visit)
            await settings(context, {name: in_english(name, value) for name, value in changes.items()}, mentioned or {})
        return context.answers

    async def event(self, visit: Visit, typed: str, options: Mapping[str, object]) -> list[Answer]:
        """`options` are as `read_options` gives them."""
        async with self._answering(visit) as context:
            await self._allowlist.check(visit)
            await club_events.obey(context, self.publishers.events, typed, options)
        return context.answers

    async def claim(self, visit: Visit, code: str | None) -> list[Answer]:
        async with self._answering(visit) as context:
            context.say("answer.claimed" if await self._allowlist.claim(visit, code) else "answer.already_on")
        return context.answers

    async def help(self, visit: Visit) -> list[Answer]:
        async with self._answering(visit) as context:
            show_help(context)
        return context.answers

    def no_such_command(self, name: str, visit: Visit) -> list[Answer]:
        words, meant = self.words_for(visit), nearest(name, COMMANDS)
        cure = words("typed.nearest", name=meant) if meant else words("typed.see_help")
        return [Refused(words.sentences(words("typed.unknown", name=shorten(name, NAME_CHARACTERS)), cure))]

    async def offer(self, name: str, visit: Visit, typed: str, replied_to: RepliedTo | None) -> list[Answer]:
        """For a command that came as text where only a slash command or a button tells who is an admin."""
        if name not in COMMANDS:
            return self.no_such_command(name, visit)
        if name == "ask":  # anyone may
            return await self.obey(name, visit, typed, replied_to)
        async with self._answering(visit) as context:
            if name in MATCH_COMMANDS:
                meant = await match_finder.match_meant(context, name, typed, replied_to)
                return [meant if isinstance(meant, Choices) else match_finder.choices(context, name, [meant])]
            context.say("typed.as_text", name=name)
        return context.answers

    async def origin_of(self, reference: str) -> Origin | None:
        """Where a handover comes from, so that the platform can tell whether the member is an admin there."""
        live = await self._host.find(reference)
        return live.inside_view.terms.origin if live else None

    async def hand_over(self, visit: Visit, reference: str) -> list[Answer]:
        """In private. `visit.is_admin` is about the match's own community."""
        async with self._answering(visit) as context:
            await self._starting.invite(context, context.about(await self._host.find(reference), Code.NOT_FOUND))
        return context.answers

    async def removed_from(self, community: str) -> None:
        for event in self.publishers.events.open_in(community):
            await self.publishers.events.abandon(event.id)
        if self._host.communities.get(community).listen:
            await self._host.communities.change(community, lambda old: replace(old, listen=False))
            await self._host.listening.erase_what_is_due()
        for live in list(self._host.live.values()):
            if live.inside_view.terms.origin and live.inside_view.terms.origin.community == community:
                with suppress(Refusal):
                    await live.submit(Stop(self._host.clock.now(), Reason.CHAT_GONE))

    def start_needs_rights(self, options: Mapping[str, str], community: str) -> bool:
        """Likewise for starting a match."""
        chosen = self._host.communities.get(community)
        seats = seats_in({name: in_english(name, value) for name, value in options.items()})
        return not chosen.members_may_start or any(map(is_any_bot, seats))

    async def hear(self, reply: Reply, language: str | None = None) -> list[Answer]:
        """The answer, if it is addressed to us and no match has taken it."""
        if await self.publishers.hear(reply) or not reply.to_us or reply.edited or reply.member.is_bot:
            return []
        if (answers := await self._hear_after_the_end(reply)) is not None:
            return answers
        return [Words(language or guess_language(reply.text))("reply.no_match")]

    async def _hear_after_the_end(self, reply: Reply) -> list[Answer] | None:
        """None unless it replies to a card that takes a question."""
        with suppress(Refusal):  # the database is down
            post = await self._host.store.cursors.post_of(self._platform, reply.place, reply.to) if reply.to else None
            live = await self._host.find(post.match_id) if post else None
            if not (post and live and live.inside_view.ended and (origin := live.inside_view.terms.origin)):
                return None
            slot, parent = post.slot.partition("/")[0], origin.parent if reply.place == origin.chat else origin.chat
            if is_courtesy(reply.text):
                return []
            visit = Visit(reply.member, origin.community, reply.place, parent, answered_privately=False)
            async with self._answering(visit) as context:
                context.about(live, Code.NOT_FOUND)
                if slot.startswith(ASKS_FOR_THE_QUESTION):
                    await self._afterwards.follow_up(context, live, reply.text, slot)
                elif invites_questions(live.inside_view, slot):
                    await self._allowlist.check(visit)
                    await self._questions.take(context, live, reply.text, reply.id, reply.id)
                else:
                    return None
            return context.answers
        return None

    async def _status(self, context: RequestContext) -> None:
        address = self._address if context.may_be_sent_links else None
        live = await context.match_here()
        context.answers.append(watch_links.with_button(context, live, await status.status(self._host, live, address)))

    async def _invite(self, context: RequestContext) -> None:
        await self._starting.invite(context, await context.match_here())

    async def _if_allowed(self, answer: Callable[[RequestContext], Awaitable[None]], context: RequestContext) -> None:
        await self._allowlist.check(context.visit)
        await answer(context)
