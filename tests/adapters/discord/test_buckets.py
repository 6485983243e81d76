"""Discord's limits for each route, as its headers give them."""

import asyncio
from types import SimpleNamespace

import discord as library
import pytest

from hustings.adapters.discord import undocumented
from hustings.adapters.discord.buckets import Bucket
from tests.support.clock import until
from tests.support.discord_limits import NEW_THREAD
from tests.support.discord_people import CHANNEL, GUILD, ONE_ROUND, body

SEND = "POST /channels/{channel_id}/messages"
EDIT = "PATCH /channels/{channel_id}/messages/{message_id}"
ELSEWHERE = "301"


async def start(club, topic, channel=CHANNEL):
    await club.command("debate", topic=topic, rounds=1, seconds=3600, channel=channel)


@pytest.mark.parametrize("limit", [50, 5])  # with 5, the last debate empties the bucket
async def test_five_debates_in_one_channel_each_get_a_thread_at_once(club, stage, limit):
    """The clock stands still, so a debate that waited for the reset would have no thread."""
    club.buckets.sizes[NEW_THREAD] = (limit, 300)
    await stage.restart(HUSTINGS_MATCHES_PER_MEMBER="5")
    await start(club, "Motion 0")
    await club.thread()
    await asyncio.gather(*(start(club, f"Motion {number}") for number in range(1, 5)))
    for number in range(5):
        await club.card(await club.thread(number), "Verdict")
    assert sorted(club.channels[thread]["name"] for thread in club.threads) == [f"Motion {n}" for n in range(5)]
    assert [club.headings(thread) for thread in club.threads] == [ONE_ROUND] * 5
    assert club.too_fast == []


async def test_a_far_reset_on_any_route_holds_up_nothing_while_calls_are_left(discord, stage):
    discord.buckets.usual, stage.discord = (50, 300), discord
    await stage.restart(HUSTINGS_ALLOWED_CHATS=GUILD)
    await start(discord, "A motion")
    await discord.card(CHANNEL, "Verdict")
    assert discord.headings(await discord.thread()) == ONE_ROUND


async def test_an_empty_bucket_is_not_called_and_holds_up_no_other_chat(club, stage, clock):
    club.channels[ELSEWHERE] = club.channels[CHANNEL] | {"id": ELSEWHERE}
    club.buckets.sizes[NEW_THREAD] = (1, 300)
    await stage.restart()
    await start(club, "The first")
    await club.thread()
    await start(club, "The second")
    await until(lambda: any(250 < seconds < 301 for seconds in clock.sleeps))
    await start(club, "Elsewhere", ELSEWHERE)
    await club.card(ELSEWHERE, "Verdict")
    await club.card(await club.thread(0), "Verdict")
    assert [club.channels[thread]["name"] for thread in club.threads] == ["The first", "Elsewhere"]
    assert ((await stage.api.get("/healthz")).json["status"], club.too_fast) == ("ok", [])


@pytest.mark.parametrize("longest_wait", [30, 0.01], ids=["waited for in the call", "tried again later"])
async def test_empty_buckets_lose_and_reorder_nothing(club, stage, clock, monkeypatch, longest_wait):
    monkeypatch.setattr(undocumented, "Bucket", lambda _longest: Bucket(longest_wait))
    club.buckets.sizes |= {NEW_THREAD: (1, 0.4), SEND: (1, 0.1), EDIT: (1, 0.1)}
    await stage.restart()
    await asyncio.gather(*(start(club, f"Motion {number}") for number in range(3)))
    await clock.run_until(lambda: club.headings(CHANNEL).count("Verdict") == 3, step=0.02)
    assert [club.headings(thread) for thread in club.threads] == [ONE_ROUND] * 3
    assert not any("▍" in body(message) for message in club.messages.values())
    assert (len(club.ours(CHANNEL)), club.too_fast) == (6, [])


def saying(remaining, limit=3, seconds=300):
    values = {"Limit": limit, "Remaining": remaining, "Reset-After": seconds}
    return SimpleNamespace(headers={f"X-RateLimit-{name}": str(value) for name, value in values.items()})


async def test_an_answer_that_was_overtaken_does_not_refill_the_bucket():
    bucket = Bucket(30)
    async with bucket:
        bucket.update(saying(2))
    async with bucket:
        async with bucket:
            bucket.update(saying(0))
        bucket.update(saying(1))
    with pytest.raises(library.RateLimited):
        await bucket.__aenter__()


async def test_waiting_calls_keep_their_order_and_one_that_is_cancelled_takes_no_place():
    bucket, order = Bucket(30), []

    async def call(number):
        async with bucket:
            order.append(number)
            bucket.update(saying(0, limit=1, seconds=0))

    async with bucket:
        calls = [asyncio.create_task(call(number)) for number in range(4)]
        await asyncio.sleep(0)
        calls.pop(0).cancel()
    await asyncio.gather(*calls)
    assert order == [1, 2, 3]
