"""Many chats at once, through the real clients, against stand-ins that enforce every rate limit."""

import asyncio

import pytest

from hustings.adapters.chat import rate_limit
from hustings.adapters.chat.outbound.publishers import Publishers
from hustings.adapters.chat.port import Card, MessageRefused
from tests.support.clock import until
from tests.support.discord_limits import Buckets
from tests.support.strict_chats import BURST_CALLS, StrictDiscord, StrictTelegram
from tests.support.telegram_people import Group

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


async def test_a_burst_in_one_chat_is_spread_out_and_none_of_it_is_refused(crowd, clock, monkeypatch):
    chat, port, places = crowd
    monkeypatch.setattr(rate_limit, "SECOND", 1)
    monkeypatch.setattr(rate_limit, "HUNG_SECONDS", 1000)
    chat.buckets = Buckets(haste=20)  # Discord's are waited for in real time
    cards = {str(number): Card("A card", str(number)) for number in range(2 * BURST_CALLS + 1)}
    sends = asyncio.gather(*(port.send(places[0], card, key, None) for key, card in cards.items()))
    await clock.run_until(sends.done)
    assert (len(set(sends.result())), chat.too_fast) == (len(cards), [])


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
