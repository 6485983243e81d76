"""Checks the token and its rights. It never asks for updates, which would cut off a running host."""

from collections.abc import AsyncIterator

from telegram import Bot
from telegram.error import InvalidToken, TelegramError

from hustings.adapters.network.failures import diagnose
from hustings.adapters.telegram.client import TelegramSetup, connection
from hustings.bot.engine.health_check import Finding, failed, ok, warning


async def check_telegram(setup: TelegramSetup) -> AsyncIterator[Finding]:
    try:
        async with connection(setup) as calls:
            bot = Bot(setup.token, f"{setup.api_url}/bot", request=calls, get_updates_request=calls)
            us, webhook = await bot.get_me(), await bot.get_webhook_info()
    except InvalidToken:
        yield failed("telegram_token")
    except TelegramError as error:
        if_direct = failed("telegram_unreachable", cause=error)
        yield diagnose(error, setup.api_url, setup.proxy).finding("Telegram", if_direct)
    except (TypeError, KeyError):  # JSON, but not the Bot API's
        yield failed("wrong_service", setting="TELEGRAM_API_URL")
    else:
        yield ok("signed_in", name=us.name)
        if webhook.url:  # not shown: it often holds a secret
            yield failed("telegram_webhook")
        if not us.can_join_groups:
            yield warning("telegram_no_groups")
        if not us.can_read_all_group_messages:
            yield warning("telegram_privacy", name=us.name)
