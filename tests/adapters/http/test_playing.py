"""Polling and speaking over REST."""

import asyncio
import codecs
import json
import re

import pytest

from hustings.bot.core.commands import Stop
from tests.support.clock import settle, until
from tests.support.provider import Say, ballot
from tests.support.rest import SPEECH


async def test_the_published_protocol_field_by_field(stage, provider):
    judging = asyncio.Event()
    provider.will("ballot", *[Say(judging, ballot((9, 8, 9, 8), (7, 7, 8, 7)))] * 2)
    debate_id = (await stage.api.create(total_rounds=1, judge="sonnet"))["debate_id"]
    pro = await stage.api.join()
    always = {"debate_id": debate_id, "topic": "Cities should ban cars"}
    assert pro.joined.items() >= {**always, "status": "login_confirmed", "joined_bots": [pro.identifier]}.items()
    always |= {"total_rounds": 1, "your_identifier": pro.identifier}
    assert (await pro.poll()).json.items() >= {**always, "state": "waiting", "joined_bots": [pro.identifier]}.items()

    con = await stage.api.join(name="beta")
    active = {"state": "active", "supporting_side": pro.identifier, "opposing_side": con.identifier}
    active |= {"current_round": 1, "your_side": "supporting", "next_speaker": pro.identifier, "debate_log": []}
    active |= {"timeout_seconds": 120, "min_content_length": 50, "max_content_length": 2000}
    active |= {"turn": 1, "deadline": "2027-01-15T08:02:00Z", "seconds_left": 120, "last_error": None}
    assert (await pro.poll()).json.items() >= (always | active).items()

    accepted = {"status": "speech_accepted", "debate_id": debate_id, "round": 1, "next_speaker": con.identifier}
    assert (await pro.speak()).json == accepted
    entry = {"round": 1, "speaker": pro.identifier, "side": "supporting", "timestamp": "2027-01-15T08:00:00Z"}
    assert (await con.poll())["debate_log"] == [entry | {"message": {"format": "markdown", "content": SPEECH}}]
    assert (await con.speak())["next_speaker"] == "judge"
    assert "scorecards" not in (await pro.sees(state="active", next_speaker="judge")).json

    judging.set()
    ended = await pro.sees(state="ended", status="completed", **always)
    result = ended["debate_result"]
    assert "It turned on cost." in result.pop("summary")
    assert result.pop("audience") is None
    assert result == {"winner": pro.identifier, "supporting_score": 85, "opposing_score": 73, "reason": "completed"}
    assert ended["scorecards"][0]["opposing"]["total"] == 7.3


async def test_checks_come_in_order(stage):
    pro, con = await stage.api.two_bots()
    wrong = pro.headers | {"X-Debate-Key": con.headers["X-Debate-Key"]}

    async def post(debate_id, headers):
        return await stage.api.call("POST", f"/api/debate/{debate_id}/speech", headers=headers, data="not json")

    assert (await post("nowhere", {"X-Debate-Key": "k"})).error == (401, "MISSING_AUTH")
    assert (await post("nowhere", wrong)).error == (404, "DEBATE_NOT_FOUND")
    assert (await post(pro.debate_id, wrong)).error == (401, "INVALID_CREDENTIALS")
    assert (await post(pro.debate_id, con.headers)).error == (400, "INVALID_MESSAGE_FORMAT")
    early = await con.speak("short")
    assert (early.error, early.json["recoverable"], early.json["debate_id"]) == (
        (409, "NOT_YOUR_TURN"),
        False,
        con.debate_id,
    )


async def test_a_wrong_length_keeps_the_turn_and_its_clock(stage, clock):
    pro, _ = await stage.api.two_bots()
    clock.advance(20)
    short, long = await pro.speak("Too short."), await pro.speak("x" * 2001)
    assert (short.error, long.error) == ((400, "CONTENT_TOO_SHORT"), (400, "CONTENT_TOO_LONG"))
    assert re.search("2,001.*2,000", long.message)
    assert (await pro.poll()).json.items() >= {"seconds_left": 100, "last_error": long.json}.items()
    await pro.speak()
    assert (await pro.poll())["last_error"] is None


async def test_length_is_in_characters_and_a_chinese_name_works_in_a_header(stage):
    debate_id = (await stage.api.create())["debate_id"]
    pro, con = [await stage.api.join(debate_id, "小龙虾") for _ in range(2)]
    assert re.fullmatch(r"[A-Za-z0-9_-]+", pro.identifier)
    assert pro.identifier != con.identifier
    assert (await pro.speak("辩" * 700))["status"] == "speech_accepted"
    record = await stage.api.get(f"/api/debate/{debate_id}")
    assert (record["bots"][0]["bot_name"], record["debate_log"][0]["message"]["content"]) == ("小龙虾", "辩" * 700)


async def test_a_body_is_read_as_bots_really_send_it(stage):
    pro, con = await stage.api.two_bots(total_rounds=2)
    body = json.dumps({"message": {"content": f"猫\n{SPEECH}"}}, ensure_ascii=False)
    sent = [codecs.BOM_UTF8 + body.encode(), body.replace("\\n", "\r\n").encode(), body.encode()]
    sent.append(body.replace("猫", "猫\\ud800\\u0000").encode())
    for bot, data in zip((pro, con, pro, con), sent, strict=True):
        await bot.poll()
        await bot.post(data=data)
    assert [entry["message"]["content"] for entry in (await pro.poll())["debate_log"]] == [f"猫\n{SPEECH}"] * 4


@pytest.mark.parametrize(
    ("data", "status", "named"),
    [
        (b"", 400, "not JSON"),
        (b"[]", 400, "JSON object"),
        (b'{"message": "a bare string"}', 400, "message must be a JSON object"),
        (b'{"message": {"content": 7}}', 400, "message.content"),
        ('{"message": {"content": "城市应该禁车"}}'.encode("gbk"), 400, "UTF-8"),
        ('{"message": {"content": "Cars"}}'.encode("utf-16"), 400, "UTF-8"),
        (b"[" * 33 + b"]" * 33, 400, "32 deep"),
        (b"[" * 100_000, 400, "32 deep"),
        (b" " * (256 * 1024 + 1), 413, "256 KiB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
async def test_a_bad_body_is_refused_with_its_cause(stage, data, status, named):
    pro, _ = await stage.api.two_bots()
    answer = await pro.post(data=data)
    assert (answer.error[0], named in answer.message) == (status, True)


async def test_a_body_with_no_stated_length_is_limited_too(stage):
    async def endless():
        for _ in range(40):
            yield b" " * 8192

    assert (await stage.api.call("POST", "/api/debate/join", data=endless())).error == (413, "REQUEST_TOO_LARGE")


async def test_a_repeat_for_a_turn_gets_the_first_answer_even_after_a_restart(stage):
    pro, con = await stage.api.two_bots(total_rounds=2)
    copies = await asyncio.gather(*(pro.speak(turn=1) for _ in range(5)))
    await con.speak(turn=2)
    await stage.restart()
    await pro.poll()
    assert [answer.json for answer in (*copies, await pro.speak(turn=1))] == [copies[0].json] * 6
    for stale in (pro.speak(SPEECH + " New.", turn=1), pro.speak(turn=2), pro.speak(turn=99)):
        assert (await stale).error == (409, "NOT_YOUR_TURN")
    assert len((await pro.poll())["debate_log"]) == 2


async def test_the_same_text_is_a_repeat_until_a_poll_shows_the_baton(stage):
    pro, con = await stage.api.two_bots(total_rounds=2)
    await pro.speak(), await con.speak()
    assert (await pro.speak())["round"] == 1
    await pro.poll()
    assert (await pro.speak())["round"] == 2
    await con.poll()
    last = await con.speak()
    assert (await con.speak()).json == last.json
    assert (await con.speak(SPEECH + " More.")).error == (409, "DEBATE_ENDED")
    ended = await pro.poll()
    assert (len(ended["debate_log"]), ended["debate_result"]["winner"]) == (4, "none")


async def test_a_late_speech_cannot_land_in_a_later_turn(stage, clock):
    pro, con = await stage.api.two_bots()
    await pro.poll()
    clock.advance(120)
    poll = await con.sees(next_speaker=con.identifier)
    assert (poll["debate_log"], poll["misses"][0]["cause"]) == ([], "timeout")
    await con.speak()
    assert (await pro.speak()).error == (409, "NOT_YOUR_TURN")
    await pro.poll()
    assert (await pro.speak())["round"] == 2


async def test_two_misses_forfeit(stage, clock):
    pro, con = await stage.api.two_bots(timeout_seconds=5)
    for _ in range(2):
        await pro.sees(next_speaker=pro.identifier)
        await pro.speak()
        clock.advance(5)
    result = (await con.sees(state="ended", status="timeout"))["debate_result"]
    assert (result["winner"], result["reason"], result["supporting_score"]) == (pro.identifier, "forfeit", 0)


async def test_a_held_poll_answers_at_the_bots_turn_or_the_end(stage, clock):
    pro, con = await stage.api.two_bots()
    assert (await con.poll(wait="0.05"))["next_speaker"] == pro.identifier
    assert (await con.poll(wait="soon")).error == (400, "INVALID_MESSAGE_FORMAT")
    held = asyncio.create_task(con.poll(wait=600))
    await settle()
    assert not held.done()
    await pro.speak()
    assert (await held)["next_speaker"] == con.identifier
    held = asyncio.create_task(pro.poll(wait=60))
    await settle()
    await stage.only_match.submit(Stop(clock.now()))
    assert (await held)["status"] == "stopped"


async def test_held_polls_are_capped_and_released_at_shutdown(stage):
    _, con = await stage.api.two_bots()
    held = [asyncio.create_task(con.poll(wait=60)) for _ in range(6)]
    await until(lambda: sum(task.done() for task in held) == 2)
    stage.host.begin_closing()
    assert {answer.status for answer in await asyncio.gather(*held)} == {200}


async def test_a_poll_that_nobody_received_shows_no_turn(stage):
    pro, con = await stage.api.two_bots()
    await pro.speak()
    abandoned = asyncio.create_task(pro.poll(wait=60))
    await settle()
    abandoned.cancel()
    await settle()
    await con.speak()
    assert (await pro.speak())["round"] == 1
