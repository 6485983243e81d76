"""The pages on a stage's host."""

import aiohttp
import pytest

from hustings.bot.core.seats import Member
from hustings.bot.core.terms import Origin
from hustings.bot.engine.setup.create_match import book
from hustings.bot.engine.setup.requests import DebateRequest
from hustings.bot.engine.setup.seats.seating import Asker
from hustings.bot.engine.viewing.access import page_path


class Site:
    def __init__(self, stage):
        self._stage = stage

    def url(self, path):
        return self._stage.http.local_url + path

    def page_of(self, match_id, part="", *, token=False):
        return self.url(page_path(match_id, self._stage.host.watch_token(match_id) if token else None, part))

    async def get(self, url, **headers):
        """As a browser would ask."""
        async with aiohttp.request("GET", url, headers={"Accept": "text/html", **headers}) as response:
            return response.status, await response.text()

    async def chat_debate(self, topic, platform="chat", name="Ada", **options):
        asker = Asker(Origin(platform, f"{platform}:club", "1", Member("m", name)))
        return (await book(self._stage.host, DebateRequest(topic, **options), asker)).live


@pytest.fixture
def site(stage):
    return Site(stage)
