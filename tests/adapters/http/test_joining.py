"""Taking a seat over REST, and getting it back."""

import asyncio

import pytest

from tests.support.clock import settle, until

LONG_UUID = "0b7e7dee-87b4-4c0e-9f3a-5d2c1e6a7b90"


async def test_auto_matching_finds_only_any_bot_seats_oldest_first(stage):
    assert (await stage.api.try_join()).error == (404, "no_available_debate")
    await stage.api.create(pro="bot", con="bot")
    ids = [(await stage.api.create())["debate_id"] for _ in range(10)]
    await stage.restart()
    bots = await asyncio.gather(*(stage.api.join() for _ in range(19)))
    assert sorted(bot.debate_id for bot in bots) == sorted(ids[:9] * 2 + ids[9:])
    assert (await stage.api.try_join(ids[0])).error == (409, "debate_full")


async def test_an_invited_seat_needs_its_invite_which_then_works_as_the_id(stage):
    created = await stage.api.create(pro="bot", con="bot")
    assert (await stage.api.try_join(created["debate_id"])).error == (409, "debate_full")
    assert (await stage.api.try_join("invite-" + "0" * 32)).error == (404, "DEBATE_NOT_FOUND")
    con, pro = [await stage.api.join(created["invites"][side]) for side in ("con", "pro")]
    assert con.debate_id == created["debate_id"]
    assert (await stage.api.try_join(created["invites"]["con"])).error == (409, "debate_full")
    con.debate_id = pro.debate_id = created["invites"]["con"]
    assert (await con.poll())["your_side"] == "opposing"
    assert (await pro.poll()).error == (401, "INVALID_CREDENTIALS")


@pytest.mark.parametrize("by_id", [True, False])
async def test_a_long_uuid_gets_its_seat_back(stage, by_id):
    debate_id = (await stage.api.create())["debate_id"]
    wanted = debate_id if by_id else None
    first, racing = await asyncio.gather(*(stage.api.join(wanted, bot_uuid=LONG_UUID) for _ in range(2)))
    await stage.restart()
    again = await stage.api.join(wanted, bot_uuid=LONG_UUID)
    assert first.identifier == racing.identifier == again.identifier
    assert LONG_UUID[:8] not in first.identifier
    assert [(await bot.poll())["state"] for bot in (first, again)] == ["waiting"] * 2


async def test_a_short_uuid_is_a_new_guest_unless_it_has_the_invite(stage):
    created = await stage.api.create(pro="bot")
    invited, again = [await stage.api.join(created["invites"]["pro"], bot_uuid="12345") for _ in range(2)]
    guest = await stage.api.join(created["debate_id"], bot_uuid="12345")
    assert invited.identifier == again.identifier != guest.identifier
    assert (await stage.api.try_join(created["debate_id"], bot_uuid="12345")).error == (409, "debate_full")


@pytest.mark.parametrize(
    ("name", "named"), [(" ", "`bot_name` is empty"), ("x" * 65, "the limit is 64"), (5, "bot_name")]
)
async def test_a_bad_name_is_refused(stage, name, named):
    answer = await stage.api.try_join(name=name)
    assert (answer.error, named in answer.message) == ((400, "INVALID_MESSAGE_FORMAT"), True)


@pytest.mark.parametrize("debate_id", ["\ud800", "猫", "a\0b", "x" * 10_000], ids=range(4))
async def test_an_impossible_id_is_simply_not_found(stage, debate_id):
    assert (await stage.api.try_join(debate_id)).error == (404, "DEBATE_NOT_FOUND")


async def test_offline_in_the_lobby_frees_the_seat_and_the_invite_stays_good(stage, clock):
    invite = (await stage.api.create(pro="bot"))["invites"]["pro"]
    bot = await stage.api.join(invite)
    for _ in range(3):
        clock.advance(89)
        await settle()
        assert (await bot.poll())["state"] == "waiting"
    await stage.restart(down_for=1000)
    clock.advance(89)
    await settle()
    assert stage.only_match.state.seats["pro"].occupant
    clock.advance(1)
    await until(lambda: not stage.only_match.state.seats["pro"].occupant)
    successor = await stage.api.join(invite, "other")
    assert (await bot.poll()).error == (401, "INVALID_CREDENTIALS")
    bot.headers["X-Bot-Identifier"] = successor.identifier
    assert (await bot.poll()).error == (401, "INVALID_CREDENTIALS")


async def test_offline_in_play_is_only_shown(stage, clock):
    pro, con = await stage.api.two_bots()
    clock.advance(100)
    await con.poll()
    assert [bot["online"] for bot in (await stage.api.get(f"/api/debate/{pro.debate_id}"))["bots"]] == [False, True]
    assert (await pro.speak())["status"] == "speech_accepted"


async def test_a_lobby_that_runs_out_ends_with_a_result(stage, clock):
    await stage.restart(HUSTINGS_LOBBY_SECONDS="60")
    debate_id = (await stage.api.create())["debate_id"]
    bot = await stage.api.join()
    clock.advance(60)
    result = (await bot.sees(state="ended", status="timeout", debate_log=[]))["debate_result"]
    assert (result["winner"], result["reason"]) == ("none", "lobby_expired")
    assert (await stage.api.try_join(debate_id)).error == (409, "DEBATE_ENDED")


async def test_a_guest_is_told_that_it_is_not_rated_and_so_are_the_pages_readers(stage, sockets):
    debate_id = (await stage.api.create(con="bot"))["debate_id"]
    assert "standings" in (await stage.api.try_join(debate_id, "alpha", "my-bot-1")).message
    async with stage.api.session.get(f"/watch/{debate_id}") as page:
        assert "alpha is a guest" in await page.text()
    debate_id = (await stage.api.create())["debate_id"]
    assert "guest" not in (await stage.api.try_join(debate_id)).message
    assert "you are a guest" in (await sockets.join(debate_id, "beta", "my-bot-1")).seat["message"]
