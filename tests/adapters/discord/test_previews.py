"""What is spent on a speech while it is being written."""

import asyncio

from hustings.adapters.discord.outbound import DiscordPort
from tests.support.clock import settle, until
from tests.support.discord_server import refusal
from tests.support.provider import Say
from tests.support.rest import SPEECH
from tests.support.stage import TOPIC


async def test_first_words_that_were_refused_are_not_offered_again_at_every_token(club, provider, stage, monkeypatch):
    monkeypatch.setattr(DiscordPort, "preview_seconds", 1000)
    more, rest, offered = asyncio.Event(), asyncio.Event(), []
    provider.will("pro", Say("One. ", more, "Two. ", rest, SPEECH))

    def refuse_drafts(call):
        if call.name == "send" and "▍" in str(call.body):
            offered.append(call)
            return refusal(400, 200000)
        return None

    club.before = refuse_drafts
    await club.command("debate", topic=TOPIC, rounds=1)
    await until(lambda: offered)
    more.set()
    await until(lambda: "Two." in stage.only_match.drafts[1].text)
    await settle()
    assert len(offered) == 1
    rest.set()
    await club.card(await club.thread(), "Pro", SPEECH)
