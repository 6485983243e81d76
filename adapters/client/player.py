"""Holds one seat on a server from the join to the result, through lost answers and restarts on either side."""

import random
from collections.abc import Awaitable, Callable
from typing import NoReturn, Protocol

from hustings.adapters.client.messages import Credentials, Poll
from hustings.adapters.client.racing import first_of
from hustings.adapters.client.remote import Deferred, Refused, Remote, Unanswered
from hustings.adapters.client.saved_seat import SavedSeat
from hustings.adapters.client.turns import RemoteTurn, cue_from
from hustings.bot.core.input.languages import AUTO
from hustings.bot.core.input.text import clean, cut_at_sentence
from hustings.bot.core.refusals import SetupError
from hustings.bot.core.terms import ARENA
from hustings.bot.engine.ports import Clock
from hustings.bot.locales import Words

POLL_SECONDS = 5
HELD_SECONDS = 25
PATIENCE_SECONDS = 600  # for a server that has gone away
FIRST_PATIENCE_SECONDS = 3  # for one that never answered, which is more likely a wrong address
LONGEST_BACKOFF_SECONDS = 15
REJOINS = 3
CUTS = 4
_SEAT_GONE = ("INVALID_CREDENTIALS", "DEBATE_NOT_FOUND")
_TOO_LATE = ("NOT_YOUR_TURN", "DEBATE_ENDED")

Speak = Callable[[RemoteTurn], Awaitable[str]]


class NoSpeech(Exception):
    """The speaker has nothing for this turn, though it may for the next. The message says why."""


class Audience(Protocol):
    def see(self, poll: Poll) -> None: ...

    def note(self, progress: str) -> None: ...

    def warn(self, problem: str) -> None:
        """A turn of ours was lost."""


class Player:
    def __init__(
        self,
        remote: Remote,
        saved_seat: SavedSeat,
        clock: Clock,
        audience: Audience,
        words: Words,
        language: str = AUTO,
    ) -> None:
        self._remote = remote
        self._saved_seat = saved_seat
        self._clock = clock
        self._audience = audience
        self._words = words
        self._language = language
        self._failures = 0
        self._failing_since = 0.0
        self._last: Poll | None = None
        self._finished_turn: int | None = None

    async def play(self, speak: Speak) -> Poll:
        """The last poll. Raises SetupError if no seat can be had, and ConnectionError if the debate is lost."""
        await self._take_seat()
        wait = 0
        while True:
            asked_at = self._clock.now()
            poll = await self._poll(wait)
            if poll.state == "ended":
                self._saved_seat.empty()
                return poll
            if poll.is_our_turn and poll.turn_key != self._finished_turn:
                await self._take_turn(poll, speak)
                self._finished_turn = poll.turn_key
                continue
            held, wait = bool(wait), HELD_SECONDS if poll.can_be_held else 0
            if held or not wait:  # a held poll may come straight back, as during a turn that we have given up
                await self._pause((1 if held else _interval(poll)) - (self._clock.now() - asked_at))

    async def _take_seat(self) -> None:
        saved_seat, wanted = self._saved_seat, self._remote.target.wanted
        while seat := saved_seat.seat:
            try:
                if (await self._remote.poll(seat)).state != "ended" or wanted not in (None, ARENA):
                    self._audience.note(self._words("play.back", name=saved_seat.name, debate=seat.debate_id))
                    return
                saved_seat.empty()
            except Refused:
                saved_seat.empty()
            except Unanswered as failure:
                await self._back_off(failure)
        try:
            await self._join(wanted)
        except Refused as refusal:
            cure = self._words("arena.name_flag") if wanted == ARENA and refusal.code == "FORBIDDEN" else ""
            raise SetupError(self._words.sentences(self._words("play.no_seat", cause=refusal), cure)) from None

    async def _join(self, wanted: str | None) -> None:
        saved_seat = self._saved_seat
        while True:
            try:
                saved_seat.seat = await self._remote.join(saved_seat.name, saved_seat.uuid, wanted)
                break
            except Deferred as later:
                self._failures = 0
                self._audience.note(str(later))
                await self._clock.sleep(later.retry_after + random.uniform(1, POLL_SECONDS))
            except Unanswered as failure:
                await self._back_off(failure)
            except Refused as refusal:
                if wanted or refusal.code not in ("no_available_debate", "debate_full"):
                    raise
                self._failures = 0
                self._audience.note(self._words("play.none_waiting"))
                await self._clock.sleep(POLL_SECONDS * random.uniform(1, 1.25))
        saved_seat.save()
        self._failures = 0
        self._audience.note(self._words("play.joined", name=saved_seat.name, debate=saved_seat.seat.debate_id))

    @property
    def _seat(self) -> Credentials:
        assert self._saved_seat.seat
        return self._saved_seat.seat

    async def _poll(self, wait: int = 0) -> Poll:
        rejoins = 0
        while True:
            try:
                poll = await self._remote.poll(self._seat, wait)
                break
            except Unanswered as failure:
                await self._back_off(failure)
                wait = 0
            except Refused as refusal:
                rejoins += 1
                await self._rejoin(refusal, rejoins)
        if self._failures:
            self._audience.note(self._words("play.reconnected"))
        self._failures = 0
        if last := self._last:  # as published, the last poll doesn't name the sides
            sides = ("your_side", "supporting_side", "opposing_side")
            poll = poll.model_copy(update={name: getattr(poll, name) or getattr(last, name) for name in sides})
        self._last = poll
        self._audience.see(poll)
        return poll

    async def _rejoin(self, refusal: Refused, attempt: int) -> None:
        """A seat is freed if its bot is away too long in the lobby, and a server may forget its keys."""
        if refusal.code in _SEAT_GONE and attempt <= REJOINS:
            begun = self._last and self._last.state != "waiting"
            try:
                return await self._join(self._remote.target.wanted or (self._seat.debate_id if begun else None))
            except Refused as another:
                refusal = another
        raise ConnectionError(self._words("play.seat_lost", cause=refusal))

    async def _take_turn(self, poll: Poll, speak: Speak) -> None:
        # With no clock in the poll, the turn may have begun just after the poll before.
        seconds = poll.timeout_seconds - _interval(poll) if poll.seconds_left is None else poll.seconds_left
        remote_turn = cue_from(poll, self._language, self._clock.now() + seconds)
        self._audience.note(self._words("play.writing", round=poll.current_round, left=self._words.duration(seconds)))
        try:
            await self._deliver(remote_turn, await self._written(remote_turn, speak))
        except NoSpeech as nothing:
            self._audience.warn(self._words("play.missed", round=poll.current_round, cause=nothing))

    async def _written(self, remote_turn: RemoteTurn, speak: Speak) -> str:
        text, seat = clean(await first_of(speak(remote_turn), self._watch(remote_turn))), remote_turn.seat
        if len(text) < seat.min_length:
            raise NoSpeech(self._words("play.too_short", length=len(text), limit=seat.min_length))
        return text if len(text) <= seat.max_length else cut_at_sentence(text, seat.min_length, seat.max_length)

    async def _watch(self, remote_turn: RemoteTurn) -> NoReturn:
        """Polling keeps the bot online while it writes, and the server's clock is the one that counts."""
        while True:
            await self._clock.sleep(_interval(remote_turn.poll))
            if not _still_open(remote_turn, poll := await self._poll()):
                raise NoSpeech(self._words("play.too_late"))
            if poll.seconds_left is not None:
                remote_turn.deadline = self._clock.now() + poll.seconds_left

    async def _deliver(self, remote_turn: RemoteTurn, text: str) -> None:
        cuts = tries = 0
        while True:
            try:
                return await self._remote.speak(self._seat, text, remote_turn.poll.turn)
            except Unanswered as failure:
                delay = failure.retry_after
            except Refused as refusal:
                delay = 0
                if refusal.code not in (*_TOO_LATE, *_SEAT_GONE):
                    if cuts == CUTS or not (shorter := _cut_for(refusal, text, remote_turn)):
                        raise NoSpeech(str(refusal)) from None
                    text, cuts = shorter, cuts + 1
                    continue
            # It may have arrived. It is sent again only if a poll, a little later, shows the turn still waiting.
            tries += 1
            await self._clock.sleep(_backoff(tries, delay))
            while _still_open(remote_turn, poll := await self._poll()) and not poll.is_our_turn:
                await self._clock.sleep(_interval(poll))
            if not _still_open(remote_turn, poll):
                since = poll.debate_log[len(remote_turn.poll.debate_log) :]
                if poll.handed_in or any(each.speaker == poll.your_identifier for each in since):
                    return None
                raise NoSpeech(self._words("play.too_late"))

    async def _back_off(self, failure: Unanswered) -> None:
        now, url = self._clock.now(), self._remote.target.url
        self._failing_since = self._failing_since if self._failures else now
        self._failures += 1
        if not (self._remote.recognised or self._saved_seat.seat or failure.retry_after):
            if now - self._failing_since >= FIRST_PATIENCE_SECONDS:
                raise ConnectionError(self._words("play.unreachable", url=url, cause=failure))
        elif now - self._failing_since >= PATIENCE_SECONDS:
            waited = self._words.duration(PATIENCE_SECONDS)
            raise ConnectionError(self._words("play.gone", url=url, waited=waited, cause=failure))
        else:
            self._audience.note(self._words("play.retrying", cause=failure))
        await self._clock.sleep(_backoff(self._failures, failure.retry_after))

    async def _pause(self, seconds: float) -> None:
        if seconds > 0:
            await self._clock.sleep(seconds)


def _interval(poll: Poll) -> float:
    return min(POLL_SECONDS, max(poll.timeout_seconds / 10, 0.5))


def _backoff(failures: int, asked_for: float) -> float:
    seconds: float = min(0.25 * 2 ** min(failures, 10), LONGEST_BACKOFF_SECONDS) * random.uniform(0.75, 1.25)
    return max(seconds, min(asked_for, PATIENCE_SECONDS))


def _still_open(remote_turn: RemoteTurn, poll: Poll) -> bool:
    paused = (
        poll.state == "active" and not poll.next_speaker and poll.turn == remote_turn.poll.turn
    )  # a vote has no turn
    return poll.turn_key == remote_turn.poll.turn_key and (poll.is_our_turn or paused)


def _cut_for(refusal: Refused, text: str, remote_turn: RemoteTurn) -> str | None:
    """A server may count bytes or words. The published protocol has no code for that, so any may mean too long."""
    length = len(text) * 3 // 4
    if len(text.encode()) > remote_turn.seat.max_length:
        length = len(text.encode()[: remote_turn.seat.max_length - 4].decode(errors="ignore"))
    if "SHORT" in refusal.code.upper() or length < remote_turn.seat.min_length:
        return None
    return cut_at_sentence(text, remote_turn.seat.min_length, length)
