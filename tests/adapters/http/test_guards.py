"""Who may create a debate, what they may ask for, and how often."""

import pytest

PUBLIC = {"HUSTINGS_PUBLIC_URL": "https://debates.example"}


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://elsewhere.example"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Host": "rebound.example:8081"},
        {"Host": "127.0.0.1.rebound.example"},
        {"X-Forwarded-For": "192.0.2.1"},
        {"X-Forwarded-Proto": "https"},
        {"Forwarded": "for=192.0.2.1"},
        {"CF-Connecting-IP": "192.0.2.1"},
        {"X-Real-IP": "192.0.2.1"},
    ],
)
async def test_local_mode_refuses_to_create_for_anyone_else(stage, provider, headers):
    answer = await stage.api.create(headers, pro="sonnet")
    assert (answer.error, stage.host.live, provider.requests) == ((403, "FORBIDDEN"), {}, [])
    assert "HUSTINGS_API_TOKEN" in answer.message


async def test_local_mode_takes_its_own_names_and_origin(stage):
    for host in (f"{name}:{stage.http.port}" for name in ("127.0.0.1", "LocalHost", "[::1]")):
        assert (await stage.api.create({"Host": host, "Origin": f"http://{host}"}))["status"] == "waiting"


async def test_public_mode_needs_the_token_to_create_but_not_to_play(stage):
    await stage.restart(**PUBLIC)
    assert (await stage.api.create({"Authorization": "Bearer anything"})).error == (403, "FORBIDDEN")
    await stage.restart(HUSTINGS_API_TOKEN="the-token", HUSTINGS_PUBLIC_URL="")
    assert (await stage.api.create()).error == (401, "MISSING_AUTH")
    assert (await stage.api.create({"Authorization": "Bearer the-tokén"})).error == (401, "INVALID_CREDENTIALS")
    assert stage.host.live == {}
    assert (await stage.api.create({"Authorization": "Bearer the-token"}))["status"] == "waiting"
    assert (await (await stage.api.join()).poll())["state"] == "waiting"


@pytest.mark.parametrize(("trusted", "others_get"), [("", 429), ("127.0.0.0/8", 200)])
async def test_rate_limits_believe_only_a_trusted_proxy(stage, clock, trusted, others_get):
    await stage.restart(**PUBLIC, HUSTINGS_REQUESTS_PER_MINUTE="6", HUSTINGS_TRUSTED_PROXIES=trusted)

    async def ask(chain):
        return await stage.api.get("/healthz", headers={"X-Forwarded-For": chain})

    answers = [await ask(f"198.51.100.{forged}, 192.0.2.1") for forged in range(7)]
    assert [answer.status for answer in answers[:6]] == [200] * 6
    assert (answers[6].error, answers[6].headers["Retry-After"]) == ((429, "RATE_LIMITED"), "10")
    assert (await ask("192.0.2.2")).status == others_get
    clock.advance(10)
    assert (await ask("192.0.2.1")).status == 200


@pytest.mark.parametrize(
    ("body", "status", "named"),
    [
        ({"topic": " "}, 400, "`topic` is empty"),
        ({"topic": "x" * 501}, 400, "the limit is 500"),
        ({"topic": None}, 400, "topic"),
        ({"timeout_seconds": 86_401}, 400, "`timeout_seconds` must be a whole number from 1 to 86,400"),
        ({"max_content_length": 20_001}, 400, "from 1 to 20,000"),
        ({"max_content_length": 30}, 400, "minimum speech length (50) is above the maximum (30)"),
        ({"language": "Klingon"}, 400, "Use one of"),
        ({"pro": "gpt"}, 400, '`pro` can\'t be "gpt"'),
        ({"pro": "me"}, 400, "only in a chat"),
        ({"judge": "bot"}, 400, "The judge can't be"),
        ({"pro": "claude-fable-5-2"}, 403, "HUSTINGS_ALLOWED_MODELS"),
        ({"judge": "openai:dear"}, 403, "HUSTINGS_ALLOWED_MODELS"),
    ],
)
async def test_a_bad_request_names_its_cure(stage, body, status, named):
    answer = await stage.api.create(**body)
    assert (answer.error[0], stage.host.live) == (status, {})
    assert named in answer.message


async def test_three_rounds_are_six_speeches_and_other_counts_are_refused(stage):
    live = await stage.host.find((await stage.api.create(total_rounds=3, pro="sonnet", con="haiku"))["debate_id"])
    async with stage.api.session.get(f"/api/debate/{live.id}/events") as stream:
        assert (await stream.text()).count("event: speech\n") == 6
    for rounds in (0, -1, 999, "three"):
        assert (
            await stage.api.create(total_rounds=rounds)
        ).message == "`total_rounds` must be a whole number from 1 to 20."


async def test_a_full_host_says_when_to_come_back(stage):
    await stage.restart(HUSTINGS_MATCHES_PER_HOST="1")
    await stage.api.create()
    answer = await stage.api.create()
    assert (answer.error, "Retry-After" in answer.headers) == ((429, "RATE_LIMITED"), True)


async def test_the_frameworks_own_errors_never_show(stage):
    assert (await stage.api.get("/nowhere")).error == (404, "NOT_FOUND")
    assert (await stage.api.call("DELETE", "/api/debates")).error == (405, "METHOD_NOT_ALLOWED")
    assert (await stage.api.get("/api/debates?limit=0")).error == (400, "INVALID_MESSAGE_FORMAT")
