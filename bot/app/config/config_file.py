"""The shape of `hustings.toml`."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel

from hustings.adapters.models.catalogue import full_name
from hustings.bot.app.config.faults import validated
from hustings.bot.app.config.named_agents import AgentName, AgentTable
from hustings.bot.app.config.named_models import ModelName, ModelTable
from hustings.bot.user_files import read_toml


def _named_apart(folded: Callable[[str], str]) -> AfterValidator:
    def check(tables: dict[str, Any]) -> dict[str, Any]:
        first: dict[str, str] = {}
        for name in tables:
            if (other := first.setdefault(folded(name), name)) != name:
                raise ValueError(f"named differently, and capitals don't tell names apart. Rename {other} or {name}")
        return tables

    return AfterValidator(check)


class ConfigFile(BaseModel, extra="forbid"):
    models: Annotated[dict[ModelName, ModelTable], _named_apart(full_name)] = {}
    agents: Annotated[dict[AgentName, AgentTable], _named_apart(str.casefold)] = {}


def read_config(path: Path | None) -> ConfigFile:
    return validated(ConfigFile, read_toml(path) if path else {}, path)
