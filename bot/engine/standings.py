"""A running host's standings: worked out from the log, off the event loop, and kept until a result comes or goes."""

import asyncio
import hmac
from collections import defaultdict
from weakref import WeakKeyDictionary

from hustings.bot.core.refusals import Code, Refusal
from hustings.bot.engine.host import Host
from hustings.bot.report.ratings import Game, Ratings, Table, game_of
from hustings.storage.results import BATCH, Scope

PAGE_PATH = "/standings"


class _Kept:
    def __init__(self) -> None:
        self._lock = asyncio.Lock()
        self._ids: str | None = ""
        self._games: dict[str, Game | None] = {}
        self._ratings = Ratings()
        self._table = Table()

    async def table(self, host: Host, scope: Scope) -> Table:
        async with self._lock:
            if (ids := await host.store.results.ids(scope)) != self._ids:
                self._ids = None
                unread = await asyncio.to_thread(self._keep_only, ids)
                for start in range(0, len(unread), BATCH):
                    if host.closing:
                        raise Refusal(Code.STORAGE_DOWN)
                    batch = await host.store.results.read(unread[start : start + BATCH])
                    self._games.update((result.match_id, game_of(result)) for result in batch)
                self._table = await asyncio.to_thread(self._ratings.table, filter(None, self._games.values()))
                self._ids = ids
            return self._table

    def _keep_only(self, ids: str) -> list[str]:
        """Gives those that have yet to be read."""
        wanted = ids.split()
        self._games = {each: self._games[each] for each in wanted if each in self._games}
        return [each for each in wanted if each not in self._games]


_kept: WeakKeyDictionary[Host, defaultdict[Scope, _Kept]] = WeakKeyDictionary()


async def table_of(host: Host, scope: Scope) -> Table:
    # The work goes on if the caller stops waiting, and is there for the next.
    return await asyncio.shield(_kept.setdefault(host, defaultdict(_Kept))[scope].table(host, scope))


def path_for(host: Host, community: str) -> str:
    """It doesn't name the community, whose id is private."""
    return f"{PAGE_PATH}?token={_token(host, community)}"


async def scope_opened_by(host: Host, token: str) -> Scope | None:
    shown = token.encode(errors="replace")
    known = await host.store.results.communities()
    return next((Scope(each) for each in known if hmac.compare_digest(shown, _token(host, each).encode())), None)


def _token(host: Host, community: str) -> str:
    return host.watch_token(f"standings of {community}")  # no match's id has a space
