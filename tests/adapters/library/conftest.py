import pytest

from tests.support.stage import provider_settings


@pytest.fixture
def models(provider, monkeypatch):
    """The provider stand-in, named in the environment."""
    for name, value in provider_settings(provider).items():
        monkeypatch.setenv(name, value)
    return provider
