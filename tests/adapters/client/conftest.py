"""A data folder of the test's own, and a server that has only the published protocol."""

import platformdirs
import pytest

from tests.support.published_server import PublishedServer


@pytest.fixture(autouse=True)
def data_folder(monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    return platformdirs.user_data_path("hustings")


@pytest.fixture
async def published():
    async with PublishedServer().running() as server:
        yield server
    assert server.violations == []
