"""Checks each chat platform that has a token."""

from collections.abc import Iterator
from functools import partial

from hustings.bot.doctor.check import Check, known
from hustings.bot.engine.findings import failed, off
from hustings.bot.settings import Settings


def chat_checks(settings: Settings) -> Iterator[Check]:
    if settings.discord_token:
        from hustings.adapters.discord.checkup import check_discord
        from hustings.adapters.discord.client import DiscordSetup

        discord = DiscordSetup(settings.discord_token, settings.discord_url, settings.discord_proxy)
        yield Check("discord", partial(check_discord, discord), failed("chat_silent", prefix="DISCORD"))
    else:
        yield known("discord", off("chat_off", setting="DISCORD_TOKEN", page="docs/discord.md"))
    if token := settings.telegram_token:
        from hustings.adapters.telegram.checkup import check_telegram
        from hustings.adapters.telegram.client import TelegramSetup

        telegram = TelegramSetup(token, settings.telegram_url, settings.telegram_proxy, settings.telegram_relay_command)
        yield Check("telegram", partial(check_telegram, telegram), failed("chat_silent", prefix="TELEGRAM"))
    else:
        yield known("telegram", off("chat_off", setting="TELEGRAM_TOKEN", page="docs/telegram.md"))
