"""The doctor on models."""

import asyncio

import pytest

from hustings.adapters.models.embedded.files import DEFAULT
from tests.support.provider import KEY, Fail, Say
from tests.support.proxy import clear_proxies, far


@pytest.fixture
def claude(provider):
    return {"ANTHROPIC_API_KEY": KEY, "ANTHROPIC_BASE_URL": provider.url, "HUSTINGS_ALLOWED_MODELS": "sonnet"}


@pytest.fixture
def endpoint(provider):
    return {"OPENAI_API_KEY": KEY, "OPENAI_BASE_URL": provider.url, "HUSTINGS_MODEL": "openai:m"}


async def test_each_model_is_called_once(doctor, provider, claude, endpoint):
    printed = await doctor(**claude | endpoint, HUSTINGS_JUDGE="claude-haiku-4-5")
    assert printed.code == 0
    assert len({request.body["model"] for request in provider.requests}) == len(provider.requests) == 3
    assert "claude-haiku-4-5 answers. The test call cost $0.0032." in printed.said("ok", "Model")
    assert "price of openai:m is unknown" in printed.said("warning", "Model")
    assert "[models.NAME] in hustings.toml" in printed.said("warning", "Model")


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        (Fail(401, f"Wrong key {KEY}"), "refused the key"),
        (Fail(400, "Your credit balance is too low"), "no credit left"),
        (Fail(404), "doesn't know"),
        (Fail(400, "API key not valid. Please pass a valid API key."), "refused the key"),
        (Fail(400, "Model Not Exist"), "doesn't know"),
        (Fail(400, "anthropic-workspace-id is required"), "Cure: Set ANTHROPIC_WORKSPACE_ID"),
        (Fail(400, "You have reached your specified API usage limits."), "Cure: Raise the limit"),
        (Fail(403, "Request not allowed"), "from this region or network"),
        (Fail(403, f"No access for {KEY}"), "No access for [secret]"),
        (Fail(529), "busy or down"),
        (Fail(400, f"Not for {KEY}"), "rejected a plain call"),
    ],
)
async def test_failures_are_told_apart(doctor, provider, claude, endpoint, fault, words):
    provider.refuses = lambda body: fault
    printed = await doctor(**claude | endpoint)
    assert printed.code == 1
    assert printed.said("failed", "Model").count(words) == 2
    assert KEY not in printed.out


async def test_unreachable_and_silent(doctor, provider, claude, endpoint, closed_url, impatient):
    provider.will("ballot", Say(asyncio.Event()))
    failures = (await doctor(**claude | endpoint | {"OPENAI_BASE_URL": closed_url})).said("failed", "Model")
    assert "openai:m can't be reached" in failures
    assert "Check the connection and OPENAI_BASE_URL" in failures
    assert "did not answer in 0.9 s" in failures


async def test_a_proxy_is_named_and_not_used_for_this_machine(doctor, provider, claude, endpoint, closed_url):
    clear_proxies()
    printed = await doctor(**claude | endpoint | {"OPENAI_BASE_URL": far(provider.url)}, HTTP_PROXY=closed_url)
    assert f"through the proxy {closed_url}, from HTTP_PROXY" in printed.said("failed", "Model")
    assert "answers" in printed.said("ok", "Model")


@pytest.mark.parametrize("budget", ["MATCH", "MEMBER", "COMMUNITY", "DAILY"])
async def test_a_budget_of_nothing_spends_nothing(doctor, provider, claude, endpoint, budget):
    printed = await doctor(**claude | endpoint | {f"HUSTINGS_{budget}_BUDGET_USD": "0"})
    assert provider.requests == []
    assert printed.said("off", "Model").count(f"HUSTINGS_{budget}_BUDGET_USD is 0") == 2


async def test_no_tokens_for_unknown_prices(doctor, provider, claude, endpoint):
    printed = await doctor(**claude | endpoint, HUSTINGS_UNPRICED_TOKENS="0")
    assert "openai:m was not called" in printed.said("off", "Model")
    assert len(provider.requests) == 1


async def test_models_that_are_not_set_up(doctor, provider, monkeypatch):
    monkeypatch.setattr("hustings.adapters.models.catalogue._has_local", lambda: False)
    assert "No model is set up" in (await doctor()).said("warning", "Model")
    assert "HUSTINGS_MODEL=openai:" in (await doctor(OPENAI_BASE_URL=provider.url)).said("failed", "Model")
    failures = (await doctor(HUSTINGS_MODEL="local", HUSTINGS_JUDGE="opus")).said("failed", "Model")
    assert "Cure: Set ANTHROPIC_API_KEY" in failures
    assert "pip install" in failures


async def test_the_local_model_is_looked_for_and_not_fetched(doctor, closed_url, tmp_path):
    assert "not downloaded" in (await doctor(HF_ENDPOINT=closed_url)).said("warning", "Model")
    owner, repository, name = DEFAULT.split("/")
    file = tmp_path.joinpath("hub", f"models--{owner}--{repository}", "snapshots", "abc", name)
    file.parent.mkdir(parents=True)
    file.write_bytes(b"GGUF, but nothing that would load")
    for written in ("", f"{owner}/{repository}", str(file)):
        assert name in (await doctor(HUSTINGS_LOCAL_MODEL=written)).said("ok", "Model")
    file.write_text("<html>")
    assert "not a readable GGUF" in (await doctor()).said("failed", "Model")


async def test_named_models(doctor, provider, tmp_path):
    table = '[models.{}]\nprovider = "openai"\nmodel = "m"\nurl = "' + provider.url + '"\n{}\n'
    models = {
        "free": 'key_env = "MY_KEY"\nprice = { input = 0, output = 0 }',
        "lost": 'key_env = "LOST_KEY"',
        "bare": "price = { input = 0, output = 0 }",
    }
    (tmp_path / "hustings.toml").write_text("".join(table.format(*each) for each in models.items()))
    printed = await doctor(MY_KEY=KEY, HUSTINGS_DAILY_BUDGET_USD="0")
    assert "hustings.toml" in printed.said("ok", "Settings")
    assert "free answers" in printed.said("ok", "Model")
    assert "Set LOST_KEY" in printed.said("failed", "Model")
    assert "wants a key for bare" in printed.said("failed", "Model")
