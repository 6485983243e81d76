"""The operator's settings: from the environment, `.env` and `hustings.toml`. Each fault names its cure."""

import ipaddress
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal
from pathlib import Path
from typing import Any

import platformdirs

from hustings.adapters.agents.launch import AgentSetup
from hustings.adapters.http.access import HttpSetup
from hustings.adapters.models.catalogue import ModelSetup, full_name, is_model
from hustings.adapters.models.embedded.files import LocalSetup, is_hub_name
from hustings.adapters.network.proxies import Proxy
from hustings.bot.app.config.config_file import Table, read_config
from hustings.bot.app.config.env_file import read_env_file, tidy_value
from hustings.bot.app.config.named_agents import agent_setup
from hustings.bot.app.config.named_models import named_models
from hustings.bot.app.config.variables import Source, home_path, items, with_api_path
from hustings.bot.core.input import limits
from hustings.bot.core.refusals import SetupError
from hustings.bot.engine.policy import Budgets, Policy
from hustings.bot.engine.setup.language_variants import language_tag
from hustings.bot.engine.setup.time_zones import zone_name
from hustings.bot.locales import MODEL_FORMS
from hustings.storage.location import FILE_PREFIX, Location, Server, names_a_server, server_at

_POLICY_MAXIMA = {
    "turn_seconds": limits.MAX_TURN_SECONDS,
    "human_turn_seconds": limits.MAX_TURN_SECONDS,
    "offline_seconds": limits.MAX_TURN_SECONDS,
    "lobby_seconds": 30 * limits.MAX_TURN_SECONDS,
    "vote_seconds": limits.MAX_TURN_SECONDS,
    "judge_readings": 2,
    "min_speech_length": limits.MAX_SPEECH_CHARACTERS,
    "max_speech_length": limits.MAX_SPEECH_CHARACTERS,
    "brainstorm_length": 5000,
    "matches_per_member": 1_000_000,
    "matches_per_community": 1_000_000,
    "matches_per_host": 1_000_000,
    "retention_days": 36_500,
}


@dataclass(frozen=True, slots=True)
class Settings:
    config: Path | None
    database: Location | None
    policy: Policy
    models: ModelSetup
    agents: AgentSetup
    http: HttpSetup
    allowed_chats: tuple[str, ...] | None
    discord_token: str | None = field(repr=False)
    discord_url: str
    discord_proxy: Proxy | None
    telegram_token: str | None = field(repr=False)
    telegram_url: str
    telegram_proxy: Proxy | None
    telegram_relay_command: str
    secrets: tuple[str, ...] = field(repr=False)


def load_settings(environment: Mapping[str, str], env_file: Path) -> Settings:
    given = {name: tidy for name, value in environment.items() if (tidy := tidy_value(value))}
    saved = read_env_file(env_file)
    source = Source(saved | given)
    config_path = source.read("HUSTINGS_CONFIG", home_path, None) or _if_there(env_file.with_name("hustings.toml"))
    config = read_config(config_path)
    database = source.read("HUSTINGS_DATABASE_URL", _database, platformdirs.user_data_path("hustings") / "hustings.db")
    source.secrets += database.secrets if isinstance(database, Server) else ()
    settings = Settings(
        config=config_path,
        database=database,
        policy=_policy(source),
        models=_models(source, config),
        agents=agent_setup(config, source, (config_path or env_file).absolute().parent),
        http=_http(source),
        allowed_chats=source.read("HUSTINGS_ALLOWED_CHATS", _chats, None),
        discord_token=source.secret("DISCORD_TOKEN"),
        discord_url=source.url("DISCORD_API_URL") or "https://discord.com/api/v10",
        discord_proxy=source.proxy("DISCORD_PROXY"),
        telegram_token=source.secret("TELEGRAM_TOKEN"),
        telegram_url=(source.url("TELEGRAM_API_URL") or "https://api.telegram.org").removesuffix("/bot"),
        telegram_proxy=source.proxy("TELEGRAM_PROXY"),
        telegram_relay_command=source.read("TELEGRAM_RELAY_COMMAND", _command, "speak"),
        secrets=tuple(source.secrets),
    )
    config.refuse_the_rest()
    source.warn_of_unknown({*saved, *(name for name in given if name.startswith("HUSTINGS_"))})
    return settings


def _policy(source: Source) -> Policy:
    defaults = Policy()
    numbers: dict[str, Any] = {
        name: source.number(f"HUSTINGS_{name.upper()}", highest, getattr(defaults, name))
        for name, highest in _POLICY_MAXIMA.items()
    }
    language = source.read("HUSTINGS_LANGUAGE", language_tag, defaults.language)
    relay_wording = source.read("HUSTINGS_RELAY_WORDING", str, None)
    timezone = source.read("HUSTINGS_TIMEZONE", zone_name, None)
    policy = replace(Policy(language, relay_wording, timezone, budgets=_budgets(source)), **numbers)
    if policy.min_speech_length > policy.max_speech_length:
        raise SetupError(
            f"HUSTINGS_MIN_SPEECH_LENGTH ({policy.min_speech_length}) must not be above "
            f"HUSTINGS_MAX_SPEECH_LENGTH ({policy.max_speech_length})."
        )
    return policy


def _budgets(source: Source) -> Budgets:
    defaults, tokens = Budgets(), "HUSTINGS_UNPRICED_TOKENS"
    amounts = {
        name: source.read(f"HUSTINGS_{name.upper()}_BUDGET_USD", _cap, getattr(defaults, name))
        for name in ("match", "member", "community", "daily")
    }
    lifted = source.read(tokens, lambda value: value.casefold() == "none", False)
    return Budgets(
        **amounts, unpriced_tokens=None if lifted else source.number(tokens, 10**10, defaults.unpriced_tokens, lowest=0)
    )


def _cap(value: str) -> Decimal | None:
    if value.casefold() == "none":
        return None
    if (usd := limits.amount_in_dollars(value)) is None:
        raise ValueError("an amount in US dollars, such as 2 or 0.50, or none for no cap")
    return usd


def _models(source: Source, config: Table) -> ModelSetup:
    named = named_models(config, source)

    def model(value: str, *besides: str) -> str:
        if not (is_model(value) or full_name(value) in named or value.casefold() in besides):
            raise ValueError(f"{'none, or ' * bool(besides)}a model: {', '.join([*named, MODEL_FORMS])}")
        return value

    return ModelSetup(
        local=LocalSetup(
            folder=platformdirs.user_cache_path("hustings") / "models",
            model=source.read("HUSTINGS_LOCAL_MODEL", _local_model, None),
            hub_url=source.url("HF_ENDPOINT"),
            threads=source.number("HUSTINGS_LOCAL_THREADS", 512, None),
        ),
        anthropic_key=source.secret("ANTHROPIC_API_KEY"),
        anthropic_url=source.url("ANTHROPIC_BASE_URL"),
        anthropic_workspace=source.read("ANTHROPIC_WORKSPACE_ID", _workspace, None),
        openai_key=source.secret("OPENAI_API_KEY"),
        openai_url=with_api_path(source.url("OPENAI_BASE_URL")),
        default=source.read("HUSTINGS_MODEL", model, None),
        judge=source.read("HUSTINGS_JUDGE", lambda value: model(value, "none"), None),
        allowed=source.read("HUSTINGS_ALLOWED_MODELS", lambda value: tuple(map(model, items(value))), None),
        named=named,
    )


def _http(source: Source) -> HttpSetup:
    defaults = HttpSetup()
    return HttpSetup(
        host=source.read("HUSTINGS_HOST", lambda value: value.strip("[]"), defaults.host),
        port=source.number("HUSTINGS_PORT", 65535, defaults.port, lowest=0),
        public_url=source.url("HUSTINGS_PUBLIC_URL"),
        api_token=source.secret("HUSTINGS_API_TOKEN"),
        trusted_proxies=source.read("HUSTINGS_TRUSTED_PROXIES", _networks, ()),
        requests_per_minute=source.number("HUSTINGS_REQUESTS_PER_MINUTE", 10**9, defaults.requests_per_minute),
    )


def _workspace(value: str) -> str:
    if not re.fullmatch(r"[\w-]{1,200}", value, re.ASCII):
        raise ValueError("a workspace's id from the Claude Console, which begins with wrkspc_")
    return value


def _command(value: str) -> str:
    if not re.fullmatch(r"/?[A-Za-z0-9_]{1,32}", value):
        raise ValueError("a command of up to 32 ASCII letters, digits and underscores, such as speak")
    return value.removeprefix("/")


def _database(value: str) -> Location | None:
    if names_a_server(value):
        return server_at(value)
    path = value.removeprefix(FILE_PREFIX)
    if path == value or not path:
        raise ValueError("sqlite:///FILE, as in sqlite:////var/lib/hustings.db, or postgresql://USER@HOST/DATABASE")
    return None if path == ":memory:" else home_path(path)


def _if_there(path: Path) -> Path | None:
    return path if path.exists() else None


def _local_model(value: str) -> str:
    path = home_path(value)
    if os.path.isfile(path):  # noqa: PTH113 (unlike a Path, it takes a name that is too long as no file)
        return str(path.resolve())
    if not is_hub_name(value) or (value.count("/") == 1 and value.endswith(".gguf") and ":" not in value):
        raise ValueError("a GGUF file that exists, or a hub name such as Qwen/Qwen3-4B-GGUF")
    return value


def _chats(value: str) -> tuple[str, ...]:
    chats = tuple(item.casefold() for item in items(value))
    if not all(re.fullmatch(r"\*|(?:[a-z]+:)?-?\d+", chat) for chat in chats):
        raise ValueError("* or a list of group, server and channel ids, with commas between")
    return chats


def _networks(value: str) -> tuple[str, ...]:
    try:
        return tuple(str(ipaddress.ip_network(item, strict=False)) for item in items(value))
    except ValueError:
        raise ValueError("a list of addresses or networks, such as 127.0.0.1,10.0.0.0/8") from None
