"""A match's page in real Chromium."""

import asyncio
from pathlib import Path

from playwright.async_api import expect

from hustings.bot.core.commands import Pause
from tests.support.browser import PHONE
from tests.support.clock import until
from tests.support.provider import Say, ballot
from tests.support.stage import QUESTION, TOPIC

REST = " and then goes on for long enough to count as a whole speech."
HOSTILE = '"><script>alert(1)</script><img src=x onerror=alert(2)> [a](javascript:alert(3))'
HOSTILE_NAME = "<img src=x onerror=alert(4)>[b](javascript:alert(5))<script>"


async def test_a_live_debate_comes_through_a_reload_and_a_restart_in_mid_speech(site, stage, provider, chromium, clock):
    chromium.tolerate("net::ERR_")
    more, after_restart = asyncio.Event(), asyncio.Event()
    provider.will("con", Say("Con **begins**", more, " and adds", asyncio.Event()), Say("Anew", after_restart, REST))
    live = await site.chat_debate(TOPIC, rounds=2)
    page = await chromium.page()
    await page.goto(site.page_of(live.id, token=True))
    drafts = page.locator("#drafts")
    await expect(drafts.locator("strong")).to_have_text("begins")
    await expect(page.locator("#baton")).to_contain_text(f"Con ({live.state.seats['con'].name}) is writing")

    clock.advance(30)
    await page.reload()
    await expect(drafts).to_contain_text("Con begins")
    await expect(page.get_by_role("timer")).to_contain_text("1:2")
    more.set()
    await expect(drafts).to_contain_text("Con begins and adds")
    await expect(page.get_by_role("status")).to_be_empty()

    await stage.stop()
    await expect(page.locator("#offline")).to_be_visible()
    await stage.start()
    await expect(drafts.locator(".prose")).to_have_text("Anew")
    await expect(page.locator("#offline")).to_be_hidden()
    after_restart.set()
    await expect(page.locator("#outcome")).to_contain_text("wins, 15.0 to 12.6")
    await expect(page.get_by_role("status")).to_contain_text("wins")
    await expect(page.get_by_role("img", name="Round 2: Pro 7.5, Con 6.3")).to_be_visible()
    await expect(page.locator("#record article")).to_have_count(6)
    await expect(drafts).to_be_empty()

    plain = await chromium.page(java_script_enabled=False)
    await plain.goto(page.url)
    for part in ("#record", "#outcome", "#seats", "#standing", "#status"):
        assert await page.inner_html(part) == await plain.inner_html(part)
    async with plain.expect_download() as download:
        await plain.get_by_role("link", name="Download the report").press("Enter")
    assert "Anew and then" in Path(await (await download.value).path()).read_text()


async def test_a_brainstorm_in_chinese_on_a_phone(site, stage, provider, chromium):
    provider.will("position", Say("**先试点**", go_on := asyncio.Event(), "\n- 成本可控\n- 风险较小"))
    live = await stage.brainstorm("我们要不要用 Rust 重写应用？", rounds=1)
    page = await chromium.page(**PHONE)
    await page.goto(site.page_of(live.id))
    await expect(page.locator("#drafts")).to_contain_text("先试点")
    go_on.set()
    await expect(page.locator("#outcome")).to_contain_text("共识")
    await expect(page.locator("#record li", has_text="成本可控")).to_have_count(1)
    await expect(page.locator("#status")).to_have_text("已结束")
    assert await page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]


async def test_hostile_text_stays_text_and_scores_fill_in_at_the_end(site, stage, provider, chromium):
    provider.will("ballot", *[ballot().replace("The pro reason.", HOSTILE_NAME)] * 2)
    created = await stage.api.create(topic=HOSTILE, con="sonnet", judge="sonnet", total_rounds=2)
    provider.will("con", Say(HOSTILE, go_on := asyncio.Event()))
    page = await chromium.page(**PHONE)

    async def stays_text():
        assert await page.locator("main :is(script, img, [onerror], [href^=javascript]), [src=x]").count() == 0
        assert await page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]

    await page.goto(site.url("/"))
    await stays_text()
    await page.get_by_role("link", name=HOSTILE).click()
    await expect(page.locator("h1")).to_have_text(HOSTILE)
    bot = await stage.api.join(created["debate_id"], HOSTILE_NAME)
    await bot.speak(HOSTILE + " " + "W" * 200)
    await expect(page.locator("#drafts")).to_contain_text(HOSTILE)
    await stays_text()
    go_on.set()
    await expect(page.locator("#record h2")).to_have_count(2)
    await expect(page.locator(".scorecard")).to_have_count(0)
    await bot.play()
    for _ in ("live", "reloaded"):
        await expect(page.locator("#outcome")).to_contain_text(HOSTILE_NAME)
        headings = [f"Pro · {HOSTILE_NAME}", "Con · claude", "Scorecard"] * 2
        await expect(page.locator("#record h3")).to_contain_text(headings)
        await expect(page.locator("#record h3")).to_have_count(6)
        await stays_text()
        await page.reload()
    assert await page.get_attribute("[property='og:title']", "content") == HOSTILE
    assert HOSTILE_NAME in await page.get_attribute("[name=description]", "content")


async def test_a_pause_stops_the_clock_and_an_erased_match_says_so(site, stage, provider, chromium, clock):
    chromium.tolerate("status of 404")
    provider.will("frame", Say("Quokkas", asyncio.Event()))
    live = await stage.brainstorm(QUESTION)
    page = await chromium.page()
    await page.goto(site.page_of(live.id))
    await until(lambda: live.drafts and live.drafts[1].text)
    await live.submit(Pause(clock.now()))
    await expect(page.locator("#status")).to_have_text("Paused")
    await expect(page.locator("[data-left]")).to_have_count(0)
    await stage.host.forget(live)
    await expect(page.locator("h1")).to_contain_text("This match was erased")
    assert "Rust" not in await page.inner_text("body") + await page.title()
    await page.reload()
    await expect(page.locator("main")).to_contain_text("may have been erased")
