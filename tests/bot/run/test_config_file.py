"""`hustings.toml`, as people save it, and the models that it names."""

import codecs
from decimal import Decimal
from pathlib import Path

import pytest

from hustings.adapters.models.catalogue import Catalogue
from hustings.bot.app.config.settings import load_settings
from hustings.bot.core.refusals import Code, Refusal, SetupError
from hustings.bot.engine.ports import Usage
from hustings.bot.formats.public_names import Role
from tests.support.process import HUSTINGS, run
from tests.support.provider import KEY

CLEAN = """# 团队的模型
[models."策略者🎯"]
model = "deepseek-flash"
url = "http://127.0.0.1:9"
key_env = "TEAM_KEY"
price = { input = 0.27, output = 1.10, cache_read = 0.07 }
"""


def load(content, **environment):
    Path("hustings.toml").write_bytes(content if isinstance(content, bytes) else content.encode())
    return load_settings(environment, Path(".env"))


@pytest.mark.parametrize(
    "saved",
    [
        codecs.BOM_UTF8 + CLEAN.replace("\n", "  \r\n").encode(),
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        CLEAN.replace('"', "'").rstrip(),
        CLEAN.replace("0.27", '"$0.27"').replace('"TEAM_KEY"', '"$TEAM_KEY"').replace(':9"', ':9/v1/ "'),
        CLEAN + 'provider = "OpenAI"\n',
    ],
    ids=range(5),
)
def test_it_gives_the_same_however_it_was_saved(saved):
    settings = load(saved, TEAM_KEY="s3cret")
    assert settings == load(CLEAN, TEAM_KEY="s3cret")
    model = settings.models.named["策略者🎯"]
    assert (model.model_id, model.url, model.key) == ("deepseek-flash", "http://127.0.0.1:9/v1", "s3cret")
    assert model.price.of(Usage(10**6, 10**6, 10**6)) == Decimal("1.44")
    assert "s3cret" in settings.secrets


@pytest.mark.parametrize(
    ("saved", "named"),
    [
        (
            CLEAN.replace("🎯", "").encode("gbk"),
            r"^hustings.toml is not in UTF-8. Save it again with the encoding UTF-8.$",
        ),
        ("[models.a]\nmodel = “x”", r"^hustings.toml is not valid TOML: .*line 2, column 9"),
        ("[models.策略者]", "line 1, column 9"),
        ("[models.a]\nmodel = s3cret\n", "line 2"),
        ('[models.a]\nmodel = "s3cret\n', "line 2"),
        ("[models.a]\n[models.a]", "twice .*line 2"),
        ("[models.a]\n[models.A]", "capitals don't tell"),
        ("[models.gpt-4.1]\nmodel = 'x'", r'\[models."gpt-4.1"\]'),
        ("[model.a]", "model is not known. Did you mean models"),
        ("[models]\nurl = 'x'", r"as in \[models.NAME\]"),
        ("[[models]]\nname = 'a'", "single brackets"),
        ("[models.a]\napi_key = 's3cret'", r"under \[models.a\]: api_key is not known.* \.env"),
        ("[models.a]\nkey_env = 'sk-s3cret'", "The key itself goes in .env"),
        ("[models.a]\nprovider = 'ollama'", '"openai", which also serves'),
        ("[models.a]\nurl = 'localhost:11434'", "url must be a URL"),
        ("[models.a]\nprice.inptu = 3", "Did you mean input"),
        ("[models.a]\nprice = 3", "price must be a table"),
        ("[models.a]\nprice.input = 3", r"under \[models.a.price\]: output is missing"),
        ("[models.a]\nprice.input = 0,27", "line 2, column 16"),
        *((f"[models.a]\nprice.input = {rate}", "of a million tokens") for rate in ("-1", "nan", "3e-6", "true")),
        ("[models.a]\nurl = ''", "not empty"),  # or its speeches would go to the provider's own address
        ("[models.me]", "already means"),
        ("[models.sonnet]", "write claude-sonnet-5-5"),
        ("[models.'qwen3:8b']", "no spaces, quotes, commas or colons"),
    ],
)
def test_a_fault_is_named_and_no_secret_is(saved, named):
    with pytest.raises(SetupError, match=named) as caught:
        load(saved)
    assert "s3cret" not in str(caught.value)


def test_a_file_that_was_asked_for_must_exist():
    with pytest.raises(SetupError, match=r"gone\.toml can't be read"):
        load("", HUSTINGS_CONFIG="gone.toml")


def test_a_named_model_is_offered_once_its_key_is_set():
    assert "策略者🎯" in Catalogue(load(CLEAN, TEAM_KEY="k").models).offered()
    with pytest.raises(Refusal) as caught:
        Catalogue(load(CLEAN, OPENAI_API_KEY="k").models).get_allowed("策略者🎯")
    assert (caught.value.code, caught.value.problem.values["setting"]) == (Code.MISSING_KEY, "TEAM_KEY")


@pytest.mark.parametrize("kind", ["openai", "anthropic"])
async def test_a_providers_key_never_goes_to_a_named_models_own_address(stage, provider, kind):
    Path("hustings.toml").write_text(f"[models.other]\nprovider = '{kind}'\nurl = '{provider.url}'")
    await stage.restart()
    state = await stage.finished(pro="other")
    assert state.verdict.problem.code is Code.BAD_KEY  # the stand-in would have taken the provider's


async def test_a_price_may_be_set_for_a_model_that_needs_no_name(stage):
    price = "price = { input = 3, output = 15 }"
    Path("hustings.toml").write_text(f"[models.claude-sonnet-5-6]\n{price}\n[models.'openai:Mine']\n{price}")
    await stage.restart()
    state = await stage.finished(rounds=1, pro="claude-sonnet-5-6", con="openai:Mine", judge="none")
    costs = {call.role: call.picodollars / 10**6 for call in await stage.host.store.ledger.calls(state.id)}
    assert costs == {Role.PRO: 3000 * 3 + 400 * 3.75 + 300 * 15, Role.CON: 3000 * 3 + 300 * 15}


@pytest.mark.new_interpreter
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
async def test_both_files_work_under_a_locale_that_is_not_utf_8(provider, encoding):
    config = CLEAN.replace("http://127.0.0.1:9", provider.url)
    for name, content in {"hustings.toml": config, ".env": f'TEAM_KEY="{KEY}"\nHUSTINGS_MODEL="策略者🎯"\n'}.items():
        Path(name).write_bytes(content.replace("\n", " \r\n").encode(encoding))
    locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    done = await run(HUSTINGS, "debate", "Cats are best", "-r", "1", **locale)
    assert (done.code, "策略者🎯" in done.out) == (0, True), done.err
    assert {request.body["model"] for request in provider.requests} == {"deepseek-flash"}
