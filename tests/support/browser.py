"""Real Chromium. A test fails on a script's error, a breach of the content policy, or a request to another host."""

import shutil
from collections.abc import AsyncIterator
from urllib.parse import urlsplit

import pytest
from playwright.async_api import Browser, ConsoleMessage, Page, Route, async_playwright, expect

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
DESKTOP = {"viewport": {"width": 1280, "height": 860}}
PATIENCE_MS = 20_000
_NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")  # the lightest first
_FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


class Chromium:
    def __init__(self, browser: Browser) -> None:
        self._browser = browser
        self._tolerated: list[str] = []
        self.faults: list[str] = []

    async def page(self, **options) -> Page:
        """With cookies of its own. The options are those of Playwright's `new_context`."""
        context = await self._browser.new_context(**(DESKTOP | options))
        context.set_default_timeout(PATIENCE_MS)
        await context.route(lambda url: urlsplit(url).hostname not in ("127.0.0.1", "localhost"), self._refuse)
        context.on("console", self._on_console)
        context.on("weberror", lambda error: self.faults.append(f"A script failed: {error.error}"))
        context.on("dialog", self._on_dialog)
        return await context.new_page()

    def tolerate(self, *texts: str) -> None:
        """Console errors that this test causes: `net::ERR_` for a restart, `status of 404` for a refusal."""
        self._tolerated += texts

    def _on_console(self, message: ConsoleMessage) -> None:
        if message.type == "error" and not any(text in message.text for text in self._tolerated):
            self.faults.append(f"The console says: {message.text}")  # a breach of the policy is reported here too

    async def _on_dialog(self, dialog) -> None:
        self.faults.append(f"A dialog opened: {dialog.message}")
        await dialog.dismiss()

    async def _refuse(self, route: Route) -> None:
        self.faults.append(f"A request to another host: {route.request.url}")
        await route.abort()


@pytest.fixture
async def chromium() -> AsyncIterator[Chromium]:
    path = next(filter(None, map(shutil.which, _NAMES)), None)
    if path is None:
        pytest.skip("Needs Chromium on PATH. On Debian: apt-get install chromium-headless-shell fonts-noto-cjk")
    expect.set_options(timeout=PATIENCE_MS)
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=path, args=_FLAGS)
        watched = Chromium(browser)
        yield watched
        await browser.close()
    assert watched.faults == [], watched.faults
