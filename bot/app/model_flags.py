"""Puts `--model` and `--base-url`, or the library's arguments for them, into the settings."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from urllib.parse import urlsplit

from hustings.adapters.models.catalogue import LOCAL, Catalogue, ModelSetup, NamedModel, full_name
from hustings.bot.app.config.env_file import tidy_value
from hustings.bot.app.config.settings import Settings
from hustings.bot.app.config.values import checked_url
from hustings.bot.core.refusals import Refusal, SetupError
from hustings.bot.engine.setup.seats.seating import listed_seats, tidy
from hustings.bot.locales import MODEL_FORMS


@dataclass(frozen=True, slots=True)
class Spelling:
    url: str
    model: str  # with a place for its value


AS_FLAGS = Spelling("--base-url", "-m {}")
AS_ARGUMENTS = Spelling("`base_url`", 'model="{}"')


def with_model_flags(
    settings: Settings, model: str | None, url: str | None, seats: Sequence[str | None], spelt: Spelling = AS_FLAGS
) -> Settings:
    """`seats` are as the other flags name them, with None for each that is left to the default."""
    setup, secrets = settings.models, settings.secrets
    if model := tidy(model):
        if not Catalogue(setup).is_model(model):
            raise SetupError(
                f'--model can\'t be "{model}". Use {MODEL_FORMS} or a name from hustings.toml. '
                "A model at an OpenAI-style endpoint needs openai: before its name."
            )
        setup = replace(setup, default=model, judge=model)
    if url := tidy_value(url or ""):
        named = [each for seat in seats if seat for each in listed_seats(seat)]
        if model or not all(seats):
            with suppress(Refusal):  # there is no default
                named.insert(0, Catalogue(setup).default_seat())
        setup = _pointed_at(setup, _checked(url, spelt), named, spelt)
        secrets += tuple(filter(None, [urlsplit(url).password]))
    return replace(settings, models=setup, secrets=secrets)


def _checked(url: str, spelt: Spelling) -> str:
    try:
        return checked_url(url)
    except ValueError as error:
        raise SetupError(f"{spelt.url} must be {error}, such as http://localhost:11434.") from None


def _pointed_at(setup: ModelSetup, url: str, seats: Sequence[str], spelt: Spelling) -> ModelSetup:
    models = map(full_name, filter(Catalogue(setup).is_model, seats))
    name = next((each for each in models if each != LOCAL), None)
    if name is None:
        raise SetupError(
            f"{spelt.url} needs a remote model to apply to: add {spelt.model.format('openai:MODEL')} for an "
            f"OpenAI-style endpoint, or {spelt.model.format('sonnet')} for a Claude gateway."
        )
    model = setup.named.get(name) or NamedModel.built_in(name)
    if model.url:
        raise SetupError(f"{model.name} has its own url in hustings.toml. Change it there, and leave out {spelt.url}.")
    if model.provider == "anthropic":
        return replace(setup, anthropic_url=url.removesuffix("/messages"))
    whole = url.endswith("/chat/completions") or re.search(r"/v\d", urlsplit(url).path)
    return replace(setup, openai_url=url.removesuffix("/chat/completions") if whole else f"{url}/v1")
