"""Many chats at once, through the real clients, against stand-ins that enforce every rate limit."""

import asyncio

import aiohttp
import pytest

from hustings.adapters.chat import rate_limit
from hustings.adapters.chat.outbound.publishers import Publishers
from hustings.adapters.chat.port import Card, MessageRefused
from tests.support import discord_server, telegram_server
from tests.support.clock import until
from tests.support.discord_people import CHANNEL
from tests.support.strict_chats import StrictDiscord, StrictTelegram
from tests.support.telegram_people import GROUP, Group

CHATS = 70


@pytest.fixture(params=["discord", "telegram"])
async def crowd(request, clock, stage, monkeypatch, starts_the_stage):
    """The stand-in, the host's port to it, and the places that it has."""
    ports, make = [], Publishers.__init__
    monkeypatch.setattr(Publishers, "__init__", lambda self, host, port: ports.append(port) or make(self, host, port))
    if request.param == "discord":
        chat, places = StrictDiscord(clock), [str(1000 + number) for number in range(CHATS)]
        chat.channels |= {place: {"id": place, "type": 0, "name": place, "position": 0} for place in places}
    else:
        chat, places = StrictTelegram(clock), [str(-1000 - number) for number in range(CHATS)]
        chat.groups |= {int(place): Group("group") for place in places}
    async with chat.running():
        setattr(stage, request.param, chat)
        await stage.restart()
        clock.advance(2)
        yield chat, ports[-1], places
        await stage.stop()


def sending(port, places):
    return [asyncio.create_task(port.send(place, Card("A card", "Its words"), place, None)) for place in places]


async def test_the_stand_ins_refuse_a_burst_in_one_chat(clock):
    async with (
        StrictDiscord(clock).running() as discord,
        StrictTelegram(clock).running() as telegram,
        aiohttp.ClientSession(headers={"Authorization": f"Bot {discord_server.TOKEN}"}) as session,
    ):
        for url, body in (
            (f"{discord.api_url}/channels/{CHANNEL}/messages", {"json": {"content": "Hi", "allowed_mentions": {}}}),
            (f"{telegram.url}/bot{telegram_server.TOKEN}/sendMessage", {"data": {"chat_id": GROUP, "text": "Hi"}}),
        ):
            statuses = []
            for wait in (0, 0, 0, 0, 0, 4, 1):
                clock.advance(wait)
                async with session.post(url, **body) as response:
                    statuses.append(response.status)
            assert statuses == [200] * 5 + [429, 200]


async def test_unpaced_calls_are_refused(crowd):
    chat, port, places = crowd
    sends = sending(port, places)
    await until(lambda: chat.too_fast)
    assert set(chat.too_fast) <= {"global", "overall"}
    for send in sends:
        send.cancel()
    await asyncio.gather(*sends, return_exceptions=True)


async def test_paced_calls_all_arrive_and_drafts_give_way(crowd, clock, monkeypatch):
    chat, port, places = crowd
    monkeypatch.setattr(rate_limit, "SECOND", 1)
    monkeypatch.setattr(rate_limit, "HUNG_SECONDS", 1000)  # the clock runs ahead of a slow machine
    sends = sending(port, places[1:])
    await until(lambda: sum(send.done() for send in sends) >= 10)
    with pytest.raises(MessageRefused):
        await port.send(places[0], Card("A draft", "Its words", draft=True), "draft", None)
    await clock.run_until(lambda: all(send.done() for send in sends), step=0.1)
    assert all(send.result() for send in sends)
    assert chat.too_fast == []
