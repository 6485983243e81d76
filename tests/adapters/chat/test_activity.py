"""While a model or the judge is at work, the chat and the watch page show it."""

import asyncio

import pytest

from hustings.adapters.chat.outbound import typing_indicator
from hustings.adapters.discord.outbound import DiscordPort
from hustings.adapters.telegram.sending.outbound import TelegramPort
from hustings.adapters.web.parts import Parts
from tests.support.clock import settle, until
from tests.support.provider import Say
from tests.support.rest import SPEECH
from tests.support.rooms import DiscordRoom, TelegramRoom
from tests.support.stage import TOPIC
from tests.support.telegram_people import FORUM


@pytest.fixture(autouse=True)
def _quick_signs(monkeypatch):
    monkeypatch.setattr(typing_indicator, "DELAY_SECONDS", 0.02)
    for port in (DiscordPort, TelegramPort):
        monkeypatch.setattr(port, "typing_seconds", 0.05)


def signs(room, words):
    """Those in the match's own thread."""
    if isinstance(room, DiscordRoom):
        return sum(call.name == "typing" and call.ids["channel_id"] in room.chat.threads for call in room.chat.calls)
    if isinstance(room, TelegramRoom):
        topics = room.chat.groups[FORUM].topics
        return sum(call.body.get("message_thread_id") in topics for call in room.chat.called("sendChatAction"))
    return sum(words in shown for shown in room.ever_shown())


async def test_a_silent_model_is_seen_to_be_at_work_and_a_person_is_not(room, stage, provider, clock):
    writing = asyncio.Event()
    provider.will("pro", Say(writing, SPEECH))
    await room.start("debate", TOPIC, rounds=1, con="me")
    live = stage.only_match

    async def check_shown(words, since):
        await until(lambda: signs(room, words) > since)
        assert words in Parts(live.state).around_the_record(clock.now(), scores_kept_back=False)["baton"]

    await check_shown("Pro (claude-sonnet-5-5) is writing", 0)
    clock.advance(5)  # the end of Telegram's burst
    writing.set()
    card = await room.card("Con has the baton")
    await settle()
    before = signs(room, "is judging")
    await settle()
    assert signs(room, "is judging") == before

    provider.delay = asyncio.Event()
    await room.reply(card, SPEECH)
    await clock.run_until(lambda: live.state.speeches[1:], step=1)
    await room.until(lambda: signs(room, "is judging") > before or clock.advance(0.1))
    await check_shown("is judging", before)
    provider.delay.set()
