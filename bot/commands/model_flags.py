"""Puts `--model` and `--base-url` into the settings."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from urllib.parse import urlsplit

from hustings.adapters.models.catalogue import OPENAI_PREFIX, Catalogue, ModelSetup, full_name, is_model
from hustings.bot.core.refusals import Refusal, SetupError
from hustings.bot.engine.seating import tidy
from hustings.bot.env_file import tidy_value
from hustings.bot.settings import Settings


def with_model_flags(settings: Settings, model: str | None, url: str | None, seats: Sequence[str | None]) -> Settings:
    """`seats` are as the other flags name them, with None for each that is left to the default."""
    setup, secrets = settings.models, settings.secrets
    if model := tidy(model):
        if not Catalogue(setup).is_model(model):
            raise SetupError(
                f'--model can\'t be "{model}". Use sonnet, opus, haiku, claude-…, local, a name from hustings.toml, '
                "or openai:MODEL for a model at an OpenAI-style endpoint."
            )
        setup = replace(setup, default=model, judge=model)
    if url := tidy_value(url or ""):
        named = [tidy(seat) for seat in seats if seat]
        if model or len(named) < len(seats):
            with suppress(Refusal):  # there is no default
                named.insert(0, Catalogue(setup).default_seat())
        setup = _pointed_at(setup, _checked(url), named)
        secrets += tuple(filter(None, [urlsplit(url).password]))
    return replace(settings, models=setup, secrets=secrets)


def _checked(url: str) -> str:
    with suppress(ValueError):
        if (
            re.fullmatch(r"https?://[^\s?#]+", url, re.IGNORECASE)
            and urlsplit(url).hostname
            and urlsplit(url).port != 0
        ):
            return url.rstrip("/")
    raise SetupError("--base-url must be a URL that begins with http:// or https://, such as http://localhost:11434.")


def _pointed_at(setup: ModelSetup, url: str, models: Sequence[str]) -> ModelSetup:
    for name in map(full_name, filter(is_model, models)):
        if name.startswith(OPENAI_PREFIX):
            whole = url.endswith("/chat/completions") or re.search(r"/v\d", urlsplit(url).path)
            return replace(setup, openai_url=url.removesuffix("/chat/completions") if whole else f"{url}/v1")
        if name.startswith("claude-"):
            return replace(setup, anthropic_url=url.removesuffix("/messages"))
    raise SetupError(
        "--base-url needs a model to send there: add -m openai:MODEL for an OpenAI-style endpoint, or -m sonnet for a "
        "Claude gateway. The local model has no URL, and a model from hustings.toml has its own."
    )
