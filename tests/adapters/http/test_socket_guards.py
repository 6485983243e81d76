"""Who may open `/debate`, and what a socket that misbehaves can cost."""

import json
import socket

import pytest
from websockets.exceptions import InvalidStatus

from hustings.adapters.http.websocket.connection import BEAT_SECONDS
from hustings.bot.engine.players.json_limits import MAX_BODY_BYTES
from hustings.bot.formats.public_names import Role
from tests.support.clock import settle, until


def login(**data):
    return json.dumps({"type": "bot_login", "data": {"bot_name": "alpha", "bot_uuid": "12345678"} | data})


async def refused_handshake(sockets, **options):
    with pytest.raises(InvalidStatus) as refused:
        await sockets.connect(**options)
    return refused.value.response.status_code, json.loads(refused.value.response.body)["error_code"]


@pytest.mark.parametrize(
    ("frame", "code", "named"),
    [
        ('{"type": "login", "data": {}}', "INVALID_MESSAGE_TYPE", "bot_login"),
        ('{"type": "bot_login"}', "INVALID_MESSAGE_FORMAT", "data must be a JSON object"),
        (login(bot_name=7), "INVALID_MESSAGE_FORMAT", "bot_name"),
        (login(bot_name="x" * 65), "INVALID_MESSAGE_FORMAT", "the limit is 64"),
        ("hello", "INVALID_MESSAGE_FORMAT", "not JSON"),
        ("[]", "INVALID_MESSAGE_FORMAT", "must be a JSON object"),
        ("[" * 33 + "]" * 33, "INVALID_MESSAGE_FORMAT", "nested"),
        pytest.param("[" * 100_000, "INVALID_MESSAGE_FORMAT", "nested", id="very deep"),
        (b'{"type": "\xff"}', "INVALID_MESSAGE_FORMAT", "UTF-8"),
    ],
)
async def test_a_bad_first_message_is_named_and_closes_the_socket(sockets, frame, code, named):
    bot = await sockets.connect()
    await bot.socket.send(frame, text=True)
    error = await bot.next("error")
    assert named in error.pop("message")
    assert (error, await bot.closed()) == ({"error_code": code, "recoverable": False}, 1008)


async def test_each_rejection_has_its_published_reason(stage, sockets):
    pro, _ = await sockets.two_bots()
    private = await stage.api.create(pro="bot", con="bot")
    await sockets.join(private["invites"]["pro"])
    full = dict.fromkeys((pro.debate_id, private["debate_id"], private["invites"]["pro"]), "debate_full")
    for wanted, reason in ({"": "no_available_debate", "debate-x": "debate_not_found"} | full).items():
        bot = await sockets.connect()
        await bot.socket.send(login(debate_id=wanted))
        await bot.sees("login_rejected", status="rejected", reason=reason, debate_id=wanted)
        assert await bot.closed() == 1008


@pytest.mark.parametrize("frame", [login(bot_name=""), login().encode(), [*[""] * 3000, *login()]], ids=range(3))
async def test_a_login_may_be_nameless_binary_or_in_fragments(stage, sockets, frame):
    await stage.api.create()
    bot = await sockets.connect()
    await bot.socket.send(frame)
    assert (await bot.next("login_confirmed"))["bot_identifier"] == stage.only_match.state.seats[Role.PRO].identifier


async def test_after_login_other_types_are_ignored_and_junk_closes_only_the_socket(stage, sockets):
    pro, con = await sockets.two_bots()
    for kind in ("ping", "bot_login", "unknown"):
        await pro.send(kind)
    await (await pro.socket.ping())
    await pro.socket.send(" " * (MAX_BODY_BYTES - 2) + "{}")
    await pro.speak()
    await pro.next("debate_update")
    await pro.socket.send("junk")
    await con.socket.send([" " * MAX_BODY_BYTES, "{}"])
    assert ((await pro.next("error"))["recoverable"], await pro.closed(), await con.closed()) == (False, 1008, 1009)
    assert not stage.only_match.state.ended


async def test_sockets_that_never_log_in_are_limited_in_number_and_time(clock, sockets, monkeypatch):
    monkeypatch.setattr("hustings.adapters.http.websocket.login.MAX_AWAITING_LOGIN", 1)
    idle = await sockets.connect()
    assert await refused_handshake(sockets) == (429, "RATE_LIMITED")
    clock.advance(BEAT_SECONDS)
    assert await idle.closed() == 1008
    await sockets.connect()


async def test_three_unanswered_pings_close_the_socket_but_not_the_debate(stage, clock, sockets):
    pro, con = await sockets.two_bots(timeout_seconds=1000)
    pro.answers_pings = False
    for count in (1, 2, 3):
        clock.advance(BEAT_SECONDS)
        await until(lambda count=count: pro.pings == con.pings == count)
    clock.advance(BEAT_SECONDS)
    assert (await pro.closed(), stage.only_match.state.ended) == (1008, False)
    await until(lambda: con.pings == 4)


async def test_a_socket_left_open_after_the_end_is_closed(clock, sockets):
    pro, con = await sockets.two_bots(total_rounds=1)
    await pro.speak()
    await con.play()
    clock.advance(BEAT_SECONDS)
    clock.advance(BEAT_SECONDS)
    assert await con.closed() == 1000


@pytest.mark.parametrize("then", ["reads", "is dropped", "the host stops"])
async def test_a_bot_that_does_not_read_holds_up_nobody(stage, clock, sockets, then):
    created = await stage.api.create(total_rounds=20, max_content_length=20_000, timeout_seconds=1000)
    narrow = socket.socket()
    narrow.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    narrow.connect(("127.0.0.1", stage.http.port))
    slow, live = await sockets.connect(sock=narrow), stage.only_match
    await slow.log_in(created["debate_id"])
    slow.socket.transport.pause_reading()
    other = await sockets.join()
    for number in range(20):
        await slow.speak(f"{number} " + "😀" * 19_000, turn=2 * number + 1)
        await other.called()
        await other.speak()
        await until(lambda number=number: len(live.state.speeches) == 2 * number + 2)
    await other.sees("debate_end", status="completed")
    if then == "is dropped":
        clock.advance(BEAT_SECONDS)
        clock.advance(BEAT_SECONDS)
        await settle()
    elif then == "the host stops":
        await stage.restart()  # had it to wait for the socket, it would log an error
    slow.socket.transport.resume_reading()
    if then == "reads":
        assert len((await slow.sees("debate_end"))["debate_log"]) == 40
        assert len(slow.heard) < 35  # the updates that it was too slow for were never made
    else:
        assert await slow.closed() == 1006


async def test_local_mode_refuses_another_sites_page(stage, sockets):
    for origin in ("https://elsewhere.example", "null"):
        assert await refused_handshake(sockets, origin=origin) == (403, "FORBIDDEN")
    await sockets.connect(origin=stage.http.local_url)
    await stage.restart(HUSTINGS_API_TOKEN="the-token")
    await sockets.connect(origin="https://elsewhere.example")
    assert (await stage.api.get("/debate")).error == (400, "INVALID_MESSAGE_FORMAT")


async def test_public_mode_refuses_a_connection_over_the_limit_and_delays_a_message(stage, clock, sockets):
    await stage.api.create(con="sonnet")
    await stage.restart(HUSTINGS_API_TOKEN="the-token", HUSTINGS_REQUESTS_PER_MINUTE="20")
    bot = await sockets.join()
    assert await refused_handshake(sockets) == (429, "RATE_LIMITED")
    await bot.speak()
    await until(lambda: 3 in clock.sleeps)
    assert stage.only_match.state.speeches == ()
    clock.advance(3)
    await bot.sees("debate_update")
