"""The browser shows times in its own zone, and who is at work."""

import asyncio
import re

from playwright.async_api import expect

from tests.adapters.web.test_room_in_chromium import entered, send
from tests.support.browser import PHONE
from tests.support.stage import TOPIC


async def test_the_room_shows_a_silent_model_at_work_and_times_in_the_browsers_zone(stage, chromium, provider):
    page = await entered(chromium, stage.room.admin_link, timezone_id="Asia/Tokyo", **PHONE)
    provider.delay = asyncio.Event()
    await send(page, f"/debate {TOPIC} con=me seconds=86400")
    await expect(page.locator("#activity")).to_have_text("Pro (claude-sonnet-5-5) is writing…")
    await send(page, "/spend")
    await expect(page.locator("#answer time")).to_have_text(re.compile(r"Jan 16, 9:00\sAM"))
    provider.delay.set()
    await expect(page.locator(".note time")).to_have_text(re.compile(r"Jan 16, 5:00\sPM"))
    await expect(page.locator(".note time")).to_be_visible()
    await expect(page.locator("#activity")).to_be_empty()

    await stage.api.session.post("/api/debate/create", json={"topic": TOPIC})
    await page.goto(stage.http.local_url)
    await expect(page.locator("time")).to_have_text(re.compile(r"Jan 15, 2027, 5:00\sPM"))
