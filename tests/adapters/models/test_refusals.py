"""How each service refuses, and what that comes to."""

import logging
import os
import traceback

import pytest

import hustings
from hustings.bot.core.refusals import Code
from hustings.bot.engine.ports import Finish, PromptFlagged
from hustings.bot.locales import Words
from tests.support.provider import KEY
from tests.support.proxy import ForwardProxy, clear_proxies, far
from tests.support.wire_services import Reply, error, events, google_error

both = pytest.mark.parametrize("model", ["sonnet", "openai:m"])
QUOTA = "You exceeded your current quota, please check your plan and billing details."


def gemini_quota(window, delay):
    violation = {"violations": [{"quotaId": f"GenerateRequestsPer{window}PerProjectPerModel-FreeTier"}]}
    return google_error(429, QUOTA, "RESOURCE_EXHAUSTED", violation, {"retryDelay": delay})


LASTING = {
    Code.BAD_KEY: [
        google_error(400, "API key not valid. Please pass a valid API key.", "INVALID_ARGUMENT"),
        google_error(400, "Refused.", "INVALID_ARGUMENT", {"reason": "API_KEY_INVALID"}),
        google_error(400, "API key expired. Please renew the API key.", "INVALID_ARGUMENT"),
        Reply({"code": "Client specified an invalid argument", "error": "Incorrect API key provided: xa***z."}, 400),
        Reply({"detail": "Unauthorized"}, 401),
        Reply({"error": {"code": 401, "message": "No auth credentials found"}}),
    ],
    Code.NO_BALANCE: [
        error(429, QUOTA, type="insufficient_quota"),
        error(400, "Access denied, please make sure your account is in good standing.", code="Arrearage"),
        error(403, "Your newly created team doesn't have any credits yet."),
        error(429, "余额不足或无可用资源包,请充值。"),
        events({"error": {"code": 402, "message": "Add more"}}),
    ],
    Code.USAGE_LIMIT: [
        error(400, "You have reached your specified API usage limits. You will regain access on 2027-01-01."),
        error(400, "You have reached your specified workspace API usage limits."),
        error(429, "Refused.", type="rate_limit_error", details={"error_code": "enforced_spend_limit_reached"}),
        error(403, "Key limit exceeded (total limit)."),
        error(429, "Rate limit exceeded: free-models-per-day."),
        gemini_quota("Day", "3s"),
    ],
    Code.NO_SUCH_MODEL: [
        error(400, "The supported API model names are deepseek-flash or deepseek-pro, but you passed deepseek-chat."),
        error(400, "Model Not Exist"),
        Reply({"object": "error", "message": "Invalid model: m", "type": "invalid_model"}, 400),
        error(400, "m is not a valid model ID"),
        error(400, "The model `m` has been decommissioned and is no longer supported."),
    ],
    Code.REGION_BLOCKED: [
        error(403, "Request not allowed", type="forbidden"),
        error(403, "Country, region, or territory not supported", code="unsupported_country_region_territory"),
        google_error(400, "User location is not supported for the API use.", "FAILED_PRECONDITION"),
        Reply("<html><title>Attention Required!</title></html>", 403, content_type="text/html"),
    ],
    Code.NOT_PERMITTED: [
        error(403, "Your API key does not have permission to use the specified resource.", type="permission_error"),
        error(400, "This organization has been disabled."),
        error(400, "Your organization must be verified to stream this model."),
    ],
    Code.NEEDS_WORKSPACE: [error(400, "anthropic-workspace-id is required when authenticating with this key")],
    Code.NO_MEMORY: [Reply({"error": "model requires more system memory (9 GiB) than is available (4 GiB)"}, 500)],
    Code.NOT_AN_API: [Reply("Method Not Allowed", 405)],
}


@both
@pytest.mark.parametrize("code", LASTING)
async def test_a_lasting_fault_takes_one_call_and_has_its_cure(service, models, model, code):
    for reply in LASTING[code]:
        service.always(reply)
        called = await models.call(model, schema={"type": "object"})
        assert (getattr(called.outcome, "code", None), called.usage.tokens) == (code, 0), reply
        name = (await models.get(model)).name
        assert all(name in Words(each).problem(called.outcome.problem) for each in ("en", "zh"))
    assert len(service.bodies) == len(LASTING[code])


async def test_an_invalid_key_at_gemini_stops_the_match_and_names_the_setting(stage, service):
    service.always(LASTING[Code.BAD_KEY][1])
    await stage.restart(OPENAI_BASE_URL=service.url)
    state = await stage.finished(pro="openai:gemini")
    assert (len(service.bodies), state.misses) == (1, ())
    assert "Check `OPENAI_API_KEY`" in Words().problem(state.verdict.problem)


async def test_the_workspace_is_named_to_claude_alone(service, models, tmp_path):
    (tmp_path / "hustings.toml").write_text(f'[models.other]\nprovider = "anthropic"\nurl = "{service.url}/other"')
    models.environment["ANTHROPIC_WORKSPACE_ID"] = "wrkspc_01"
    await models.call("sonnet")
    await models.call("openai:m")
    assert [headers.get("anthropic-workspace-id") for headers in service.headers] == ["wrkspc_01", None]
    assert (await models.get("other"))._setup.endpoint.workspace is None


@pytest.mark.parametrize(
    "reply",
    [
        error(403, "m requires moderation.", metadata={"reasons": ["violence"], "flagged_input": "my credit balance"}),
        error(403, "Refused.", metadata={"error_type": "content_policy_violation"}),
        error(400, "Content Exists Risk"),
        error(400, "Input data may contain inappropriate content.", code="data_inspection_failed"),
        error(400, "Your prompt was flagged as potentially violating our usage policy.", code="invalid_prompt"),
    ],
)
async def test_flagged_input_is_a_fault_of_that_prompt_alone(service, models, reply):
    service.always(reply)
    fault = (await models.call(schema={"type": "object"})).outcome
    assert (type(fault), len(service.bodies), "credit" in str(fault)) == (PromptFlagged, 1, False)


NOW = {"Date": "Thu, 31 Dec 2026 10:00:00 GMT"}
WAITS = [
    (error(429, "Slow", {"Retry-After": "120"}), 120),
    (error(503, "Slow", {"Retry-After": "1.5"}), 1.5),
    (error(429, "Slow", NOW | {"Retry-After": "Thu, 31 Dec 2026 10:02:00 GMT"}), 120),
    (error(429, "Slow", NOW | {"Retry-After": "Thursday, 31-Dec-26 10:02:00 GMT"}), 120),
    (error(429, "Slow", NOW | {"Retry-After": "Thu Dec 31 10:02:00 2026"}), 120),
    (error(429, "Slow", NOW | {"Retry-After": "Thu, 31 Dec 2026 09:00:00 GMT"}), None),
    (error(429, "Slow", {"Retry-After": "3", "retry-after-ms": "2500"}), 2.5),
    (gemini_quota("Minute", "37s"), 37),
    (error(429, "Rate limit reached on tokens per day (TPD). Please try again in 7m12.5s. Need more?"), 432.5),
    (error(429, "Please try again in 250ms."), 0.25),
    (error(429, "Please retry after 20 seconds."), 20),
    (error(429, "Slow", metadata={"retry_after_seconds": 9}), 9),
    (error(429, "Slow", {"x-ratelimit-remaining-tokens": "0", "x-ratelimit-reset-tokens": "6m0s"}), 360),
    (error(429, "Slow", {"x-ratelimit-remaining-requests": "9", "x-ratelimit-reset-requests": "6m0s"}), None),
    (error(429, "Slow", NOW | {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": "1798711230000"}), 30),
    (error(429, "Slow", NOW | {"anthropic-ratelimit-tokens-reset": "2026-12-31T10:00:45Z"}), 45),
    (error(429, "Allocated quota exceeded, please increase your quota limit.", code="insufficient_quota"), None),
    (error(498, "Flex tier capacity exceeded"), None),
    *((error(429, "Slow", {"Retry-After": junk}), None) for junk in ("soon", "-5", "nan", "inf", "")),
]


@both
async def test_a_passing_fault_takes_one_call_and_says_how_long_to_wait(service, models, model):
    for reply, seconds in WAITS:
        service.always(reply)
        fault = (await models.call(model)).outcome
        assert (fault.passing, fault.retry_after) == (True, seconds), reply
        assert "The provider of " in Words().problem(fault.problem)
    assert len(service.bodies) == len(WAITS)


@both
@pytest.mark.parametrize("status", [200, 400, 401, 529])
async def test_no_log_record_or_exception_holds_a_secret(service, models, model, caplog, status):
    caplog.set_level(logging.DEBUG)
    models.at(service.url.replace("//", "//user:open-sesame@"))
    service.always(error(status, f"{'x' * 980} {KEY} {KEY[:14]}…", {"X-Echo": KEY}))
    fault = (await models.call(model)).outcome
    told = caplog.text + "".join(traceback.format_exception(fault))
    assert (fault.__context__, fault.__cause__, "[secret]" in caplog.text) == (None, None, True)
    assert [secret for secret in (KEY[:8], "open-sesame") if secret in told] == []


async def test_nor_does_the_log_of_a_program_that_uses_the_library(service, caplog):
    caplog.set_level(logging.INFO)
    os.environ["OPENAI_API_KEY"] = KEY
    service.always(error(400, f"No route for Bearer {KEY}"))
    async for _ in hustings.run_debate("Cats beat dogs", rounds=1, model="openai:m", base_url=service.url):
        pass
    assert "No route for Bearer [secret]" in caplog.text
    assert KEY not in caplog.text


@both
@pytest.mark.parametrize(
    "variables", [{"HTTP_PROXY": "http://127.0.0.1:9"}, {"NO_PROXY": "localhost,127.0.0.1,fd12:3456::/48"}]
)
async def test_a_model_on_loopback_is_called_directly(models, model, variables):
    clear_proxies()
    os.environ.update(variables)
    assert (await models.call(model)).outcome is Finish.DONE


@both
async def test_a_far_model_is_called_through_the_proxy_which_a_failure_names(service, models, model):
    clear_proxies()
    models.at(far(service.url))
    async with ForwardProxy().running() as proxy:
        os.environ["HTTP_PROXY"] = address = f"http://{proxy.address}"
        assert (await models.call(model)).outcome is Finish.DONE
    fault = (await models.call(model)).outcome
    assert fault.passing
    assert f"through the proxy {address}, from `HTTP_PROXY`" in Words().problem(fault.problem)
    os.environ["HTTP_PROXY"] = "ftp://127.0.0.1:9"
    assert (await models.call(model)).outcome.code is Code.PROXY_UNUSABLE
