"""Describes commands and their options, in English and Chinese."""

import discord
from discord import app_commands

from hustings.adapters.chat.inbound.chinese_names import NAMES
from hustings.bot.locales import Words

_CHINESE = (discord.Locale.chinese, discord.Locale.taiwan_chinese)


class Descriptions(app_commands.Translator):
    """A command's name stays English in every locale, as on the other platforms. Its options have Chinese ones."""

    async def translate(
        self, string: app_commands.locale_str, locale: discord.Locale, context: app_commands.TranslationContextTypes
    ) -> str | None:
        if locale not in _CHINESE:
            return None
        if context.location is app_commands.TranslationContextLocation.parameter_name:
            return next(iter(NAMES.get(string.message, ())), None)
        return Words("zh")(string.extras["key"]) if "key" in string.extras else None


def described(key: str) -> app_commands.locale_str:
    return app_commands.locale_str(Words()(key), key=key)
