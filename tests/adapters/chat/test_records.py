"""`/report` and `/forget`."""

import asyncio
import re
import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import Engine, event

from hustings.bot.core.refusals import Code, Refusal
from hustings.bot.report.documents import chart, document
from hustings.storage.connection import probe
from tests.support.clock import settle, until
from tests.support.provider import Say
from tests.support.stage import QUESTION, TOPIC
from tests.support.web_room import WebRoom

SECRET = "Quokkas should run the treasury"
SPEECH = "Quokkas are famously careful with money. " * 40


@pytest.fixture(autouse=True)
def sqlite_that_keeps_deleted_text():
    """As most builds do, though not Debian's."""

    def keep(connection, _record):
        connection.execute("PRAGMA secure_delete=OFF")

    event.listen(Engine, "connect", keep)
    yield
    event.remove(Engine, "connect", keep)


def rows(stage):
    with closing(sqlite3.connect(stage.database)) as database:
        tables = ("matches", "events", "keys", "cursors", "posts", "calls")
        return {name: database.execute(f"SELECT count(*) FROM {name}").fetchone()[0] for name in tables}


def files_with(stage, text):
    return [file.name for file in stage.database.parent.glob("hustings.db*") if text.encode() in file.read_bytes()]


async def test_a_report_of_a_running_debate_and_then_of_an_ended_one_with_its_chart(room, provider):
    assert "no match here" in await room.command("report")
    rest = asyncio.Event()
    provider.will("con", Say(rest, SPEECH))
    await room.start("debate", TOPIC, rounds=1)
    await until(lambda: provider.asked("con"))
    text, picture = await room.report()
    assert ("Speech 1 by pro." in text, picture) == (True, None)
    await room.card_in_chat("Report")
    rest.set()
    await room.card_in_chat("Verdict")
    text, picture = await room.report()
    assert (SPEECH.strip() in text, "It turned on cost." in text, picture[:4]) == (True, True, b"\x89PNG")


@pytest.mark.not_in_the_web_room("never refuses a file")
async def test_a_chat_that_refuses_files_is_told_the_cure(room):
    await room.start("debate", TOPIC, pro="me")
    room.forbid_files()
    assert "let me send files" in await room.command("report")


async def test_forget_erases_the_match_that_it_named_and_no_other(room, stage, provider):
    await room.start("debate", TOPIC, rounds=1, judge="none")
    await room.card_in_chat("Debate ended")
    provider.will("pro", SPEECH)
    await room.start("debate", SECRET, rounds=1)
    await room.card_in_chat("Verdict")
    spent = re.search(r"\$[\d.]+ spent", await room.command("spend"))[0]
    assert "starter or an admin" in await room.command("forget", room.guest)
    question = await room.ask("forget")
    messages = "and messages are deleted" if isinstance(room, WebRoom) else "take down my own messages"
    assert re.search(rf"Erase \W*{SECRET}.*{messages}", room.text(question), re.DOTALL)
    assert "starter or an admin" in await room.press(question, "Erase it", by=room.guest)
    assert (rows(stage)["matches"], bool(files_with(stage, "Quokkas"))) == (2, True)

    calls, as_it_was = rows(stage)["calls"], dict(question)
    assert "Erased" in await room.press(question, "Erase it")
    assert "already been erased" in await room.press(as_it_was, "Erase it")
    await stage.restart()
    assert (rows(stage)["matches"], rows(stage)["calls"], files_with(stage, "Quokkas")) == (1, calls, [])
    assert TOPIC in await room.command("status")
    assert "no match here" in await room.command("forget", match=1)
    assert spent in await room.command("spend")


async def test_forget_stops_a_live_match_and_nothing_of_it_is_left_or_comes_back(room, stage, provider):
    provider.will("pro", Say(SPEECH, asyncio.Event()))
    await room.start("debate", SECRET, con="bot")
    bot = await room.invited_bot(stage)
    await room.card("Pro", "Quokkas")
    watch = {"token": stage.host.watch_token(bot.debate_id)}
    question = await room.ask("forget", room.admin, match=0)
    assert "will be stopped" in room.text(question)
    await room.press(question, "Erase it", by=room.admin)
    assert files_with(stage, "Quokkas") == []
    await room.card("Erased")
    await until(lambda: provider.requests[0].closed)
    await room.until(lambda: len(room.headings()) == 1)
    posted = room.headings()
    for _ in range(2):
        assert (await bot.poll()).error == (404, "DEBATE_NOT_FOUND")
        assert (await stage.api.get(f"/api/debate/{bot.debate_id}", params=watch)).status == 404
        assert (await stage.api.get(f"/api/debate/{bot.debate_id}/events", params=watch)).status == 404
        assert {name: count for name, count in rows(stage).items() if count} == {"calls": 1}
        await stage.restart()
    await settle()
    assert (room.headings(), len(provider.requests), stage.host.live) == (posted, 1, {})


async def test_the_write_ahead_log_is_emptied_even_among_other_jobs(stage):
    live = await stage.debate(SECRET, pro="me")
    assert files_with(stage, "Quokkas")
    store = stage.host.store
    await asyncio.gather(store.log.erase(live.id), store.log.scrub(), store.metadata.get("watch_secret"))
    assert files_with(stage, "Quokkas") == []


async def test_an_erased_brainstorm_posts_no_minutes(room):
    await room.start("brainstorm", QUESTION, strategist="me")
    await room.card("Strategist has the baton")
    await room.press(await room.ask("forget"), "Erase it")
    await room.card("Erased")
    await settle()
    assert not room.files


async def test_if_erasing_fails_the_chat_still_hears_the_end(room, stage, monkeypatch):
    async def full_disk(*_):
        raise Refusal(Code.STORAGE_DOWN)

    await room.start("debate", TOPIC, pro="me")
    await room.card("Pro has the baton")
    question = await room.ask("forget")
    with monkeypatch.context() as patched:
        patched.setattr(stage.host.store.log, "erase", full_disk)
        assert "can't write" in await room.press(question, "Erase it")
    await room.card_in_chat("Debate ended")
    assert "Erased" in await room.press(question, "Erase it")


async def test_the_opening_card_links_to_the_page_on_a_public_host(room, stage):
    await stage.restart(HUSTINGS_PUBLIC_URL="https://club.example")
    await room.start("debate", TOPIC, pro="me")
    match_id = stage.only_match.id
    link = f"https://club.example/watch/{match_id}?token={stage.host.watch_token(match_id)}"
    assert link in str(await room.card_in_chat("Debate"))


async def test_a_report_and_its_chart_are_made_once(room, monkeypatch):
    made, quoted, png = [], document.quoted, chart._Chart.png
    monkeypatch.setattr(document, "quoted", lambda text: made.append("speech") or quoted(text))
    monkeypatch.setattr(chart._Chart, "png", lambda self: made.append("chart") or png(self))
    await room.start("debate", TOPIC, rounds=1)
    await room.card_in_chat("Verdict")
    assert await room.report() == await room.report()
    assert sorted(made) == ["chart", "speech", "speech"]


async def test_erased_text_leaves_the_files_once_a_reader_has(stage, monkeypatch):
    monkeypatch.setattr(probe, "PROBE_SECONDS", 0.02)
    await stage.restart()
    state = await stage.finished(SECRET, rounds=1)
    with closing(sqlite3.connect(stage.database)) as backup:
        backup.execute("BEGIN")
        backup.execute("SELECT count(*) FROM events").fetchone()
        await stage.host.forget(await stage.host.find(state.id))
        assert files_with(stage, "Quokkas")
    await until(lambda: not files_with(stage, "Quokkas"))

    inbox = stage.host.store.inbox
    await inbox.add("telegram", {"telegram:1": f"a reply that quotes {SECRET}"}, stage.clock.now())
    await inbox.finish("telegram:1")
    await until(lambda: not files_with(stage, "Quokkas"))


async def test_a_start_removes_erased_text_that_a_reader_held_past_the_stop(stage):
    live = await stage.debate(SECRET, pro="me")
    backup = sqlite3.connect(f"{stage.database.as_uri()}?mode=ro", uri=True)
    backup.execute("BEGIN")
    backup.execute("SELECT count(*) FROM events").fetchone()
    await stage.host.forget(live)
    await stage.stop()
    backup.close()
    assert files_with(stage, "Quokkas")
    await stage.start()
    assert files_with(stage, "Quokkas") == []
