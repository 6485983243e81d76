"""Long polling that stores each update before it confirms it, so that a crash loses none."""

import logging
from collections.abc import Awaitable, Callable
from datetime import timedelta

from telegram import Bot, Update
from telegram.error import Conflict, InvalidToken, RetryAfter, TelegramError

from hustings.adapters.telegram.chats import PLATFORM
from hustings.adapters.telegram.sending.outbound import seconds_of
from hustings.bot.core.refusals import Refusal
from hustings.bot.engine.ports import Clock
from hustings.storage.records.inbox import Inbox

log = logging.getLogger(__name__)

POLL_SECONDS = 30
FIRST_WAIT_SECONDS = 1
LONGEST_WAIT_SECONDS = 60
CALM_SECONDS = 600  # two pollers win by turns, so one good poll doesn't mean that a trouble is over
KINDS = (Update.MESSAGE, Update.EDITED_MESSAGE, Update.CALLBACK_QUERY, Update.MY_CHAT_MEMBER)

_SECOND_POLLER = (
    "Another program is polling Telegram with TELEGRAM_TOKEN, and takes some of this bot's messages. "
    "Stop it, or give each program a bot of its own"
)
_WEBHOOK = (
    "This Telegram bot has a webhook, which takes all its messages. Give Hustings a bot of its own, or remove the "
    "webhook by opening https://api.telegram.org/bot<TELEGRAM_TOKEN>/deleteWebhook"
)
_STORAGE_DOWN = "Telegram's updates can't be stored, so they wait with Telegram. Check the database's disk"


class Poller:
    def __init__(
        self,
        bot: Bot,
        inbox: Inbox,
        clock: Clock,
        report: Callable[[bool], Awaitable[None]],
        advise: Callable[[TelegramError], str],
    ) -> None:
        self._bot = bot
        self._inbox = inbox
        self._clock = clock
        self._report = report
        self._advise = advise
        self._offset: int | None = None
        self._troubles: dict[str, float] = {}  # when each was last met

    async def run(self, take_up: Callable[[], Awaitable[None]]) -> None:
        """Until the token is refused. `take_up` is called whenever the inbox may hold something new."""
        connected, reconnected, stored, wait = False, False, True, FIRST_WAIT_SECONDS
        while True:
            try:
                if stored:
                    await take_up()
                    stored = False
                if reconnected:  # only now, with what was said meanwhile taken up
                    await self._report(True)
                stored = await self._poll(POLL_SECONDS if connected else 0)
            except InvalidToken:
                raise
            except (TelegramError, Refusal) as error:
                connected = reconnected = False
                await self._report(False)
                self._complain(error)
                await self._clock.sleep(seconds_of(error) if isinstance(error, RetryAfter) else wait)
                wait = min(wait * 2, LONGEST_WAIT_SECONDS)
            else:
                wait = FIRST_WAIT_SECONDS if connected else wait
                reconnected, connected = not connected, True

    async def _poll(self, seconds: int) -> bool:
        updates = await self._bot.get_updates(self._offset, timeout=timedelta(seconds=seconds), allowed_updates=KINDS)
        if updates:
            payloads = {f"{PLATFORM}:{self._bot.id}:{update.update_id}": update.to_json() for update in updates}
            await self._inbox.add(PLATFORM, payloads, self._clock.now())
        # After a quiet week the ids start again anywhere, so an offset is kept no longer than it is needed.
        self._offset = updates[-1].update_id + 1 if updates else None
        return bool(updates)

    def _complain(self, error: TelegramError | Refusal) -> None:
        if isinstance(error, Conflict):
            trouble = _WEBHOOK if "webhook" in error.message.lower() else _SECOND_POLLER
        else:
            trouble = _STORAGE_DOWN if isinstance(error, Refusal) else self._advise(error)
        now = self._clock.now()
        log.debug("Polling Telegram failed: %s", error)
        if now - self._troubles.get(trouble, -CALM_SECONDS) >= CALM_SECONDS:
            log.warning("%s. Hustings keeps trying.", trouble)
        self._troubles = {each: met for each, met in self._troubles.items() if now - met < CALM_SECONDS}
        self._troubles[trouble] = now
