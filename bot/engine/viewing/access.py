"""Watch links: what kind of viewer a link makes its holder, and for how long."""

import hmac
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing
from typing import TypeVar

from hustings.bot.core.terms import Terms
from hustings.bot.core.visibility import OUTSIDER, WATCHER, Viewer
from hustings.bot.engine.runtime.host import Host

ROOM_PLATFORM = "web"

T = TypeVar("T")


def viewer_with(host: Host, terms: Terms, token: str | None) -> Viewer:
    is_right = hmac.compare_digest((token or "").encode(errors="replace"), _token(host, terms).encode())
    return WATCHER if is_right else OUTSIDER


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
