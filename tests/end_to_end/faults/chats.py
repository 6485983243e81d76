"""One match's corner of each chat: what it shows, and how a member acts there while the host comes and goes.

`press` and `hand_in` give the host's answer, or None if a kill took it. A reply is made once, as a member would.
"""

import asyncio
import itertools
import json
import secrets
from dataclasses import dataclass

from hustings.adapters.web.room.messages import CHAT
from tests.support import discord_people as on_discord
from tests.support import telegram_people as on_telegram
from tests.support.clock import until
from tests.support.rooms import typed
from tests.support.web_room import Visitor, as_text

VOTERS = ("starter", "guest", "other")
_ON_DISCORD = dict(zip(VOTERS, (on_discord.STARTER, on_discord.GUEST, on_discord.OWNER), strict=True))
_ON_TELEGRAM = dict(zip(VOTERS, (on_telegram.STARTER, on_telegram.GUEST, on_telegram.user(406, "other")), strict=True))
_numbers = itertools.count(10_000)


@dataclass
class Shown:
    id: str
    place: object
    heading: str
    text: str
    buttons: dict
    raw: object = None


class OnDiscord:
    has_forms = True

    def __init__(self, world, topic, _in_a_group):
        self._world, self._chat, self._topic = world, world.discord, topic
        self._channel = str(next(_numbers))
        usual = self._chat.channels[on_discord.CHANNEL]
        self._chat.channels[self._channel] = usual | {"id": self._channel, "guild_id": on_discord.GUILD}

    def identity(self, name):
        return f"discord:{_ON_DISCORD[name]['id']}"

    async def start(self, kind, options):
        """A member whose command got no answer looks before typing it again."""

        def command(_url):
            return self._chat.command(kind, on_discord.ADMIN, self._channel, topic=self._topic, **options)

        while not await self._answer(command) and not self._world.stored.matches_on(self._topic):
            pass

    def shown(self):
        threads = {each["id"] for each in self._chat.channels.values() if each.get("parent_id") == self._channel}
        return [
            Shown(each["id"], place, on_discord.heading(each), on_discord.body(each), on_discord.buttons(each), each)
            for place in (self._channel, *threads)
            for each in self._chat.ours(place)
        ]

    async def reply(self, card, text):
        await self._chat.reply(card.raw, text, on_discord.ADMIN)

    async def press(self, card, label, by=None):
        member, seen = _ON_DISCORD.get(by, on_discord.ADMIN), dict(card.raw)
        return await self._answer(lambda _url: self._chat.press(seen, label, member))

    async def hand_in(self, card, text):
        seen = dict(card.raw)

        async def fill_in(_url):
            pressed = await self._chat.press(seen, "Speak", on_discord.ADMIN)
            return await self._chat.submit(pressed, text) if pressed.form else pressed

        return await self._answer(fill_in)

    async def _answer(self, interact):
        interaction = await self._world.lives.during_one(interact, in_a_chat=True)
        return interaction and interaction.text


class OnTelegram:
    """A group's 20 messages a minute would stall a long match, so that is held in a private chat."""

    has_forms = False

    def __init__(self, world, topic, in_a_group):
        self._world, self._chat, self._topic = world, world.telegram, topic
        number = next(_numbers)
        self._by = on_telegram.ADMIN if in_a_group else on_telegram.user(number, "ann")
        self.chat_id = -(10**12) - number if in_a_group else number
        if in_a_group:
            self._chat.groups[self.chat_id] = on_telegram.Group("supergroup", is_forum=True, we_are_admin=True)

    def identity(self, name):
        return f"telegram:{_ON_TELEGRAM[name]['id']}"

    async def start(self, kind, options):
        self._chat.say(typed(kind, self._topic, options), self._by, self.chat_id)

    def shown(self):
        read = (on_telegram.topic_of, on_telegram.heading, on_telegram.text, on_telegram.buttons)
        return [
            Shown(str(each["message_id"]), *(part(each) for part in read), each)
            for each in self._chat.cards(self.chat_id)
        ]

    async def reply(self, card, text):
        self._chat.reply(card.raw, text, self._by)

    async def press(self, card, label, by=None):
        """Telegram keeps a press for us, so it is made once, whether the host is up or not."""
        query = {"id": secrets.token_hex(), "from": _ON_TELEGRAM.get(by, self._by), "chat_instance": "1"}
        self._chat.push(callback_query=query | {"message": card.raw, "data": card.buttons[label]})
        await until(lambda: query["id"] in self._chat.toasts, seconds=None)
        return self._chat.toasts[query["id"]]


class InTheRoom:
    """It posts as the page does, again and with the same nonce. The room's messages are the rows that it stores."""

    has_forms = True

    def __init__(self, world, topic, _in_a_group):
        self._world, self._topic = world, topic

    def identity(self, name):
        return f"web:{VOTERS.index(name) + 2}"

    async def start(self, kind, options):
        await self._insist("", text=typed(kind, self._topic, options))

    def shown(self):
        query = """SELECT room_messages.id, place, content FROM room_messages JOIN matches ON matches.id = match_id
            WHERE topic = ? AND author IS NULL ORDER BY room_messages.id"""
        cards = []
        for number, place, stored in self._world.stored.rows(query, self._topic):
            content = json.loads(stored)
            buttons = {each["label"]: each["action"] for each in content.get("buttons", [])}
            cards.append(Shown(str(number), place, content.get("heading", ""), content["body"], buttons))
        return cards

    async def reply(self, card, text):
        await self._insist(card.place, text=text, id=int(card.id))

    async def press(self, card, label, by=None):
        return await self._post("press", card.place, by, action=card.buttons[label])

    async def hand_in(self, card, text):
        return await self._post("submit", card.place, action=card.buttons["Speak"], text=text)

    async def _insist(self, place, **body):
        nonce = secrets.token_hex()
        while await self._post("say", place, nonce=nonce, **body) is None:
            pass

    async def _post(self, route, place, by=None, **body):
        async def post(url):
            key = self._world.room_cookies[by].partition("=")[2]
            visitor = Visitor(self._world.session, url, f"hustings_room_{url.rpartition(':')[2]}={key}")
            return await visitor.post(route, "" if place == CHAT else place, **body)

        answer = await self._world.lives.during_one(post)
        if answer and answer["status"] == 429:
            await asyncio.sleep(1)
            return None
        assert answer is None or answer["status"] == 200, answer
        return answer and as_text(answer.get("html", ""))
