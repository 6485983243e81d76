"""Setting PostgreSQL up, well and badly, and a whole host on it."""

import asyncio
import logging
import os
import socket
import sys
from pathlib import Path
from urllib.parse import quote

import pytest

from hustings.bot.app.config.settings import load_settings
from hustings.bot.app.logs import Redacting
from hustings.bot.core.refusals import SetupError
from hustings.bot.doctor.database import database_checks
from hustings.storage.store import open_store
from tests.support.clock import until
from tests.support.commands import hustings
from tests.support.postgres import PASSWORD
from tests.support.rooms import TelegramRoom
from tests.support.stage import QUESTION, TOPIC
from tests.support.web_room import WebRoom

on_postgres = pytest.mark.parametrize("database", ["postgres"], indirect=True)


def settings_with(url):
    return load_settings({"HUSTINGS_DATABASE_URL": url}, Path(".env"))


async def diagnosis(url):
    (check,) = database_checks(settings_with(url))
    (finding,) = await check.run()
    return finding.key


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://ada:s3cret%2F%40x@db:6432/h",
        "postgres://ada:s3cret%2F@x@db:6432/h",
        "POSTGRESQL://ada@db:6432/h?sslmode=require&password=s3cret%2F%40x",
    ],
)
def test_the_password_is_kept_out_of_names_and_logs(url):
    settings = settings_with(url)
    assert (str(settings.database), settings.database.options["password"]) == (
        "postgresql://ada@db:6432/h",
        "s3cret/@x",
    )
    record = logging.makeLogRecord({"msg": f"{url} s3cret/@x"})
    assert "s3cret" not in repr(settings) + Redacting("%(message)s", settings.secrets).format(record)


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://ada:s3cret/x@db/h",
        "postgresql://ada:12/s3cret@db/h",
        "postgresql://ada:12?s=s3cret@db/h",
        "postgresql://ada:s3cret",
        "postgresql://db/h?password=x&s3cret",
        "postgresql+asyncpg://ada:s3cret@db/h",
    ],
)
def test_a_url_that_could_leak_its_password_is_refused_unquoted(url):
    os.environ["HUSTINGS_DATABASE_URL"] = url
    for result in (hustings("list"), hustings("list", "--db", url)):
        assert (result.exit_code, "postgresql://" in result.stderr, "s3cret" in result.output) == (2, True, False)


async def test_a_url_never_becomes_a_folder(tmp_path):
    with pytest.raises(SetupError, match="Name an SQLite file"):
        async with open_store(Path("postgresql://ada:s3cret@db/h")):
            pass
    assert list(tmp_path.iterdir()) == []


async def test_each_fault_in_the_set_up_has_its_cure(postgres):
    name, latin = postgres.new_database(), postgres.new_database("ENCODING LATIN1 TEMPLATE template0")
    postgres.sql(name, "CREATE ROLE visitor LOGIN PASSWORD 's3cret'; REVOKE CREATE ON SCHEMA public FROM PUBLIC")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        for url, key, cure in [
            (postgres.url(name, port=deaf.getsockname()[1]), "unreachable", "the server is running"),
            (postgres.url(name, password="s3cret"), "login", "Check the user and password"),
            (postgres.url("missing"), "no_database", "createdb"),
            (postgres.url(latin), "encoding", "--encoding UTF8"),
            (postgres.url(name) + "?password=x&secret_part=y", "bad_option", "write & as %26"),
            (postgres.url(name, user="visitor", password="s3cret"), "refused", "owns the database"),
        ]:
            with pytest.raises(SetupError, match=cure) as caught:
                async with open_store(settings_with(url).database):
                    pass
            assert not any(part in str(caught.value) for part in ("s3cret", "secret_part"))
            assert await diagnosis(url) == f"postgres_{key}"


def test_a_missing_driver_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "psycopg", None)
    assert ".[postgres]" in hustings("list", "--db", "postgresql://127.0.0.1/h").stderr


@on_postgres
async def test_the_doctor_changes_nothing(database):
    in_the_query = database.url.replace(f":{quote(PASSWORD, safe='')}", "") + f"?password={quote(PASSWORD)}"
    assert (await diagnosis(in_the_query), database.contents()) == ("postgres_empty", {})
    async with open_store(database.location):
        assert await diagnosis(database.url) == "database_in_use"

    async def is_free():
        return await diagnosis(database.url) == "database_current"

    await until(is_free)


@on_postgres
async def test_commits_are_synced_and_times_exact_whatever_the_server_prefers(database):
    for setting in ("synchronous_commit = off", "extra_float_digits = -5"):
        database.sql(f"ALTER DATABASE {database.name} SET {setting}")
    query = "SELECT current_setting('synchronous_commit'), 1800000000.123456::float8"
    async with open_store(database.location) as store:
        found = await store._writer.run(lambda connection: connection.exec_driver_sql(query).one())
    assert found == ("on", 1800000000.123456)


@on_postgres
async def test_a_debate_on_telegram_against_an_outside_bot_outlives_a_restart(telegram, stage):
    stage.telegram, room = telegram, TelegramRoom(telegram)
    await stage.restart(HUSTINGS_ALLOWED_CHATS="*", HUSTINGS_TURN_SECONDS="3000", HUSTINGS_HUMAN_TURN_SECONDS="3000")
    await room.start("debate", TOPIC, rounds=1, pro="me", con="bot")
    bot = await room.invited_bot(stage)
    card = await room.card("Pro has the baton")
    await stage.restart()
    playing = asyncio.create_task(bot.play())
    await room.speak(card, "Cars make cities worse.")
    assert "wins, 7.5 to 6.3" in room.text(await room.card_in_chat("Verdict"))
    assert (await playing)["debate_log"][0]["message"]["content"] == "Cars make cities worse."
    assert "alpha" in hustings("standings").stdout
    assert "Cars make cities worse." in hustings("export", bot.debate_id).stdout


@on_postgres
async def test_a_brainstorm_in_the_web_room(stage):
    async with WebRoom.opened(stage) as room:
        await room.start("brainstorm", QUESTION)
        assert "Measure first." in room.text(await room.card_in_chat("Wrap-up"))
        assert "Measure first." in await room.minutes()
