"""Calls that are made together never compete for a connection."""

import asyncio

from httpcore import AsyncHTTP11Connection
from telegram import Bot

from hustings.adapters.telegram.client import TelegramSetup, connection
from tests.support.telegram_server import TOKEN


async def test_each_call_of_a_burst_gets_a_connection_at_its_first_try(telegram, monkeypatch):
    tries, send = [], AsyncHTTP11Connection.handle_async_request
    async with connection(TelegramSetup(TOKEN, telegram.url, None, "speak")) as calls:
        bot = Bot(TOKEN, f"{telegram.url}/bot", request=calls, get_updates_request=calls)
        await asyncio.gather(*(bot.get_me() for _ in range(10)))
        monkeypatch.setattr(
            AsyncHTTP11Connection, "handle_async_request", lambda self, call: tries.append(self) or send(self, call)
        )
        await asyncio.gather(*(bot.get_me() for _ in range(10)))
    assert len(tries) == len(set(tries)) == 10
