"""An environment with no proxy or roots of its own, and a proxy to name in it."""

import os

import pytest

from tests.support.proxy import ForwardProxy, clear_proxies


@pytest.fixture(autouse=True)
def no_proxies(clean_environment):
    clear_proxies()
    for name in ("SSL_CERT_FILE", "SSL_CERT_DIR"):
        os.environ.pop(name, None)


@pytest.fixture
async def proxy():
    async with ForwardProxy().running() as proxy:
        yield proxy
