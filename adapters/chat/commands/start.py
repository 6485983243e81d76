"""Starts a match as a member asks for it, with the community's settings for whatever they leave out."""

import asyncio
import uuid
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any
from weakref import WeakValueDictionary

from hustings.adapters.chat.actions import Action
from hustings.adapters.chat.allowlist import Allowlist
from hustings.adapters.chat.commands import seats, status
from hustings.adapters.chat.commands.settings import is_withdrawn
from hustings.adapters.chat.inbound.request_context import RequestContext
from hustings.adapters.chat.material.reading_back import last_messages
from hustings.adapters.chat.memory.history import chats_seen
from hustings.adapters.chat.outbound.publishers import Publishers
from hustings.adapters.chat.port import Button, ChatPort, Handover, Question, Started, TopicWanted
from hustings.bot.core.outcomes import Status
from hustings.bot.core.refusals import Code, Refusal
from hustings.bot.core.seats import Member
from hustings.bot.core.state import Match
from hustings.bot.core.terms import Followed, Kind, Mode
from hustings.bot.engine.material.intake import MaterialUnread
from hustings.bot.engine.moderation.bans import is_banned
from hustings.bot.engine.motions.drawing import motion_for_a_start
from hustings.bot.engine.policy import Address
from hustings.bot.engine.ports import Models
from hustings.bot.engine.runtime.live_match import LiveMatch
from hustings.bot.engine.setup.communities import Preferences
from hustings.bot.engine.setup.create_match import Booking, book, empty_bot_seats, renew_invites
from hustings.bot.engine.setup.rematch import rematch
from hustings.bot.engine.setup.requests import DebateRequest, Request, names_both_agents
from hustings.bot.engine.setup.seats.agent_roles import open_question, picks, roles_to_remember
from hustings.bot.engine.setup.seats.seating import Asker, keyword, tidy
from hustings.bot.formats.public_names import ADVISERS, Role
from hustings.bot.locales import Words
from hustings.bot.report.narration.passages import paragraphs
from hustings.bot.report.text.markdown import literal


class Starting:
    def __init__(self, allowlist: Allowlist, publishers: Publishers, address: Address, port: ChatPort) -> None:
        self._port = port
        self._allowlist = allowlist
        self._publishers = publishers
        self._address = address
        self._rematching: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def start(
        self,
        context: RequestContext,
        request: Request,
        mentioned: Mapping[str, Member],
        chat: str,
        read: object = None,
        followed: Followed | None = None,
    ) -> None:
        visit, chosen = context.visit, context.preferences
        await self._allowlist.check(replace(visit, chat=chat))
        _check_bans(context, request, mentioned)
        if not (visit.is_admin or chosen.members_may_start):
            raise Refusal(Code.STARTING_NEEDS_ADMIN)
        if visit.lacking:
            names = (context.words(f"permission.{name}") for name in visit.lacking)
            raise Refusal(Code.MISSING_PERMISSIONS, permissions=context.words("layout.list_separator").join(names))
        if not (request.topic.strip() or await _takes_a_motion(context, request)):
            kind = Kind.DEBATE if isinstance(request, DebateRequest) else Kind.BRAINSTORM
            question = context.words.sentences(
                context.words(f"topic.{kind}"), context.words("topic.by_command", command=kind)
            )
            context.answers.append(TopicWanted(question))
            return
        if read is not None:
            request = replace(request, material=(*request.material, await last_messages(context, self._port, read)))
        origin = replace(visit.origin, chat=chat)
        may_go_public = visit.is_admin or chosen.members_may_go_public
        asker = Asker(
            origin,
            may_go_public=may_go_public,
            mentioned=mentioned,
            update=visit.update,
            agent_roles=chosen.agent_roles,
            own_length=chosen.length,
            own_judge=chosen.seats.get(Role.JUDGE),
            chats_seen=chats_seen(self._publishers.port, replace(visit, chat=chat)),
            followed=followed,
        )
        booking, source = await _book(context, _with_defaults(request, chosen, context.host.models), asker)
        self._publishers.follow(booking.live.id)
        state = booking.live.inside_view
        waiting = "answer.pick_agents" if open_question(state) else "answer.waiting"
        said = context.words(waiting if state.status is Status.WAITING else f"answer.{state.terms.kind}_started")
        under_way = state.terms.kind is Kind.BRAINSTORM and state.status is not Status.WAITING
        context.answers.append(Started(context.words.sentences(said, source), state.id, may_go_unsaid=under_way))
        with suppress(Refusal):  # the match is on, and the worst is being asked again
            if names_both_agents(request):
                await _remember_roles(context, state)
        if booking.invites and not visit.answered_privately:
            _hand_over(context, state.id)
        else:
            context.answers += status.invitations(state, booking.invites, self._address)

    async def rematch(self, context: RequestContext) -> None:
        """It starts where the first leg did, so that it gets a thread of its own."""
        first = await context.match_here()
        async with self._rematching.setdefault(first.id, asyncio.Lock()):  # both debaters may ask at once
            is_offer = first.inside_view.terms.first_leg and first.inside_view.status is Status.WAITING
            if offered := first if is_offer else seats.rematch_of(context.host, first):
                await seats.join_rematch(context, offered)
                return
            request, asker = rematch(first.inside_view, Asker())
            origin = first.inside_view.terms.origin
            await self.start(context, request, asker.mentioned, origin.chat if origin else context.visit.chat)
            started = next(each for each in context.answers if isinstance(each, Started))
            context.meant = await context.host.find(started.match_id)

    async def pick_agent(self, context: RequestContext, live: LiveMatch, action: Action) -> None:
        state = context.in_charge_of(live).inside_view
        role = next((role for role in state.seats if role == action.target), None)
        name = {str(index): name for index, name in enumerate(state.terms.candidates)}.get(action.choice)
        if role is None or name is None:
            raise Refusal(Code.STALE_BUTTON)
        for command in picks(state, role, name, context.host.clock.now()):
            await live.submit(command)
        await _remember_roles(context, live.inside_view)
        context.say("answer.noted")

    async def invite(self, context: RequestContext, live: LiveMatch) -> None:
        context.in_charge_of(live)
        context.check_not_banned()
        if context.visit.answered_privately:
            context.answers += status.invitations(
                live.inside_view, await renew_invites(context.host, live), self._address
            )
        else:
            empty_bot_seats(live)
            _hand_over(context, live.id)


def _check_bans(context: RequestContext, request: Request, mentioned: Mapping[str, Member]) -> None:
    context.check_not_banned()
    seats = " ".join(str(getattr(request, name, "")) for name in (*Role, "advisers"))
    for written, member in mentioned.items():
        if written in seats and is_banned(context.host, context.visit.community, [member.id]):
            raise Refusal(Code.NAMES_THE_BANNED, name=member.name)


def unread_question(unread: MaterialUnread, action: str, words: Words) -> Question:
    reasons = (
        words("material.unread", name=literal(name), why=words.problem(why, literal)) for name, why in unread.unread
    )
    return Question(paragraphs(*reasons, words("unread.question")), Button(words("unread.button"), action))


async def _takes_a_motion(context: RequestContext, request: Request) -> bool:
    """For a request with no topic. One that brings material has a topic in mind, and so may one sent by a menu."""
    if not isinstance(request, DebateRequest) or request.material:
        return False
    return context.visit.could_type or bool(await context.host.store.motions.queue(context.visit.community))


async def _book(context: RequestContext, request: Request, asker: Asker) -> tuple[Booking, str]:
    """With a sentence on where its motion came from, if it had none."""
    host, visit, words = context.host, context.visit, context.words
    if request.topic.strip():
        return await book(host, request, asker), ""
    async with motion_for_a_start(host, visit.community, words.language, visit.update or str(uuid.uuid4())) as drawn:
        booking = await book(host, replace(request, topic=drawn.text), asker)
    return booking, words("motions.from_queue", number=drawn.number) if drawn.number else words("motions.from_bank")


async def _remember_roles(context: RequestContext, state: Match) -> None:
    if (roles := roles_to_remember(state)) and roles != context.preferences.agent_roles:
        await context.host.communities.change(context.visit.community, lambda old: replace(old, agent_roles=roles))


def _hand_over(context: RequestContext, match_id: str) -> None:
    context.answers.append(
        Handover(context.words("answer.invite_privately"), context.words("answer.get_invite"), match_id)
    )


def _with_defaults(request: Request, chosen: Preferences, models: Models) -> Request:
    defaults: dict[str, Any] = {"language": tidy(request.language) or chosen.language}
    if request.research is None:
        defaults["research"] = chosen.research
    if isinstance(request, DebateRequest):
        defaults["format"] = tidy(request.format) or chosen.format
    mode = keyword(getattr(request, "mode", None))
    for role, seat in chosen.seats.items():
        left_out = hasattr(request, role) and not tidy(getattr(request, role))
        # Asking for a mode is asking for agents, models or people in the seats that are left out.
        against_mode = mode == (Mode.MANUAL if models.is_model(seat) else Mode.SIMULATED)
        against_mode |= mode == Mode.AGENTS and role in ADVISERS
        if left_out and not against_mode:
            if is_withdrawn(seat, models):
                allowed = ", ".join(models.offered()) or "-"
                raise Refusal(Code.DEFAULT_WITHDRAWN, field=str(role), seat=seat, allowed=allowed)
            defaults[str(role)] = seat
    return replace(request, **defaults)
