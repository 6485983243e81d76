"""Reading debates: the list, the record and the stream of events."""

import json
import re

import pytest

from hustings.bot.core.seats import Member
from hustings.bot.core.terms import Origin
from hustings.bot.engine.setup.create_match import book
from hustings.bot.engine.setup.requests import DebateRequest
from hustings.bot.engine.setup.seats.seating import Asker
from tests.support.clock import until


async def read_events(response, last=None):
    found = []
    while block := await response.content.readuntil(b"\n\n"):
        fields = dict(line.split(": ", 1) for line in block.decode().strip().split("\n"))
        found.append((int(fields["id"]), fields["event"], json.loads(fields["data"])))
        if fields["event"] == last:
            break
    return found


async def test_the_list_is_of_public_debates_newest_first_and_paged(stage, clock):
    ids = []
    for _ in range(3):
        ids.append((await stage.api.create(con="bot"))["debate_id"])
        await stage.api.create(pro="bot", con="bot")
        clock.advance(1)
    first = await stage.api.get("/api/debates?limit=2&status=waiting")
    second = await stage.api.get("/api/debates" + re.match("<(.*)>", first.headers["Link"])[1])
    assert [debate["debate_id"] for debate in first.json + second.json] == ids[::-1]
    assert ("Link" in second.headers, (await stage.api.get("/api/debates?status=completed")).json) == (False, [])


async def test_the_record_has_the_websocket_protocols_shape_and_no_secret(stage):
    created = await stage.api.create(total_rounds=1, pro="sonnet", judge="sonnet")
    bot = await stage.api.join(bot_uuid="a-uuid-that-is-long-enough")
    await bot.play()
    await stage.restart()
    record = await stage.api.get(f"/api/debate/{created['debate_id']}")
    assert record["debate"].items() >= {"status": "completed", "total_rounds": 1, "current_round": 2}.items()
    assert [(each["side"], each["kind"]) for each in record["bots"]] == [("supporting", "model"), ("opposing", "bot")]
    assert (record["result"]["winner"], record["result"]["summary"]["format"]) == ("supporting", "markdown")
    assert not re.search("uuid|key", json.dumps(record.json))
    assert (await bot.poll())["state"] == "ended"


async def test_a_chats_debate_needs_a_key_or_its_watch_token(stage):
    asker = Asker(Origin("chat", "club", "1", Member("m", "M")))
    booking, other = [await book(stage.host, DebateRequest("Private", pro="bot", con="open"), asker) for _ in "ab"]
    bot = await stage.api.join(booking.invites["pro"])
    token, path = stage.host.watch_token(booking.live.id), f"/api/debate/{booking.live.id}"
    await stage.restart()
    for route in (path, f"{path}/events"):
        assert (await stage.api.get(route)).error == (401, "MISSING_AUTH")
        wrong = await stage.api.get(route, params={"token": stage.host.watch_token(other.live.id)})
        assert wrong.error == (401, "INVALID_CREDENTIALS")
    assert (await stage.api.get(path, params={"token": token}))["debate"]["topic"] == "Private"
    assert (await stage.api.get(path, headers=bot.headers))["debate"]["topic"] == "Private"
    assert (await stage.api.get("/api/debates")).json == []


async def test_events_resume_with_no_gap_and_no_repeat(stage):
    pro, con = await stage.api.two_bots(total_rounds=1, judge="sonnet")
    path = f"/api/debate/{pro.debate_id}/events"
    async with stage.api.session.get(path) as response:
        await pro.speak("One line.\n\nevent: forged\ndata: and enough besides to count as a speech.")
        before = await read_events(response, "speech")
    await stage.restart()
    await con.speak()
    await con.sees(state="ended")
    async with stage.api.session.get(path, headers={"Last-Event-ID": str(before[-1][0])}) as response:
        after = await read_events(response)
    async with stage.api.session.get(path) as response:
        assert before + after == await read_events(response)
    assert [name for _, name, _ in after] == ["turn", "speech", "turn", "scorecard", "turn", "debate_ended"]
    async with stage.api.session.get(path, headers={"Last-Event-ID": str(after[-1][0])}) as response:
        assert response.status == 204


@pytest.mark.parametrize("with_key", [True, False])
async def test_a_stream_that_a_debater_could_read_holds_no_scores_while_it_plays(stage, with_key):
    pro, con = await stage.api.two_bots(judge="sonnet")
    await pro.speak(), await con.speak()
    await until(lambda: stage.only_match.state.scorecards)
    async with stage.api.session.get(
        f"/api/debate/{pro.debate_id}/events", headers=pro.headers if with_key else None
    ) as response:
        stage.host.begin_closing()
        assert [name for _, name, _ in await read_events(response)][-3:] == ["speech", "turn", "turn"]


async def test_the_openapi_document_is_whole(stage):
    document = (await stage.api.get("/openapi.json")).json
    assert len(document["paths"]) == 11
    assert set(re.findall(r"#/components/schemas/([\w-]+)", json.dumps(document))) <= set(
        document["components"]["schemas"]
    )
    assert "HTTPValidationError" not in document["components"]["schemas"]
    assert (await stage.api.get("/healthz")).json == {"status": "ok", "adapters": {}}
