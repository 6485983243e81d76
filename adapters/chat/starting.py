"""Starts a match as a member asks for it, with the community's settings for whatever they leave out."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from hustings.adapters.chat import answers
from hustings.adapters.chat.courier import Courier
from hustings.adapters.chat.errand import Errand
from hustings.adapters.chat.gate import Gate
from hustings.adapters.chat.port import Handover
from hustings.adapters.chat.settings import is_withdrawn
from hustings.bot.core.refusals import Code, Refusal
from hustings.bot.core.seats import Member
from hustings.bot.core.terms import Mode, Origin
from hustings.bot.engine.booking import book, empty_bot_seats, renew_invites
from hustings.bot.engine.communities import Preferences
from hustings.bot.engine.live import LiveMatch
from hustings.bot.engine.policy import Address
from hustings.bot.engine.ports import Models
from hustings.bot.engine.requests import Request
from hustings.bot.engine.seating import Asker, keyword, tidy


class Starting:
    def __init__(self, gate: Gate, courier: Courier, address: Address) -> None:
        self._gate = gate
        self._courier = courier
        self._address = address

    async def start(self, errand: Errand, request: Request, mentioned: Mapping[str, Member], chat: str) -> None:
        visit, chosen = errand.visit, errand.preferences
        await self._gate.check(replace(visit, chat=chat))
        if not (visit.is_admin or chosen.members_may_start):
            raise Refusal(Code.STARTING_NEEDS_ADMIN)
        if visit.lacking:
            names = (errand.words(f"permission.{name}") for name in visit.lacking)
            raise Refusal(Code.MISSING_PERMISSIONS, permissions=errand.words("layout.list_separator").join(names))
        origin = Origin(errand.platform, visit.community, chat, visit.member)
        may_go_public = visit.is_admin or chosen.members_may_go_public
        asker = Asker(origin, may_go_public=may_go_public, mentioned=mentioned, update=visit.update)
        booking = await book(errand.host, _with_defaults(request, chosen, errand.host.models), asker)
        self._courier.follow(booking.live.id)
        state = booking.live.state
        errand.say(f"answer.{state.terms.kind}_started" if state.turn_roles else "answer.waiting")
        if booking.invites and not visit.answered_privately:
            _hand_over(errand, state.id)
        else:
            errand.answers += answers.invitations(state, booking.invites, self._address)

    async def invite(self, errand: Errand, live: LiveMatch) -> None:
        errand.in_charge_of(live)
        if errand.visit.answered_privately:
            errand.answers += answers.invitations(live.state, await renew_invites(errand.host, live), self._address)
        else:
            empty_bot_seats(live)
            _hand_over(errand, live.id)


def _hand_over(errand: Errand, match_id: str) -> None:
    errand.answers.append(
        Handover(errand.words("answer.invite_privately"), errand.words("answer.get_invite"), match_id)
    )


def _with_defaults(request: Request, chosen: Preferences, models: Models) -> Request:
    defaults: dict[str, Any] = {"language": tidy(request.language) or chosen.language}
    mode = keyword(getattr(request, "mode", None))
    for role, seat in chosen.seats.items():
        left_out = hasattr(request, role) and not tidy(getattr(request, role))
        # Asking for a mode is asking for models, or for people, in the seats that are left out.
        against_mode = mode == (Mode.MANUAL if models.is_model(seat) else Mode.SIMULATED)
        if left_out and not against_mode:
            if is_withdrawn(seat, models):
                allowed = ", ".join(models.offered()) or "-"
                raise Refusal(Code.DEFAULT_WITHDRAWN, field=role.value, seat=seat, allowed=allowed)
            defaults[role.value] = seat
    return replace(request, **defaults)
