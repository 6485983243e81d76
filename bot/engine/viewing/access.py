"""Who may read a match, and how much of it. Every route that shows a match asks here."""

import hmac
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing
from dataclasses import dataclass, replace
from typing import TypeVar

from hustings.bot.core import events
from hustings.bot.core.format import StepKind
from hustings.bot.core.outcomes import Verdict
from hustings.bot.core.seats import SeatKind
from hustings.bot.core.state import Match, Turn
from hustings.bot.core.terms import Terms
from hustings.bot.engine.runtime.host import Host

ROOM_PLATFORM = "web"

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Viewer:
    has_token: bool

    @classmethod
    def of(cls, host: Host, terms: Terms, token: str | None) -> "Viewer":
        return cls(hmac.compare_digest((token or "").encode(errors="replace"), _token(host, terms).encode()))

    def may_read(self, terms: Terms) -> bool:
        return self.has_token or terms.origin is None or terms.public

    @property
    def sees_cost(self) -> bool:
        return self.has_token

    def sees_scores(self, state: Match) -> bool:
        """A debater never sees the scores, and any reader without the watch token could be one."""
        return self.has_token or state.ended or all(seat.kind is not SeatKind.BOT for seat in state.seats.values())

    def sees_draft(self, turn: Turn) -> bool:
        return turn.step.kind is StepKind.SPEAK

    def sees(self, state: Match, event: events.Event) -> bool:
        match event:
            case events.PermissionAsked() | events.PermissionAnswered():
                return False  # they tell of the operator's machine, and a link is made to be passed on
            case events.FactAdded():
                return self.has_token
            case events.RoundScored():
                return self.sees_scores(state)
            case _:
                return True

    def verdict_of(self, verdict: Verdict) -> Verdict:
        """A problem may name budgets and settings, and whoever stopped the match may have had no seat in it."""
        return verdict if self.has_token else replace(verdict, problem=None, stopped_by="")

    def view_of(self, state: Match) -> Match:
        """The match without what is kept from this viewer, so that nothing drawn from it can let that slip."""
        state = state._replace(permissions=(), scorecards=state.scorecards if self.sees_scores(state) else ())
        if self.has_token:
            return state
        verdict = state.verdict and self.verdict_of(state.verdict)
        return state._replace(terms=replace(state.terms, context=""), all_facts=(), verdict=verdict)


OUTSIDER = Viewer(has_token=False)  # as an outside bot is, though it has a seat


def page_path(match_id: str, token: str | None = None, part: str = "") -> str:
    return f"/watch/{match_id}{part}" + (f"?token={token}" if token else "")


def link_for_the_chat(host: Host, terms: Terms) -> str | None:
    """If the chat's members can reach it. A public match needs no token, and a debater could misuse one."""
    in_the_room = terms.origin is not None and terms.origin.platform == ROOM_PLATFORM
    if host.address is None or not (host.address.public or in_the_room):
        return None
    return host.address.url + page_path(terms.id, None if terms.public else _token(host, terms))


async def until_withdrawn(
    host: Host, terms: Terms, token: str | None, stream: AsyncGenerator[T, None]
) -> AsyncIterator[T]:
    """A stream that was opened with a token ends once that is withdrawn.

    It ends at its next event, so it must send its own keep-alives.
    """
    async with aclosing(stream):
        async for chunk in stream:
            if token and token != _token(host, terms):
                return
            yield chunk


def _token(host: Host, terms: Terms) -> str:
    return host.watch_tokens.token(terms.id, terms.origin.community if terms.origin else None)
