"""Printed links and codes work once and briefly, and a revoked member keeps neither a watch link nor a seat."""

import asyncio
import hmac
import re

import pytest

from hustings.adapters.chat.allowlist import Allowlist
from hustings.adapters.chat.port import Visit
from hustings.bot.core.commands import Decide
from hustings.bot.core.outcomes import Cause, Choice
from hustings.bot.core.refusals import Refusal
from hustings.bot.core.seats import Member
from hustings.bot.engine.viewing.standings import path_for
from hustings.bot.formats.public_names import Role, Winner
from hustings.storage.keys import digest_of
from hustings.storage.tables import RoomMemberRow
from tests.adapters.chat.test_delivery import will_plan
from tests.support.clock import until
from tests.support.meeting import task
from tests.support.stage import QUESTION, TOPIC
from tests.support.web_room import Visitor, WebRoom, admin_of


@pytest.fixture
async def admin(stage):
    async with admin_of(stage.http.local_url, stage.room.admin_link) as admin:
        yield admin


@pytest.fixture
async def room(stage):
    async with WebRoom.opened(stage) as room:
        yield room


async def tried(admin, link):
    """By a browser that has never been here."""
    return await Visitor(admin.session, admin.url).post("enter", text=link.partition("#")[2])


async def test_an_admin_link_works_once_and_briefly_and_its_browser_stays_in(admin, stage, clock):
    link, late = stage.room.admin_link, stage.room.admin_link
    as_a_cookie = Visitor(admin.session, admin.url, f"{admin.cookie.partition('=')[0]}={link.partition('#')[2]}")
    assert (await as_a_cookie.say("Hello"))["status"] == 401
    clock.advance(14 * 60)
    racing = await asyncio.gather(*(tried(admin, link) for _ in range(3)))
    assert sorted(each["status"] for each in racing) == [200, 401, 401]
    await stage.restart()
    assert "hustings link" in (await tried(admin, link))["html"]
    await admin.enter(link)  # a browser that is in may open it again
    await stage.restart(down_for=2 * 60)
    assert [(await tried(admin, each))["status"] for each in (late, "#room-", "#猫")] == [401] * 3
    assert (await admin.post("link"))["status"] == 200


async def test_the_link_that_the_first_release_printed_opens_nothing(admin, stage):
    store = stage.host.store
    token = "room-" + hmac.digest(bytes.fromhex(await store.metadata.get("room_secret")), b"admin", "sha256")[:16].hex()
    await store.room_members.put(RoomMemberRow(id=1, name="Ada", digest=digest_of(token)))
    await stage.restart()
    as_a_cookie = Visitor(admin.session, admin.url, f"{admin.cookie.partition('=')[0]}={token}")
    assert [(await as_a_cookie.say("Hello"))["status"], (await tried(admin, f"#{token}"))["status"]] == [401, 401]
    assert stage.room.people.name_of(1) == "Ada"


async def test_a_claim_code_works_once_and_briefly(stage, clock):
    printed = []
    gate = Allowlist(stage.host, None, printed.append)

    async def claims(community, code):
        try:
            return await gate.claim(Visit(Member("discord:2", "Ann"), community, "1"), code)
        except Refusal:
            return False

    gate.announce_code()
    (first,) = re.findall(r"/claim (\S+)", str(printed[0]))
    assert [await claims("discord:1", first.lower()), await claims("discord:2", first)] == [True, False]
    clock.advance(16 * 60)
    assert not await claims("discord:2", re.findall(r"/claim (\S+)", "\n".join(printed))[-1])


async def test_a_revoked_members_watch_links_and_streams_stop_and_the_rest_get_new_ones(room, stage):
    await room.start("debate", TOPIC, pro="me")
    await room.card("Pro has the baton")
    guest, match_id = room._visitors["guest"], stage.only_match.id
    old, standings = stage.host.watch_token(match_id), path_for(stage.host, "web:1")
    pages = [f"watch/{match_id}", f"watch/{match_id}/report", f"api/debate/{match_id}"]
    async with (
        guest.request("GET", f"watch/{match_id}/events", params={"token": old}) as page,
        guest.request("GET", f"api/debate/{match_id}/events", params={"token": old}) as stream,
    ):
        assert "question" not in await room._visitors["admin"].post("revoke", id=3)
        baton = await room.card("Pro has the baton")
        await room.hand_in(baton, "Speak", "Quokkas deserve quiet streets, and so do the people who live among them.")
        assert [b"Quokkas" in await each.read() for each in (page, stream)] == [False, False]
    await stage.restart()
    assert [(await guest.get(each, token=old))[0] for each in pages] == [404, 404, 401]
    assert path_for(stage.host, "web:1") != standings
    (new,) = re.findall(r"token=([\w-]+)", str(await room._visitors["starter"].older()))[:1]
    assert (await guest.get(pages[0], token=new))[0] == 200


async def test_revoking_a_debater_asks_first_and_then_stops_the_debate_with_no_result(room, stage):
    await room.start("debate", TOPIC, pro="@guest")
    opening, live, admin = await room.card_in_chat("Debate"), stage.only_match, room._visitors["admin"]
    await room.press(opening, next(iter(room.buttons(opening))), by=room.guest)
    await room.card("Pro has the baton")
    assert f"“{TOPIC}” will be stopped" in (await admin.post("revoke", id=3))["question"]
    assert (live.state.ended, stage.room.people.is_present(3)) == (False, True)
    await admin.post("revoke", id=3, action="confirm")
    assert (live.state.verdict.winner, live.state.baton) == (Winner.NONE, ())


async def test_a_brainstorm_goes_on_without_a_revoked_adviser_after_a_pause_and_a_restart(room, stage):
    await room.start("brainstorm", QUESTION, strategist="@guest", rounds=1)
    opening, admin = await room.card_in_chat("Brainstorm"), room._visitors["admin"]
    await room.press(opening, next(iter(room.buttons(opening))), by=room.guest)
    await room.card("Strategist has the baton")
    await room.command("pause")
    assert "will go on" in (await admin.post("revoke", id=3))["question"]
    await admin.post("revoke", id=3, action="confirm")
    await stage.restart()
    live = stage.only_match
    await room.command("resume")
    await until(lambda: live.state.ended)
    assert ({miss.cause for miss in live.state.misses}, bool(live.state.speeches)) == ({Cause.LEFT}, True)
    await until(lambda: len(room.cards_in_chat()) > 1)
    assert "no longer in the room" in str(await admin.older(thread="t1"))


async def test_a_revoked_members_task_goes_to_the_sponsor(room, stage, provider):
    will_plan(provider, task("strategist", "Book it", hours=48))
    await room.start("brainstorm", QUESTION, strategist="@guest", rounds=1, deliver=True)
    opening, live = await room.card_in_chat("Brainstorm"), stage.only_match
    await room.press(opening, next(iter(room.buttons(opening))), by=room.guest)
    await room._visitors["admin"].post("revoke", id=3, action="confirm")
    (approval,) = await until(lambda: [turn for turn in live.state.baton if turn.role == Role.SPONSOR])
    await live.submit(Decide(stage.clock.now(), approval.id, Role.SPONSOR, Choice.YES))
    await until(lambda: [turn for turn in live.state.baton if (turn.role, turn.assignment) == (Role.SPONSOR, 0)])
