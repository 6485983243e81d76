"""Every limit, by every door over HTTP: the refusal names it, and the excess is not kept."""

import tracemalloc

from hustings.adapters.http.server.request_reader import MAX_HEAD_BYTES, MAX_HEADERS
from hustings.bot.engine.players.json_limits import MAX_BODY_BYTES, MAX_DEPTH
from hustings.bot.locales import LANGUAGES, Words
from tests.support import excess
from tests.support.socket_bot import connected
from tests.support.web_room import admin_of, as_text
from tests.support.wire import chunk, get, head, post, wire_to


async def test_the_connection_refuses_what_is_too_large_and_keeps_none_of_it(stage):
    await stage.api.try_join()  # whatever is made once is not counted
    for name, request, status, named in excess.over_the_wire():
        async with wire_to(stage.http.port) as wire:
            tracemalloc.start()
            try:
                for start in range(0, len(request), 2**16):  # as a client that reads only once it has sent it all
                    wire.send(request[start : start + 2**16])
                    await wire.writer.drain()
                answer = await wire.answer()
                held = tracemalloc.get_traced_memory()[1]
            finally:
                tracemalloc.stop()
            assert (answer.error[0], named in answer.message, await wire.reader.read()) == (status, True, b""), name
            assert held < len(excess.FLOOD) / 2, name


async def test_what_is_just_within_the_limits_is_taken(stage):
    body = b'{"topic": "Cars", "judge": "none", "created_by": %b}' % (b"[" * (MAX_DEPTH - 1) + b"]" * (MAX_DEPTH - 1))
    body = body.ljust(MAX_BODY_BYTES)
    async with wire_to(stage.http.port) as wire:
        for request in (
            post(excess.CREATE, body),
            head(excess.CREATE, headers=excess.CHUNKED) + chunk(body) + chunk(b""),
            get(headers={f"h{number}": "" for number in range(MAX_HEADERS - 1)}),
            get(headers={"Cookie": "x" * (MAX_HEAD_BYTES - len(get(headers={"Cookie": ""})))}),
        ):
            assert (await wire.ask(request)).status == 200


async def test_rest_names_each_limit(stage):
    pro, _ = await stage.api.two_bots()
    async with wire_to(stage.http.port) as wire:
        for name, request, status, named in excess.in_a_body(pro):
            answer = await wire.ask(request)
            assert (answer.error[0], named in answer.message, len(answer.message) < 500) == (status, True, True), name
    assert stage.only_match.state.speeches == ()


async def test_a_socket_names_each_limit(stage):
    for name, message, named in excess.on_a_socket():
        async with connected(stage.http.local_url) as bot:
            assert named in await bot.refused(message), name


async def test_the_room_and_its_commands_name_each_limit(stage):
    async with admin_of(stage.http.local_url, stage.room.admin_link) as admin:
        for name, text, named in excess.in_the_room():
            answer = await admin.say(text)
            assert (answer["refused"], named in as_text(answer["html"])) == (True, True), name
        for name, (text, named) in excess.SLOW_JSON.items():
            async with admin.request("POST", "room/say", {"Content-Type": "application/json"}, data=text) as answer:
                assert (answer.status, named in (await answer.json())["html"]) == (400, True), name
        assert (await admin.say("x" * MAX_BODY_BYTES))["status"] == 413
    assert stage.host.live == {}


def test_the_rooms_page_has_the_right_limit_for_a_413():
    assert all(f"{MAX_BODY_BYTES // 1024} KiB" in Words(language)("room_js.too_large") for language in LANGUAGES)
