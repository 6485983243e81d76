"""The room's links, guards and limits, over HTTP."""

import asyncio
import re
import signal
from contextlib import aclosing

import pytest

from hustings.adapters.web.room import guard, stream
from hustings.adapters.web.room.messages import Content
from tests.support.clock import settle, until
from tests.support.process import serving
from tests.support.stage import TOPIC, provider_settings
from tests.support.web_room import Visitor, WebRoom, admin_of, as_text

POSTS = ("say", "press", "submit", "name", "link", "revoke")
READS = ("room/events", "room/older", "room/files/1/report.md")


@pytest.fixture
async def admin(stage):
    async with admin_of(stage.http.local_url, stage.room.admin_link) as admin:
        yield admin


async def said(visitor):
    return [as_text(each["html"]).splitlines()[-1].strip() for each in (await visitor.older())["messages"]]


async def next_event(events, wanted):
    async with asyncio.timeout(20):
        return await anext(data async for name, data in events if name == wanted)


@pytest.mark.parametrize("cookie", ["", "room-" + "0" * 32])
async def test_without_a_link_nobody_reads_writes_or_spends(admin, stage, cookie):
    await admin.say("A private word")
    stranger = Visitor(admin.session, admin.url, f"{admin.cookie.partition('=')[0]}={cookie}")
    answers = [await stranger.post(route, text=f"/debate {TOPIC}", nonce="1") for route in (*POSTS, "enter")]
    assert {each["status"] for each in answers} | {(await stranger.get(route))[0] for route in READS} == {401}
    assert (b"opens with a link" in (await stranger.get("room"))[1], stage.host.live) == (True, {})


@pytest.mark.parametrize(
    "headers",
    [
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site", "Origin": "http://127.0.0.1:1"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ],
)
async def test_another_site_is_refused_even_with_the_cookie(admin, headers):
    answers = [await admin.post(route, headers=headers, text="Hello", nonce="1") for route in (*POSTS, "enter")]
    assert {each["status"] for each in answers} | {(await admin.get(route, headers))[0] for route in READS} == {403}
    assert await said(admin) == []


async def test_behind_an_https_proxy_the_cookie_is_secure_and_no_list_of_chats_locks_the_room(admin, stage):
    await stage.restart(HUSTINGS_PUBLIC_URL="https://debates.example", HUSTINGS_ALLOWED_CHATS="12345")
    link, _, token = stage.room.admin_link.partition("#")
    proxied = {"Origin": "https://debates.example"}
    cookies = [(await admin.post("enter", headers=each, text=token))["headers"]["Set-Cookie"] for each in ({}, proxied)]
    assert [("HttpOnly" in each, "SameSite=lax" in each, "Secure" in each) for each in cookies] == [
        (True, True, False),
        (True, True, True),
    ]
    started = await admin.post("say", headers=proxied, text=f"/debate {TOPIC} pro=me", nonce="1")
    assert (link, as_text(started["html"])) == ("https://debates.example/room", "Your debate is on.")


async def test_only_the_admin_makes_and_revokes_links_and_none_is_stored(admin, stage):
    friend = await admin.friend()
    assert "Choose a name" in (await friend.say("Hello"))["html"]
    names = ("ＡＤＭＩＮ", " @ ", "n" * 65, " @Ann ")
    assert [(await friend.post("name", text=name))["status"] for name in names] == [409, 400, 400, 200]
    assert [(await friend.post(route, id=2))["status"] for route in ("link", "revoke")] == [403, 403]
    assert "--new-link" in (await admin.post("revoke", id=1))["html"]
    await stage.restart()
    assert "must name one person" in (await admin.say(f"/debate {TOPIC} con=@nobody"))["html"]
    await admin.say(f"／debate {TOPIC} con＝＠ann")
    assert stage.only_match.state.seats["con"].reserved_for.name == "Ann"
    async with aclosing(friend.events()) as events:
        await next_event(events, "page")
        await admin.post("revoke", id=2)
        await next_event(events, "revoked")
    assert (await friend.say("Hello"))["status"] == 401
    stored = b"".join(file.read_bytes() for file in stage.database.parent.glob("hustings.db*"))
    assert [each.cookie.partition("=")[2].encode() in stored for each in (admin, friend)] == [False, False]


async def test_a_start_with_new_link_shuts_everyone_out(provider):
    async def link_of(server):
        return (await server.printed(r"http://\S+/room#\S+\n"))[0].strip()

    async with (
        serving("-v", **provider_settings(provider)) as first,
        admin_of(first.url, await link_of(first)) as admin,
    ):
        friend = await admin.friend("Ann")
        async with aclosing(friend.events()) as events:
            await next_event(events, "page")
            ended = await first.finish(signal.SIGTERM)
        assert (ended.code, "room-" in ended.err, "Traceback" in ended.err) == (0, False, False)
        async with serving("--new-link", port=first.port, **provider_settings(provider)) as second:
            assert [(await each.say("Hello"))["status"] for each in (admin, friend)] == [401, 401]
            await admin.enter(await link_of(second))
            assert (await admin.say("Hello"))["status"] == 200


async def test_what_is_too_large_too_fast_or_malformed_is_refused_with_the_cause(admin, clock):
    for sent, status, cause in (
        ({"text": "x" * 20_001}, 400, "1 to 20,000 characters"),
        ({"text": " \x00 "}, 400, "this has 0"),
        ({"text": 5}, 400, "couldn't be read"),
        ({"text": "Hi", "id": 10**30}, 400, "couldn't be read"),
        ({"text": "Hi", "id": 99}, 404, "is gone"),
        ({"text": "Hi", "thread": "t99"}, 404, "is gone"),
        ({"text": "Hi", "thread": "../1"}, 404, "is gone"),
        ({"text": "/debat Cars"}, 200, "no /debat."),
    ):
        answer = await admin.say(**sent)
        assert (answer["status"], answer["refused"], cause in as_text(answer["html"])) == (status, True, True)
    async with admin.request("POST", "room/say", data='{"text": "Hi", "nonce": "1"}') as as_a_form_would:
        assert (as_a_form_would.status, await said(admin)) == (415, [])
    clock.advance(60)
    statuses = [(await admin.say("Hi"))["status"] for _ in range(guard.POSTS_AT_ONCE + 1)]
    assert statuses == [200] * guard.POSTS_AT_ONCE + [429]
    clock.advance(1)
    assert (await admin.say("Hi"))["status"] == 200


async def test_a_message_sent_twice_is_posted_once(admin, stage):
    for _ in range(2):
        await admin.say("Hello", nonce="the same")
        await stage.restart()
    assert await said(admin) == ["Hello"]


async def test_a_command_sent_twice_starts_one_match_unless_it_was_refused(admin, stage):
    await admin.say("/settings match_budget=0.01")
    assert (await admin.say(f"/debate {TOPIC} pro=me", nonce="the same"))["refused"]
    await admin.say("/settings match_budget=default")
    answers = [await admin.say(f"/debate {TOPIC} pro=me", nonce="the same") for _ in range(2)]
    assert ([as_text(each["html"]) for each in answers], len(stage.host.live)) == (["Your debate is on."] * 2, 1)


async def test_a_members_oldest_stream_gives_way(admin, stage):
    streams = [admin.events() for _ in range(stream.STREAMS_PER_MEMBER + 1)]
    for events in streams:
        await next_event(events, "page")
    await next_event(streams[0], "displaced")
    for events in streams:
        await events.aclose()
    await until(lambda: not stage.room.timeline.readers)


async def test_a_reply_stored_just_before_a_crash_still_counts(stage):
    async with WebRoom.opened(stage) as room:
        await room.start("debate", TOPIC, pro="me")
        baton = await room.card("Pro has the baton")
        reply = Content("Cars make cities worse.", reply_to=baton["id"])
        await stage.room.timeline.add("unheard", baton["place"], stage.only_match.id, reply, author=2)
        await stage.restart()
        await room.card("Draft", f"{len(reply.body)} characters")


async def test_forget_takes_what_people_said_about_the_match_and_nothing_else(admin, stage):
    await admin.say("Good morning")
    await admin.say(f"/debate {TOPIC} pro=me")
    (thread,) = await until(lambda: stage.room.timeline.threads)
    await admin.say("Quokkas in the thread", thread.place)
    await admin.say("Quokkas in reply", id=int(thread.place[1:]))
    await admin.say("/report")
    await admin.post("press", action=f"forget:{thread.match_id}")
    assert (await said(admin), stage.room.timeline.threads) == (["Good morning"], [])
    assert not any(b"Quokkas" in file.read_bytes() for file in stage.database.parent.glob("hustings.db*"))


async def test_a_revoked_member_spends_no_more_by_an_invite_or_a_slow_request(admin, stage):
    friend, revoked = await admin.friend("Bob"), asyncio.Event()
    await friend.say(f"/debate {TOPIC} con=bot")
    live = stage.only_match

    async def slowly():
        yield b'{"nonce": "slow", '
        await revoked.wait()
        yield b'"text": "/debate Cats"}'

    async def status():
        async with friend.request("POST", "room/say", {"Content-Type": "application/json"}, data=slowly()) as answer:
            return answer.status

    sending = asyncio.create_task(status())
    await settle()
    await admin.post("revoke", id=int(live.state.terms.origin.starter.id.partition(":")[2]), action="confirm")
    revoked.set()
    assert (await sending, live.state.ended, stage.host.live) == (401, True, {})


async def test_a_command_sent_again_after_a_restart_starts_nothing_more(admin, stage):
    for _ in range(2):
        assert (await admin.post("say", text=f"/debate {TOPIC} pro=me", nonce="same"))["status"] == 200
        await stage.restart()
    assert len(stage.host.live) == 1


async def test_with_a_blind_turn_open_nothing_is_posted_anywhere_until_its_holder_says_so(admin, stage):
    friend = await admin.friend("Ann")
    await admin.say(f"/debate {TOPIC} pro=me format=blind")
    (thread,) = await until(lambda: stage.room.timeline.threads)
    await until(lambda: stage.only_match.state.baton)
    anchor = int(thread.place[1:])
    for sent in ({}, {"thread": thread.place}, {"id": anchor}, {"action": f"speak:{thread.match_id}:99"}):
        asked = await admin.say("Quokkas", **sent)
        assert (asked["refused"], "your opponent can read" in asked["html"]) == (True, True)
    assert "Quokkas" not in str([await friend.older(thread=place) for place in ("", thread.place)])
    assert not (await admin.say("/status"))["refused"]
    await friend.say("Good luck")
    await admin.say("Thanks", action=asked["held"])
    assert (await said(friend))[-2:] == ["Good luck", "Thanks"]


@pytest.mark.parametrize("path", ["", "room", "standings", "no-such-page"])
async def test_a_chosen_language_is_in_each_link_to_another_page(admin, path):
    _, html = await admin.get(path, {"Accept": "text/html"}, lang="zh")
    links = re.findall(r'<a [^>]*href="([^"#]*)"(?![^>]*hreflang)', html.decode())
    assert {"lang=zh" in each for each in links if not each.endswith((".md", ".json"))} == {True}
