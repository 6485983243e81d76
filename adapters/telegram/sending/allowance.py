"""Keeps each chat within Telegram's flood limit. Its calls go one at a time, in the order they were asked for."""

import asyncio
import json
from collections import Counter, deque
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import asynccontextmanager
from enum import Enum, auto

from hustings.adapters.chat import rate_limit
from hustings.adapters.chat.port import ChatUnavailable, MessageRefused
from hustings.bot.engine.ports import Clock

WINDOW_SECONDS = 60
GROUP_CALLS = 20  # across its topics, sends and edits alike
PRIVATE_CALLS = 60
BURST_CALLS = 5  # in as many seconds: a chat takes about one a second
CALLS_A_SECOND = 30  # in all chats together


class Need(Enum):
    ANSWER = auto()  # to a command, so it goes ahead of other chats' cards
    CARD = auto()
    FIRST_WORDS = auto()
    MORE_WORDS = auto()


DRAFT_SHARES = {Need.FIRST_WORDS: 0.9, Need.MORE_WORDS: 0.5}  # the rest is kept for what is final


class Allowance:
    def __init__(self, clock: Clock, overall: rate_limit.RateLimiter, limit: int, spent: Iterable[float] = ()) -> None:
        self._clock = clock
        self._overall = overall
        self._limit = limit
        self._spent = deque(spent, maxlen=limit)
        self._barred_until = 0.0
        self._signs: deque[float] = deque(maxlen=GROUP_CALLS)  # when the typing indicator was shown
        self._queue = asyncio.Lock()
        self._queued: Counter[Need] = Counter()
        self._closed = False
        self._no_call = asyncio.Event()
        self._no_call.set()

    @property
    def recent(self) -> list[float]:
        return [at for at in self._spent if at + WINDOW_SECONDS > self._clock.now()]

    @property
    def idle(self) -> bool:
        return not (self._queued.total() or self.recent or self._wait())

    def bar(self, seconds: float) -> None:
        self._barred_until = self._clock.now() + seconds

    def close(self) -> None:
        self._closed = True

    async def call_ended(self) -> None:
        await self._no_call.wait()

    @asynccontextmanager
    async def turn(self, need: Need) -> AsyncIterator[None]:
        draft, taken = need in DRAFT_SHARES, len(self.recent) + self._queued.total()
        if draft and (self._wait() or self._overall.busy or taken >= self._limit * DRAFT_SHARES[need]):
            raise MessageRefused
        self._queued[need] += 1
        try:
            async with self._queue:
                while wait := self._wait():
                    if draft:
                        raise MessageRefused
                    await self._clock.sleep(wait)
                # An answer can't pass its own chat's earlier calls, so it hurries them.
                call = await self._overall.begin(lambda: self._queued[Need.ANSWER] > 0)
                if self._closed:
                    raise ChatUnavailable(WINDOW_SECONDS)
                self._no_call.clear()
                try:
                    yield
                finally:
                    self._spent.append(self._clock.now())  # the latest that Telegram can have counted it
                    self._overall.end(call)
                    self._no_call.set()
        finally:
            self._queued[need] -= 1

    async def if_quiet(self, sign: Callable[[], Awaitable[object]]) -> None:
        """A typing indicator is no message, so it has a count of its own. It never goes ahead of one."""
        now = self._clock.now()
        spent = len(self._signs) == self._signs.maxlen and self._signs[0] + WINDOW_SECONDS > now
        if spent or self._closed or self._queued.total() or self._wait() or self._overall.busy:
            return
        self._signs.append(now)
        call = await self._overall.begin()
        try:
            await sign()
        finally:
            self._overall.end(call)

    def _wait(self) -> float:
        room_at = self._spent[0] + WINDOW_SECONDS if len(self._spent) == self._limit else 0
        calm_at = self._spent[-BURST_CALLS] + BURST_CALLS * rate_limit.SECOND if len(self._spent) >= BURST_CALLS else 0
        return max(0, max(room_at, calm_at, self._barred_until) - self._clock.now())


class Allowances:
    def __init__(self, clock: Clock, saved: str | None) -> None:
        """`saved` comes from the last run, since Telegram's count outlives a restart."""
        self._clock = clock
        self._overall = rate_limit.RateLimiter(clock, CALLS_A_SECOND)
        spent = json.loads(saved or "{}")
        self._by_chat = {int(chat_id): self._new(int(chat_id), times) for chat_id, times in spent.items()}

    def saved(self) -> str:
        return json.dumps({chat_id: each.recent for chat_id, each in self._by_chat.items() if each.recent})

    def of(self, chat_id: int) -> Allowance:
        if chat_id not in self._by_chat:
            self._by_chat = {other: each for other, each in self._by_chat.items() if not each.idle}
            self._by_chat[chat_id] = self._new(chat_id)
        return self._by_chat[chat_id]

    async def close(self) -> None:
        """Start no more calls, and wait for those under way."""
        allowances = list(self._by_chat.values())
        for allowance in allowances:
            allowance.close()
        for allowance in allowances:
            await allowance.call_ended()

    def _new(self, chat_id: int, spent: Iterable[float] = ()) -> Allowance:
        return Allowance(self._clock, self._overall, PRIVATE_CALLS if chat_id > 0 else GROUP_CALLS, spent)
