"""What `/forget` does to the chat, and to the host's memory."""

import asyncio
import gc

import pytest

from hustings.adapters.telegram.sending.markdown import read_markdown
from hustings.bot.core.state import Match
from tests.support import discord_server, telegram_server
from tests.support.clock import settle, until
from tests.support.discord_people import BOT, CHANNEL
from tests.support.rooms import DiscordRoom, TelegramRoom
from tests.support.stage import TOPIC
from tests.support.telegram_people import FORUM
from tests.support.web_room import WebRoom

ABUSE = "Quokkas are idiots"
elsewhere_only = pytest.mark.not_in_the_web_room("erases its messages in the match's own commit")


def left_by_us(room):
    """All that the chat can still see of ours, with the names of threads."""
    if isinstance(room, WebRoom):
        return str(room.cards_in_chat() + room.cards())
    chat = room.chat
    if isinstance(room, DiscordRoom):
        return str([[each for each in chat.messages.values() if each["author"] == BOT], chat.channels])
    names = [each.get("renamed", each["forum_topic_created"]["name"]) for each in chat.groups[FORUM].topics.values()]
    return str([[each | {"reply_to_message": None} for each in chat.ours(FORUM)], names])


async def taken_down(room, stage):
    await room.until(lambda: "Quokkas" not in left_by_us(room))

    async def nothing_is_owed():
        await settle()
        return not await stage.host.store.metadata.under("takedown") or stage.clock.advance(5)

    await until(nothing_is_owed)
    return left_by_us(room)


async def test_our_cards_files_answers_and_thread_name_go_and_another_matchs_stay(room, stage, provider):
    provider.will("pro", "Quokkas cannot count.")
    await room.start("debate", ABUSE, rounds=1)
    await room.card_in_chat("Verdict")
    await room.report()
    await room.command("status", match=0)
    question = await room.ask("forget", room.admin, match=0)
    await room.start("debate", TOPIC, pro="me")
    await room.card("Pro has the baton", match=1)
    await room.press(question, "Erase it", by=room.admin)
    left = await taken_down(room, stage)
    assert [word for word in ("Verdict", "Report", "report-", "scores-") if word in left] == []
    (notice,) = await room.until(room.headings)
    assert ("Erased" in notice, TOPIC in left, "baton" in str(room.headings(1))) == (True, True, True)


async def test_nothing_of_a_forgotten_match_stays_in_memory(room, stage):
    ended = []
    stage.host.on_end = lambda live: ended.append(live.id)
    await room.start("debate", ABUSE, rounds=1)
    await room.card_in_chat("Verdict")
    await room.report()
    match_id = ended.pop()
    for route in (f"/watch/{match_id}", f"/api/debate/{match_id}"):
        async with stage.api.session.get(route, params={"token": stage.host.watch_token(match_id)}) as response:
            assert ABUSE in await response.text()
    kept = read_markdown(ABUSE)
    await room.press(await room.ask("forget"), "Erase it")
    await taken_down(room, stage)
    await settle()
    gc.collect()
    assert [each for each in gc.get_objects() if type(each) is Match and each.id == match_id] == []
    assert not isinstance(room, TelegramRoom) or read_markdown(ABUSE) is not kept


@elsewhere_only
async def test_it_goes_on_after_an_outage_and_a_restart(room, stage):
    await room.start("brainstorm", ABUSE, strategist="me")
    await room.card("Strategist has the baton")
    failed, server = [], discord_server if isinstance(room, DiscordRoom) else telegram_server
    busy = server.rate_limit if server is discord_server else server.flood
    room.chat.before = lambda call: failed.append(call) or busy(40) if call.name.startswith("delete") else None
    await room.press(await room.ask("forget"), "Erase it")
    await room.until(lambda: failed)
    await stage.stop()
    room.chat.before = lambda call: None
    assert "Quokkas" in left_by_us(room)
    await stage.restart(down_for=120)
    assert "baton" not in await taken_down(room, stage)
    assert len(room.headings()) == 1


@elsewhere_only
async def test_a_message_that_cannot_be_deleted_keeps_no_word_file_or_button(room, stage):
    await room.start("brainstorm", ABUSE, rounds=1)
    await room.minutes()
    stage.clock.advance(telegram_server.DELETABLE_SECONDS)
    if isinstance(room, DiscordRoom):
        room.chat.before = lambda call: discord_server.refusal(400, 50021) if call.name == "delete" else None
    count = len(room.cards())
    await room.press(await room.ask("forget"), "Erase it")
    assert "minutes-" not in await taken_down(room, stage)
    blanks = [card for card in room.cards() + room.cards_in_chat() if "Erased" not in room.heading(card)]
    assert len(blanks) > count
    assert {(room.text(card), *room.buttons(card)) for card in blanks} == {("This message was erased.",)}


async def test_discord_gives_up_a_card_that_is_not_on_record_from_an_archived_thread(discord, stage):
    stage.discord, room = discord, DiscordRoom(discord)
    await stage.restart(HUSTINGS_ALLOWED_CHATS="*")
    await room.start("debate", ABUSE, rounds=1)
    await room.card_in_chat("Verdict")
    thread = discord.threads[0]
    await discord.post(thread, BOT, embeds=[{"type": "rich", "author": {"name": "Pro"}, "description": ABUSE}])
    theirs = await discord.post(thread, room.guest, content="Mine")
    discord.channels[thread]["thread_metadata"]["archived"] = True
    await room.press(await room.ask("forget"), "Erase it")
    await taken_down(room, stage)
    assert (discord.headings(thread), discord.ours(CHANNEL), theirs["id"] in discord.messages) == (["Erased"], [], True)


async def test_a_card_that_is_on_its_way_to_telegram_goes_too(telegram, stage, provider):
    stage.telegram, room = telegram, TelegramRoom(telegram)
    await stage.restart(HUSTINGS_ALLOWED_CHATS="*")
    await room.start("debate", TOPIC, pro="me")
    baton, question = await room.card("Pro has the baton"), await room.ask("forget")
    provider.will("con", ABUSE)
    held = asyncio.Event()

    async def answer_late(call):
        if call.name == "sendMessage" and "Quokkas" in call.body["text"]:
            held.set()
            await asyncio.sleep(0.3)

    telegram.after = answer_late
    await room.reply(baton, "Cars are loud, and they take up the room that people need to live.")
    await stage.clock.run_until(held.is_set)
    await room.press(question, "Erase it")
    await taken_down(room, stage)


async def test_a_watch_link_is_withdrawn_for_good_and_the_card_has_the_new_one(room, stage):
    await stage.restart(HUSTINGS_PUBLIC_URL="https://club.example")
    await room.start("debate", TOPIC, pro="me")
    await room.card("Pro has the baton")
    match_id = stage.only_match.id
    old = stage.host.watch_token(match_id)
    assert not room.buttons(await room.ask("status", room.guest))
    status = await room.ask("status")
    assert "starter or an admin" in await room.press(status, "Withdraw its watch link", by=room.guest)
    assert "no longer works" in await room.press(status, "Withdraw its watch link")
    new = stage.host.watch_token(match_id)
    await room.until(lambda: new in str(room.cards_in_chat()))
    await stage.restart()
    answers = [await stage.api.get(f"/api/debate/{match_id}", params={"token": token}) for token in (old, new)]
    assert [each.status for each in answers] == [401, 200]
