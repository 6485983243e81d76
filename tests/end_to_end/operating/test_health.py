"""`/healthz` follows the database and each chat platform, down and up again."""

import asyncio

import pytest

from hustings.adapters.discord.client import _Client
from tests.support import discord_server, telegram_server
from tests.support.clock import until
from tests.support.discord_people import CHANNEL
from tests.support.operating import refusing_writes, scrape
from tests.support.stage import TOPIC


async def comes_to(stage, adapter, state, step=0):
    async def reached():
        answer = await stage.api.get("/healthz")
        assert answer["status"] == ("ok" if answer["adapters"][adapter] == "ok" else "degraded")
        return answer["adapters"][adapter] == state or stage.clock.advance(step)

    await until(reached)


async def test_a_host_that_cannot_store_answers_503_until_it_can(stage, doctor, caplog):
    async with refusing_writes(stage, caplog):
        assert (await stage.api.create()).error == (503, "UNAVAILABLE")
        answer = await stage.api.get("/healthz")
        assert (answer.status, answer.json["status"]) == (503, "unavailable")
        assert (await scrape(stage))["database_writable"] == 0
        printed = await doctor("--port", str(stage.http.port), HUSTINGS_PUBLIC_URL=stage.http.local_url)
        assert "can't write to its database" in printed.said("failed", "Port")
        assert "reaches this host" in printed.out
    await until(lambda: stage.host.store.writable)  # with no request, which a load balancer would withhold
    assert (await stage.api.get("/healthz"))["status"] == "ok"


async def test_discords_gateway_drops_and_comes_back(club, stage):
    club.greets, lost = False, club.socket
    await lost.close(code=4000)
    await comes_to(stage, "discord", "connecting")
    assert (await stage.api.create())["status"] == "waiting"
    await until(lambda: club.socket is not lost)
    await club.socket.send_json({"op": 10, "d": {"heartbeat_interval": 45_000}})
    await comes_to(stage, "discord", "ok")


def watch_for_a_ready_shard(monkeypatch):
    done, on_ready = asyncio.Event(), _Client.on_shard_ready

    async def watched(*arguments):
        await on_ready(*arguments)
        done.set()

    monkeypatch.setattr(_Client, "on_shard_ready", watched)
    return done


async def test_discord_is_not_called_connected_until_every_shard_is(discord, stage, monkeypatch):
    done, go_on = watch_for_a_ready_shard(monkeypatch), asyncio.Event()

    async def hold_the_second(_client, _shard_id, *, initial):
        if not initial:
            await go_on.wait()

    monkeypatch.setattr(_Client, "before_identify_hook", hold_the_second)
    stage.discord, discord.shards = discord, 2
    await stage.stop()
    await stage.start(wait_for=())
    await until(done.is_set)
    assert (await stage.api.get("/healthz"))["adapters"] == {"discord": "connecting"}
    go_on.set()
    await comes_to(stage, "discord", "ok")


async def test_a_gateway_that_drops_while_we_catch_up_is_not_called_connected(club, stage, monkeypatch):
    catching_up, go_on, done = asyncio.Event(), asyncio.Event(), watch_for_a_ready_shard(monkeypatch)

    async def slow(**_):
        catching_up.set()
        await go_on.wait()

    monkeypatch.setattr(stage.host.chats["discord"], "catch_up", slow)
    await club.socket.close(code=4000)
    await until(catching_up.is_set)
    club.greets, lost = False, club.socket
    await lost.close(code=4000)
    await until(lambda: club.socket is not lost)
    go_on.set()
    await until(done.is_set)
    assert (await stage.api.get("/healthz"))["adapters"] == {"discord": "connecting"}


async def test_discords_token_is_reset(club, stage, caplog):
    await club.socket.close(code=4004)
    await comes_to(stage, "discord", "failed")
    caplog.clear()


async def test_discords_api_fails_while_its_gateway_holds(club, stage, doctor):
    club.before = lambda call: discord_server.refusal(503, 0) if call.name == "send" else None
    await club.command("debate", topic=TOPIC, pro="open")
    await comes_to(stage, "discord", "stalled")
    seen = await scrape(stage)
    assert (seen["adapter_up discord"], seen["chat_backlog_events discord"]) == (0, len(stage.only_match.events))
    printed = await doctor("--port", str(stage.http.port))
    assert "messages there are failing" in printed.said("warning", "Port")

    club.before = lambda call: None
    await comes_to(stage, "discord", "ok", step=1)
    await club.card(CHANNEL, "Debate")
    assert (await scrape(stage))["adapter_up discord"] == 1


@pytest.mark.parametrize(
    ("fault", "state"), [((502, "Bad Gateway"), "stalled"), ((429, "Too Many Requests"), "ok")], ids=["fails", "limits"]
)
async def test_telegram_takes_no_message_while_its_polls_work(team, stage, clock, fault, state):
    more = {"retry_after": 77} if state == "ok" else {}
    team.before = lambda call: telegram_server.refusal(*fault, **more) if call.name == "sendMessage" else None
    team.say("/debate Cats pro=open")
    await until(lambda: more.get("retry_after", 1) in clock.sleeps)
    await comes_to(stage, "telegram", state)
    team.before = lambda call: None
    await clock.run_until(team.cards, step=5)
    await comes_to(stage, "telegram", "ok")


async def test_telegrams_polls_fail_conflict_and_are_refused(team, stage, caplog):
    team.after = lambda call: telegram_server.refusal(502, "Bad Gateway") if call.name == "getUpdates" else None
    team.say("/help")  # ends the poll that is being held
    await comes_to(stage, "telegram", "connecting")
    team.after = lambda call: None
    await comes_to(stage, "telegram", "ok", step=1)

    team.conflict = "terminated by other getUpdates request"
    await comes_to(stage, "telegram", "connecting")
    team.conflict = None
    await comes_to(stage, "telegram", "ok", step=1)

    team.token = "100:another"
    await comes_to(stage, "telegram", "failed")
    seen = await scrape(stage)
    assert (seen["adapter_up telegram"], "chat_backlog_events telegram" in seen) == (0, False)
    caplog.clear()
