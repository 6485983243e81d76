"""Holds every live match, and takes each up where it was after a restart."""

import asyncio
import logging
from collections import OrderedDict
from collections.abc import Awaitable, Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Protocol, TypeVar

from hustings.bot.core import decide
from hustings.bot.core.commands import Recover
from hustings.bot.core.events import MatchCreated
from hustings.bot.core.fold import replay
from hustings.bot.core.outcomes import Status
from hustings.bot.core.refusals import Refusal
from hustings.bot.core.seats import Occupant, SeatId
from hustings.bot.core.state import Match
from hustings.bot.core.terms import Terms
from hustings.bot.engine.calls.known_models import KnownModels
from hustings.bot.engine.calls.metered_caller import CallServices
from hustings.bot.engine.citations.checker import Checker
from hustings.bot.engine.citations.links import Fetcher
from hustings.bot.engine.material.items import Reader
from hustings.bot.engine.material.listening import Listening
from hustings.bot.engine.money.budget import Budget
from hustings.bot.engine.money.transcriptions import TranscriptionMeter
from hustings.bot.engine.players.agent_seats import AgentSeats
from hustings.bot.engine.players.presence import Presence
from hustings.bot.engine.policy import Address, Policy
from hustings.bot.engine.ports import Agents, Clock, Models
from hustings.bot.engine.preparation.run import prepare
from hustings.bot.engine.runtime.chat_backlogs import Chats
from hustings.bot.engine.runtime.live_match import LiveMatch, Runtime
from hustings.bot.engine.runtime.reconciler import Reconciler
from hustings.bot.engine.runtime.shared_terms import shared
from hustings.bot.engine.runtime.tasks import Tasks
from hustings.bot.engine.schedule.action_book import ActionBook
from hustings.bot.engine.setup.communities import Communities
from hustings.bot.engine.setup.pair_limits import Pairs
from hustings.bot.engine.setup.quotas import Quotas
from hustings.bot.engine.turns.play import play_turn
from hustings.bot.engine.viewing.renderings import Renderings
from hustings.bot.engine.viewing.streams import OpenStreams
from hustings.bot.engine.viewing.watch_tokens import WatchTokens
from hustings.storage.keys import Key
from hustings.storage.log import Record
from hustings.storage.records.material import Stored
from hustings.storage.store import Store

log = logging.getLogger(__name__)

HEARTBEAT_SECONDS = 5
ENDED_MATCHES_KEPT = 256

T = TypeVar("T")


class BotQueue(Protocol):
    """The arena, which is built on the host."""

    async def name_is_anothers(self, bot: Occupant) -> bool: ...

    def plays_unrated(self, bot: Occupant) -> bool: ...

    async def enter(self, bot: Occupant, address: str, sit: Callable[[LiveMatch, SeatId], Awaitable[T]]) -> T: ...


class Host:
    def __init__(
        self,
        store: Store,
        models: Models,
        agents: Agents,
        clock: Clock,
        policy: Policy,
        reader: Callable[[TranscriptionMeter], Reader],
    ) -> None:
        self.store = store
        self.models = models
        self.agents = agents
        self.clock = clock
        self.policy = policy
        self.live: dict[str, LiveMatch] = {}
        self.public_lobby: dict[str, LiveMatch] = {}  # oldest first
        self.closing = False
        self.address: Address | None = None  # once it is served over HTTP
        self.arena: BotQueue | None = None  # while it is open
        self.streams = OpenStreams()
        self._quotas = Quotas(policy)
        self.chats: dict[str, Chats] = {}  # by platform
        self.on_end: Callable[[LiveMatch], object] = lambda _live: None
        self._ended: OrderedDict[str, LiveMatch] = OrderedDict()
        self.renderings = Renderings(lambda match_id: match_id in self.live or match_id in self._ended)
        self.watch_tokens = WatchTokens(store.metadata)
        self._tasks = Tasks()
        self._changes = Tasks()  # creating and erasing, which are never left half done
        self.actions = ActionBook(store.actions, clock, self._tasks)
        self.communities = Communities(store.communities)
        self.listening = Listening(store, self.communities, clock, self._tasks)
        self.budget = Budget(models, clock, policy.budgets, self.communities)
        self.reader = reader(TranscriptionMeter(self.budget, store.ledger, clock))
        self._pairs = Pairs(clock)
        self._runtime = Runtime(store.log, clock, self.budget, self._pairs, self._reconcile)
        self.agent_seats = AgentSeats(agents, clock, policy)
        self.calls = services = CallServices(store.ledger, self.budget, KnownModels(clock), clock)
        self._reconciler = Reconciler(
            clock,
            self._tasks,
            partial(play_turn, models, self.agent_seats, store, services, policy),
            partial(prepare, models, self.reader, store, services),
        )
        fetcher = Fetcher(is_served=policy.can_resume)
        self._checker = Checker(store.log, lambda: self.reader, clock, self._tasks, fetcher)
        self.presence = Presence(clock, self._tasks, policy.offline_seconds)

    async def start(self, resume: Callable[[Terms], bool] = lambda _terms: True) -> None:
        """Take up the unfinished matches that `resume` accepts. Any others stay as they are."""
        await self._scrub()  # a crash may have come between an erasure and its scrub
        await self.watch_tokens.load()
        last_alive = float(await self.store.metadata.get("last_alive") or 0)
        stored = [self._open(record) for record in await self.store.log.load_live()]
        self.live = {live.id: live for live in stored if resume(live.state.terms)}
        self.public_lobby = {live.id: live for live in self.live.values() if live.state.terms.public}
        matches = list(self.live.values())
        for live in matches:
            self._quotas.enter(live.state.terms)
        await self.communities.load()
        await self.listening.load()
        await self.actions.start()
        await self.budget.restore(self.store.ledger, [live.state for live in matches])
        await self._pairs.restore(self.store.results, [live.state for live in matches])
        await asyncio.gather(*(live.submit(Recover(self.clock.now(), last_alive)) for live in matches))
        for live in matches:
            self._reconcile(live)
        if len(matches) == len(stored):  # otherwise the host is still down, for those left out
            self._tasks.spawn(self._keep_heartbeat())

    def begin_closing(self) -> None:
        """Start nothing more, and release all who wait on a match."""
        self.closing = True
        self._reconciler.silence()
        self.presence.silence()
        self.actions.silence()
        for live in self.live.values():
            live.wake()

    async def aclose(self) -> None:
        self.begin_closing()
        await self._changes.drain()
        await self._tasks.cancel()
        await self.agent_seats.aclose()

    def check_room_for(self, terms: Terms) -> None:
        self._quotas.check_room_for(terms)

    async def create(
        self, terms: Terms, keys: tuple[Key, ...] = (), update: str | None = None, material: Sequence[Stored] = ()
    ) -> LiveMatch:
        self.check_room_for(terms)
        events, state = decide.create(shared(terms), self.clock.now())
        # Both are counted at once, so a burst can't slip past the limits.
        if shortfall := self.budget.admit(state):
            raise Refusal(shortfall.code, **shortfall.values)
        self._quotas.enter(terms)
        events, state = self._pairs.counted(events, state)
        record = Record(events, keys, {each.digest: each.excerpt for each in material})
        return await self._changes.uninterrupted(self._create(record, state, update, material))

    async def find(self, match_id: str) -> LiveMatch | None:
        if found := self.live.get(match_id) or self._ended.get(match_id):
            return found
        record = await self.store.log.load(match_id)
        if record is None:
            return None
        loaded = self._open(record)
        if not loaded.state.ended:
            return self.live.get(match_id)
        self._remember(loaded)
        return loaded

    async def forget(self, live: LiveMatch, update: str | None = None) -> None:
        """Stop the match if need be, and erase it. Only its rows in the ledger stay."""
        await self._changes.uninterrupted(self._forget(live, update))

    async def drop_ended(self, match_ids: Collection[str]) -> None:
        """From memory, once they are erased."""
        for match_id in match_ids:
            self._ended.pop(match_id, None)
            self.renderings.forget(match_id)
        for live in [each for each in (*self.live.values(), *self._ended.values()) if each.state.terms.memory]:
            await live.drop_decisions(match_ids)

    def watch_token(self, match_id: str) -> str:
        """Lets its holder read one match, which is live or which `find` has just given."""
        live = self.live.get(match_id) or self._ended.get(match_id)
        origin = live.state.terms.origin if live else None
        return self.watch_tokens.token(match_id, origin.community if origin else None)

    async def _create(self, record: Record, state: Match, update: str | None, material: Sequence[Stored]) -> LiveMatch:
        terms = state.terms
        try:
            await self.store.log.append(state, 1, record.events, record.keys or None, update, material)
        except Exception:
            self.budget.release(terms.id)
            self._quotas.leave(terms)
            self._pairs.release(terms.id)
            raise
        live = self.live[terms.id] = LiveMatch(record, state, self._runtime)
        if terms.public:
            self.public_lobby[terms.id] = live
        log.info("%s was created.", terms.id)
        self._reconcile(live)
        return live

    async def _forget(self, live: LiveMatch, update: str | None) -> None:
        await live.stop()
        await self.listening.erase_read_by(live.state)
        self._ended.pop(live.id, None)
        await self.store.log.erase(live.id, update)
        await self.drop_ended([live.id])  # a read that was ahead of the erasure may have put it back
        log.info("%s was erased.", live.id)
        await self._scrub()

    async def _scrub(self) -> None:
        with suppress(Refusal):  # it stays owed
            await self.store.log.scrub()

    def _open(self, record: Record) -> LiveMatch:
        if isinstance(created := record.events[0], MatchCreated):
            record.events[0] = replace(created, terms=shared(created.terms))
        return LiveMatch(record, replay(record.events), self._runtime)

    def _reconcile(self, live: LiveMatch) -> None:
        if self.closing:
            return
        self._reconciler.reconcile(live)
        self.presence.reconcile(live)
        self._checker.reconcile(live)
        if live.state.status is not Status.WAITING:
            self.public_lobby.pop(live.id, None)
        if live.state.verdict and self.live.pop(live.id, None):
            live.excerpts = {}
            self.budget.release(live.id)
            self._quotas.leave(live.state.terms)
            self._pairs.note_end(live.state)
            if live.id in self.agent_seats:
                self._tasks.spawn(self.agent_seats.dismiss(live.id))
            log.info("%s ended: %s.", live.id, live.state.verdict.reason)
            self._remember(live)
            self.on_end(live)

    def _remember(self, live: LiveMatch) -> None:
        self._ended[live.id] = live
        if len(self._ended) > ENDED_MATCHES_KEPT:
            self._ended.popitem(last=False)

    async def _keep_heartbeat(self) -> None:
        """The next start measures its downtime from here. Only a lobby needs that."""
        while True:
            await self.clock.sleep(HEARTBEAT_SECONDS)
            if any(live.state.status is Status.WAITING for live in self.live.values()):
                with suppress(Refusal):  # a missed beat only makes lobbies a little longer
                    await self.store.metadata.put("last_alive", str(self.clock.now()))
