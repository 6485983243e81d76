"""The library's client, which `hustings play` uses too, and model downloads, behind a proxy."""

import asyncio
import os
from contextlib import aclosing

import huggingface_hub.constants
import pytest
from aiohttp import web

from hustings.adapters.client.address import read_target
from hustings.adapters.client.remote import Remote, Unanswered
from hustings.adapters.models.embedded import files
from hustings.adapters.models.embedded.files import LocalSetup
from hustings.bot.core.refusals import Refusal
from hustings.bot.locales import Words
from tests.support.proxy import FAR, ForwardProxy, far
from tests.support.server import on_loopback

UUID = "7d444840-9dc0-41d2-b245-5ffdce74fad2"
MODEL = "someone/model/model.gguf"


async def join(url, debate_id):
    async with aclosing(Remote(read_target(url, None, Words()), Words())) as remote:
        return await remote.join("alpha", UUID, debate_id)


@pytest.mark.parametrize("scheme", ["http", "socks"])
async def test_a_bot_joins_through_a_proxy_or_is_told_of_it(stage, scheme):
    url, debate_id = stage.http.local_url, (await stage.api.create())["debate_id"]
    async with ForwardProxy(("ann", "s3cret")).running() as proxy:
        os.environ["ALL_PROXY"] = f"{scheme}://ann:mistyped@{proxy.address}"
        assert (await join(url, debate_id)).debate_id == debate_id
        with pytest.raises(Unanswered, match=f"through the proxy .*//{proxy.address}, from ALL_PROXY") as failure:
            await join(far(url), debate_id)
        os.environ["ALL_PROXY"] = f"{scheme}://ann:s3cret@{proxy.address}"
        assert (await join(far(url), debate_id)).debate_id == debate_id
    assert (proxy.asked, "mistyped" in str(failure.value)) == ([(scheme, FAR)], False)


@pytest.fixture
async def hub(tmp_path, monkeypatch):
    """It offers its file by Xet too, as the real one does, but serves it only by HTTP."""

    async def serve(request):
        if "/resolve/" not in request.path:
            return web.Response(status=404)
        xet = {"X-Xet-Hash": "b" * 64, "X-Xet-Refresh-Route": f"{url}/xet"}
        return web.Response(body=b"GGUF", headers={"X-Repo-Commit": "a" * 40, "ETag": '"etag"', **xet})

    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setenv("HF_HUB_DISABLE_IMPLICIT_TOKEN", "1")
    app = web.Application()
    app.router.add_get("/{path:.*}", serve)
    async with on_loopback(app) as url:
        yield url


async def download(url, folder):
    return (await asyncio.to_thread(files.fetch, MODEL, LocalSetup(folder, hub_url=url))).read_bytes()


@pytest.mark.parametrize(("named", "asked"), [(far, {("socks", FAR)}), (str, set())])
async def test_a_download_takes_the_proxy_unless_its_mirror_is_on_this_machine(hub, proxy, tmp_path, named, asked):
    os.environ.update(all_proxy=f"socks://{proxy.address}/", no_proxy="fd12:3456::/48")
    assert (await download(named(hub), tmp_path), set(proxy.asked)) == (b"GGUF", asked)


@pytest.mark.parametrize("scheme", ["http", "socks5"])
async def test_a_failed_download_names_the_proxy(hub, tmp_path, caplog, scheme):
    async with ForwardProxy(("ann", "other")).running() as proxy:
        os.environ["ALL_PROXY"] = f"{scheme}://ann:s3cret@{proxy.address}"
        with pytest.raises(Refusal) as refusal:
            await download(far(hub), tmp_path)
    for said in (Words().problem(refusal.value.problem), caplog.text):
        assert (f"the proxy {scheme}://{proxy.address}, from ALL_PROXY" in said, "s3cret" in said) == (True, False)


async def test_the_hubs_offline_switch_still_holds(hub, proxy, tmp_path, monkeypatch):
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)
    os.environ["ALL_PROXY"] = proxy.address
    with pytest.raises(Refusal):
        await download(far(hub), tmp_path)
    assert proxy.asked == []
