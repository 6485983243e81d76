"""Settings, and `.env` as people save it."""

import codecs
import re
from pathlib import Path

import pytest

from hustings.bot.app.config.settings import load_settings
from hustings.bot.app.config.variables import Variables
from hustings.bot.core.refusals import SetupError
from tests.support.shared import PROJECT

CLEAN = "# 策略者🎯\nANTHROPIC_API_KEY=key$HOME\nHUSTINGS_LOBBY_SECONDS=7200\n"
CLEAN += "HUSTINGS_ALLOWED_CHATS=1,2\nHUSTINGS_LANGUAGE=zh\n"


def load(content=b"", **environment):
    Path(".env").write_bytes(content)
    return load_settings(environment, Path(".env"))


@pytest.mark.parametrize(
    "saved",
    [
        codecs.BOM_UTF8 + CLEAN.replace("\n", "  \r\n").encode(),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r").encode(),
        re.sub("(.*)=(.*)", r'export \1 = "\2"  # a note', CLEAN).encode(),
        re.sub("=(.*)", r"=“\1”", CLEAN).encode(),
        CLEAN.replace("7200", "７,２００").replace("1,2", "1， 2,").replace("=zh", "=中文").encode(),
        (CLEAN + "HUSTINGS_PORT=\nDISCORD_TOKEN=''\nHUSTINGS_MODEL= # none yet\n").encode(),
    ],
    ids=range(7),
)
def test_an_env_file_gives_the_same_however_it_was_saved(saved):
    settings = load(saved)
    assert settings == load(CLEAN.encode())
    assert (settings.models.anthropic_key, settings.policy.lobby_seconds) == ("key$HOME", 7200)


@pytest.mark.parametrize(
    ("saved", "named"),
    [
        ("# 策略者\n".encode("gbk"), r"\.env is not in UTF-8"),
        (b"A=1\n\n\nDISCORD_TOKEN: s3cret\n", "Line 4 of .env"),
        (b'DISCORD_TOKEN="s3cret\n', "Line 1 of .env"),
        (b'A="one\ntwo"\nA="s3cret" and more\n', "Line 3 of .env"),
        (b"s3cret\n", "Line 1 of .env"),
        (b"DISCORD_TOKEN=Bot s3cret", "DISCORD_TOKEN must be the key or token alone"),
        (b"HUSTINGS_PORT=99999", "HUSTINGS_PORT` must be a whole number from 0 to 65,535"),
        (b"HUSTINGS_MODEL=gpt-4o", "HUSTINGS_MODEL must be a model: .*openai:MODEL"),
        (b"HUSTINGS_LANGUAGE=xx", "HUSTINGS_LANGUAGE: .*Use one of"),
        (b"OPENAI_BASE_URL=user:s3cret@localhost", "OPENAI_BASE_URL must be a URL"),
        (b"HUSTINGS_DATABASE_URL=mysql://u:s3cret@db", "sqlite:///"),
        (b"HUSTINGS_LOCAL_MODEL=models/gone.gguf", "a GGUF file that exists"),
        (b"HUSTINGS_DATABASE_URL=sqlite:///~data/h.db", "a slash after any ~"),
        (b"HUSTINGS_LOCAL_MODEL=~models/q.gguf", "a slash after any ~"),
        (b"HUSTINGS_ALLOWED_CHATS=#general", "server and channel ids"),
        (b"HUSTINGS_TRUSTED_PROXIES=nginx", "addresses or networks"),
        *((f"HUSTINGS_DAILY_BUDGET_USD={usd}".encode(), "US dollars") for usd in ("-1", "1,50", "nan", "¥20", "off")),
        (b"HUSTINGS_MAX_SPEECH_LENGTH=10", "must not be above"),
    ],
)
def test_a_fault_is_named_and_no_secret_is(saved, named):
    with pytest.raises(SetupError, match=named) as caught:
        load(saved)
    assert "s3cret" not in str(caught.value)


def test_a_quoted_value_may_have_several_lines():
    settings = load(b'# Don="t\nHUSTINGS_RELAY_WORDING="Say \\"hi\\"\n# briefly"\nHUSTINGS_PORT=1')
    assert (settings.policy.relay_wording, settings.http.port) == ('Say "hi"\n# briefly', 1)


def test_a_joiner_is_kept_within_an_emoji_and_dropped_from_a_key():
    settings = load("HUSTINGS_RELAY_WORDING=👩\u200d🔬\n\u200cDISCORD_TOKEN=abc\u200d".encode())
    assert (settings.policy.relay_wording, settings.discord_token) == ("👩\u200d🔬", "abc")


def test_the_environment_comes_first_unless_it_is_empty():
    settings = load(b"HUSTINGS_PORT=1\nHUSTINGS_MODEL=opus", HUSTINGS_PORT="2", HUSTINGS_MODEL=" ")
    assert (settings.http.port, settings.models.default) == (2, "opus")


@pytest.mark.parametrize(
    ("written", "usd"), [("0", 0), ("$2.50", 2.5), (".5 usd", 0.5), ("1,000", 1000), ("５美元", 5), ("None", None)]
)
def test_a_budget_as_people_write_it(written, usd):
    budgets = load(HUSTINGS_MATCH_BUDGET_USD=written, HUSTINGS_UNPRICED_TOKENS="NONE").policy.budgets
    assert (budgets.match, budgets.unpriced_tokens) == (usd, None)


def test_a_misspelt_name_is_pointed_out(caplog):
    load(b"DISCORD_TOKN=x\nSOMETHING_ELSE=1")
    assert caplog.messages == ["DISCORD_TOKN is not a setting, and has no effect. Did you mean DISCORD_TOKEN?"]


@pytest.mark.parametrize("tail", ["", "/", "/v1", "/v1/chat/completions"])
def test_an_endpoints_url_however_much_of_it_is_given(tail):
    assert load(OPENAI_BASE_URL=f"http://127.0.0.1:11434{tail}").models.openai_url == "http://127.0.0.1:11434/v1"


def test_listening_beyond_loopback_is_public_mode():
    assert [load(HUSTINGS_HOST=host).http.mode for host in ("localhost", "[::1]", "0.0.0.0")] == [
        "local",
        "local",
        "public",
    ]


def test_the_example_file_changes_nothing_and_names_only_real_settings(caplog):
    example = (PROJECT / ".env.example").read_bytes()
    assert load(example) == load()
    load(re.sub(rb"(?m)^# ?([A-Z_]+=)", rb"\1", example))
    assert caplog.messages == []


def test_every_key_and_password_is_a_secret():
    names = ("DISCORD_TOKEN", "TELEGRAM_TOKEN", "ANTHROPIC_API_KEY", "OPENAI_API_KEY", "HUSTINGS_API_TOKEN")
    urls = ("DISCORD_API_URL", "DISCORD_PROXY", "TELEGRAM_PROXY", "OPENAI_BASE_URL", "HF_ENDPOINT")
    given = {name: name for name in names} | {name: f"http://me:{name}@127.0.0.1:9" for name in urls}
    assert set(load(**given).secrets) == {*names, *urls}


def test_the_example_file_names_every_setting():
    asked = set(Variables.model_fields)
    named = set(re.findall(r"(?m)^(?:# )?([A-Z_]+)=", (PROJECT / ".env.example").read_text(encoding="utf-8")))
    assert (asked - named, named - asked) == ({"PATH"}, {"POSTGRES_PASSWORD"})  # the system's, and Compose's
