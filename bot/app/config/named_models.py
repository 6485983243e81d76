"""The `[models.NAME]` tables of `hustings.toml`."""

import re
from decimal import Decimal
from typing import Literal
from urllib.parse import urlsplit

from hustings.adapters.models.catalogue import ALIASES, LOCAL, NamedModel, full_name, is_model
from hustings.adapters.models.prices import Price
from hustings.bot.app.config.config_file import Table, text
from hustings.bot.app.config.variables import Source, checked_url, with_api_path
from hustings.bot.core.input import limits

CACHE_WRITE = Decimal("1.25")  # of the input price. A service that charges no more for it reports none

_SEAT_WORDS = (LOCAL, "me", "open", "bot", "any-bot", "any_bot", "anybot", "none", "default", "auto")
_NAME = re.compile(rf"[^\s@<>:,，、;=\"'“”‘’`\\\x00-\x1f\x7f]{{1,{limits.NAME_CHARACTERS}}}")


def named_models(config: Table, source: Source) -> dict[str, NamedModel]:
    named: dict[str, NamedModel] = {}
    for table in config.tables("models"):
        _check_name(table)
        if full_name(table.name) in named:
            raise table.error("another model has this name, and capitals don't tell names apart. Rename one.")
        named[full_name(table.name)] = _model(table, source)
    return named


def _check_name(table: Table) -> None:
    folded = table.name.casefold()
    if folded in ALIASES:
        raise table.error(f"{folded} is an alias. Choose another name or, to set its price, write {full_name(folded)}.")
    if folded in _SEAT_WORDS:
        raise table.error(f"{folded} already means something as a seat. Choose another name.")
    if not (is_model(folded) or _NAME.fullmatch(folded)):
        raise table.error(
            f"a name has up to {limits.NAME_CHARACTERS} characters, and no spaces, quotes, commas or colons. "
            'Choose a short one, and give the endpoint\'s own as model = "…".'
        )


def _model(table: Table, source: Source) -> NamedModel:
    name = full_name(table.name) if is_model(table.name) else table.name
    usual = NamedModel.built_in(table.read("model", text) or name)
    provider = table.read("provider", _provider) or usual.provider
    url = table.read("url", lambda value: checked_url(text(value)))
    source.secrets += filter(None, [url and urlsplit(url).password])
    key_variable = table.read("key_env", _variable)
    price = table.table("price")
    table.refuse_the_rest()
    return NamedModel(
        name,
        provider,
        usual.model_id,
        with_api_path(url) if provider == "openai" else url,
        key_variable,
        source.secret(key_variable) if key_variable else None,
        _price(price) if price else None,
    )


def _provider(value: object) -> Literal["anthropic", "openai"]:
    match text(value).casefold():
        case "anthropic" | "claude":
            return "anthropic"
        case "openai":
            return "openai"
        case _:
            raise ValueError('"anthropic" or "openai", which also serves DeepSeek, Ollama, vLLM and the like')


def _variable(value: object) -> str:
    """Capitals only, so that a key pasted here by mistake is never printed as the name of a setting."""
    if not re.fullmatch(r"\$?[A-Z][A-Z0-9_]{0,63}", name := text(value)):
        raise ValueError("the name of a variable in capitals, such as DEEPSEEK_API_KEY. The key itself goes in .env")
    return name.removeprefix("$")


def _price(table: Table) -> Price:
    read, written, cache_read, cache_write = (
        table.read(key, _rate) for key in ("input", "output", "cache_read", "cache_write")
    )
    table.refuse_the_rest()
    if read is None or written is None:
        raise table.error("give both input and output, in US dollars a million tokens.")
    usual_write = read * CACHE_WRITE
    return Price(
        read, written, read if cache_read is None else cache_read, usual_write if cache_write is None else cache_write
    )


def _rate(value: object) -> Decimal:
    rate = limits.amount_in_dollars(f"{value:f}" if isinstance(value, Decimal) else str(value))
    # Some price lists are by the token, and such a figure would let a match spend a million times its budget.
    if rate is None or 0 < rate < Decimal("0.0005"):
        raise ValueError("the price in US dollars of a million tokens, such as 0.27")
    return rate
