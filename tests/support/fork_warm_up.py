"""What every command would import, read or compile, done once before the fork server forks."""

from importlib import import_module

from hustings.adapters.network.certificates import tls_context
from hustings.adapters.web import rendering
from hustings.bot import locales, prompts
from hustings.bot.formats import files
from hustings.storage import codec
from hustings.storage.connection import sqlite
from tests.support import empty_database

IMPORTED = (
    "acp",
    "aiohttp_socks",
    "anthropic",
    "anyio._backends._asyncio",
    "genai_prices.data",
    "hanzidentifier",
    "httpcore",
    "httpcore2",
    "hustings.adapters.discord.client",
    "hustings.adapters.models.remote.claude",
    "hustings.adapters.models.remote.openai_style",
    "hustings.adapters.telegram.client",
    "hustings.bot.cli.app",
    "hustings.bot.cli.main",
    "hustings.bot.run.match",
    "hustings.bot.run.play",
    "hustings.bot.run.serve",
    "hustings.bot.tournament.run",
    "json_repair",
    "openai.resources.chat",
    "prompt_toolkit",
    "pydantic.v1",
    "uvloop",
)


def warm_up():
    for module in IMPORTED:
        import_module(module)
    for language in locales.LANGUAGES:
        locales.catalogue(language)
    for templates in (prompts._environment(), rendering._environment()):
        for name in templates.list_templates(["jinja"]):
            templates.get_template(name)
    for name in codec.TYPES:
        codec._adapter(name)
    tls_context()
    files.builtin()
    files.meeting()
    empty_database.migrated()
    sqlite.upgrade = empty_database.copy_or_upgrade
