"""Loads what the first release left in `fixtures/release-1`, and reads it back as a user's program would."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

from tests.support.commands import hustings

FOLDER = Path(__file__).parent / "fixtures" / "release-1"


def frozen_text(name):
    return (FOLDER / name).read_text(encoding="utf-8")


def frozen(name):
    return json.loads(frozen_text(name))


def load_dump(name, file):
    with closing(sqlite3.connect(file)) as connection:
        connection.executescript(frozen_text(name))


def printed(*arguments):
    result = hustings(*arguments)
    assert result.exit_code == 0, result.stderr
    return result.stdout


def exported(match):
    return json.loads(printed("export", match["id"], "--json"))


async def answers_about(match, session, events_in):
    """What HTTP says of a debate to each kind of reader. `events_in(response, reader)` reads a stream."""
    path, answers = f"/api/debate/{match['id']}", {}
    for reader, params in (("with the token", {"token": match["token"]}), ("with no token", {})):
        async with session.get(path, params=params) as response:
            answers[reader] = {"status": response.status}
            if not response.ok:
                continue
            answers[reader]["record"] = await response.json()
        async with session.get(f"{path}/events", params=params) as response:
            answers[reader]["events"] = await events_in(response, reader)
    for name, headers in match.get("bots", {}).items():
        async with session.get(f"{path}/poll", headers=headers) as response:
            answers[f"poll by {name}"] = await response.json()
    return answers


async def events_of(response):
    fields = {}
    async for line in response.content:
        name, _, value = line.decode().rstrip("\n").partition(": ")
        fields[name] = value
        if name == "data":
            yield {"id": int(fields["id"]), "event": fields["event"], "data": json.loads(value)}
