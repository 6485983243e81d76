from contextlib import AsyncExitStack, aclosing
from dataclasses import dataclass

import pytest

from hustings.adapters.models.catalogue import Catalogue
from hustings.adapters.models.remote import model, services
from hustings.bot.app.config.settings import load_settings
from hustings.bot.core.refusals import Refusal
from hustings.bot.engine.ports import Prompt, ProviderError, Usage
from tests.support.provider import KEY
from tests.support.wire_services import Service


@dataclass
class Called:
    outcome: object  # a Finish, or what was raised
    text: str
    usage: Usage


class Models:
    """Real adapters, each kept for the whole test, as a host keeps them."""

    def __init__(self, stack, url, folder):
        self.environment = {"ANTHROPIC_API_KEY": KEY, "OPENAI_API_KEY": KEY}
        self.at(url)
        self._stack, self._folder, self._catalogue = stack, folder, None

    def at(self, url):
        self.environment |= {"ANTHROPIC_BASE_URL": url, "OPENAI_BASE_URL": url}

    async def get(self, name="openai:m"):
        if not self._catalogue:
            setup = load_settings(self.environment, self._folder / ".env").models
            self._catalogue = await self._stack.enter_async_context(aclosing(Catalogue(setup)))
        return self._catalogue.get(name)

    async def call(self, name="openai:m", task="Speak.", **options):
        prompt, usage, pieces = Prompt("Be brief.", (), task, 2200, **options), Usage(), []
        try:
            outcome = await (await self.get(name)).stream(prompt, usage, pieces.append)
        except (Refusal, ProviderError) as error:
            outcome = error
        return Called(outcome, "".join(pieces), usage)


@pytest.fixture
async def service():
    async with Service().running() as service:
        yield service


@pytest.fixture
async def models(service, tmp_path):
    async with AsyncExitStack() as stack:
        yield Models(stack, service.url, tmp_path)


@pytest.fixture
def known_as(monkeypatch):
    """The stand-in is taken for the service at that address."""
    return lambda url: monkeypatch.setattr(model, "service_at", lambda _: services.service_at(url))
