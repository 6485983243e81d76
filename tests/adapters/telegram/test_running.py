"""Telegram's settings, its proxy, and the real `serve` command."""

import asyncio
import signal
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from hustings.bot.app.config.settings import load_settings
from hustings.bot.core.refusals import SetupError
from tests.support.process import serving
from tests.support.stage import provider_settings
from tests.support.telegram_people import text
from tests.support.telegram_server import TOKEN


@pytest.mark.parametrize(("name", "value"), [("TELEGRAM_PROXY", "ftp://proxy"), ("TELEGRAM_RELAY_COMMAND", "发言")])
def test_a_bad_setting_is_named(name, value):
    with pytest.raises(SetupError, match=f"{name} must be"):
        load_settings({name: value}, Path(".env"))


@asynccontextmanager
async def proxy_to(url, scheme):
    """Passes every connection to that one address, whatever is asked for."""
    carried, links = bytearray(), set()

    async def pipe(reader, writer):
        with suppress(ConnectionError):
            while chunk := await reader.read(65536):
                carried.extend(chunk)
                writer.write(chunk)
        writer.close()

    async def connect(reader, writer):
        links.add(asyncio.current_task())
        for answer in (b"\5\0", b"\5\0\0\1" + bytes(6)) if scheme == "socks5" else ():
            await reader.read(512)
            writer.write(answer)
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", urlsplit(url).port)
        await asyncio.gather(pipe(reader, far_writer), pipe(far_reader, writer))

    async with await asyncio.start_server(connect, "127.0.0.1", 0) as server:
        yield f"{scheme}://127.0.0.1:{server.sockets[0].getsockname()[1]}", carried
    await asyncio.wait(links, timeout=2)


@pytest.mark.parametrize("scheme", ["http", "socks5"])
async def test_polls_and_sends_go_through_the_proxy(team, stage, scheme):
    async with proxy_to(team.url, scheme) as (address, carried):
        await stage.restart(TELEGRAM_PROXY=address)
        await team.command("/help")
        await stage.stop()
    assert b"/getUpdates" in carried
    assert b"/sendMessage" in carried


async def test_serve_holds_a_debate_and_prints_no_token(telegram, provider):
    settings = provider_settings(provider) | {"TELEGRAM_TOKEN": TOKEN, "TELEGRAM_API_URL": telegram.url}
    async with serving(**settings) as server:
        await server.printed(r"t\.me/our_bot\?startgroup")
        await telegram.command((await server.printed(r"/claim \S+"))[0])
        await telegram.command("/debate Cats rounds=1")
        assert "wins" in text(await telegram.card("Verdict"))
        finished = await server.finish(signal.SIGTERM)
    assert (finished.code, TOKEN in finished.out + finished.err, "Traceback" in finished.err) == (0, False, False)
