"""How each service is asked for an effort, and what is learnt from one that refuses."""

import pytest

from hustings.bot.engine.ports import Effort, Finish
from tests.support.wire_services import Reply, error, google_error

DEEPSEEK, OPENROUTER = "https://api.deepseek.com/v1", "https://openrouter.ai/api/v1"
GEMINI, QWEN = "https://generativelanguage.googleapis.com/v1beta/openai", "https://dashscope-intl.aliyuncs.com/v1"
UNCUT = {"plugins": [{"id": "context-compression", "enabled": False}], "transforms": []}
LIMIT = {"max_tokens": 5200}


def extras(body):
    return {
        name: value for name, value in body.items() if name not in ("model", "messages", "stream", "stream_options")
    }


@pytest.mark.parametrize(
    ("url", "effort", "sent"),
    [
        ("https://api.openai.com/v1", Effort.MEDIUM, {"max_completion_tokens": 5200, "reasoning_effort": "medium"}),
        (DEEPSEEK, Effort.MEDIUM, LIMIT | {"reasoning_effort": "low"}),
        (DEEPSEEK, Effort.LEAST, LIMIT | {"thinking": {"type": "disabled"}}),
        (GEMINI, Effort.LEAST, LIMIT | {"reasoning_effort": "none"}),
        ("https://api.x.ai/v1", Effort.LOW, LIMIT | {"reasoning_effort": "low"}),
        ("https://api.mistral.ai/v1", Effort.LEAST, LIMIT | {"reasoning_effort": "none"}),
        (OPENROUTER, Effort.LOW, LIMIT | UNCUT | {"reasoning": {"effort": "low"}}),
        (QWEN, Effort.LOW, {"max_tokens": 2200, "thinking_budget": 3000}),
        (QWEN, Effort.LEAST, {"max_tokens": 2200, "thinking_budget": 3000, "enable_thinking": False}),
        (
            "https://api.groq.com/openai/v1",
            Effort.LOW,
            {"max_completion_tokens": 5200, "reasoning_effort": "low", "reasoning_format": "parsed"},
        ),
        ("https://api.deepseek.com.example.test/v1", Effort.MEDIUM, LIMIT | {"reasoning_effort": "medium"}),
    ],
)
async def test_a_known_service_is_asked_in_its_own_way(service, models, known_as, url, effort, sent):
    known_as(url)
    await models.call(effort=effort)
    assert [extras(body) for body in service.bodies] == [sent]


async def test_any_other_gets_every_switch_that_it_does_not_refuse(service, models):
    service.answer = lambda body: error(400, "Unknown parameter: 'thinking'.") if "thinking" in body else None
    await models.call(effort=Effort.LEAST)
    switches = {"reasoning_effort": "none", "chat_template_kwargs": {"enable_thinking": False}}
    assert [extras(body) for body in service.bodies[1:]] == [LIMIT | switches]


@pytest.mark.parametrize(
    "refusal",
    [
        error(400, "Unrecognized request argument supplied: reasoning_effort"),
        error(400, "Unsupported parameter: 'reasoning_effort' is not supported with this model."),
        error(400, '"m" does not support thinking'),
        Reply(
            {"code": "Client specified an invalid argument", "error": "m does not support parameter reasoningEffort"},
            400,
        ),
        Reply({"detail": [{"type": "extra_forbidden", "loc": ["body", "reasoning_effort"]}]}, 422),
        google_error(400, "Request contains an invalid argument.", "INVALID_ARGUMENT"),
        error(500, "UnsupportedParamsError: m does not support parameters: ['reasoning_effort']"),
    ],
)
async def test_an_effort_that_is_refused_is_not_sent_again(service, models, refusal):
    service.answer = lambda body: refusal if "reasoning_effort" in body else None
    outcomes = [(await models.call(schema={"type": "object"})).outcome for _ in range(2)]
    assert (outcomes, len(service.bodies)) == ([Finish.DONE] * 2, 3)
    assert service.bodies[-1]["response_format"]["type"] == "json_schema"


async def test_the_nearest_level_is_found(service, models, known_as):
    known_as(GEMINI)
    refusal = error(400, "Unsupported value: 'reasoning_effort' does not support that with this model.")
    service.answer = lambda body: None if body["reasoning_effort"] == "low" else refusal
    for _ in range(2):
        await models.call(effort=Effort.LEAST)
    assert [body["reasoning_effort"] for body in service.bodies] == ["none", "minimal", "low", "low"]


async def test_a_refusal_that_names_nothing_costs_only_the_field_at_fault(service, models):
    service.answer = lambda body: error(400, "Bad request") if "json_schema" in body["response_format"] else None
    await models.call(schema={"type": "object"})
    assert extras(service.bodies[-1]) == LIMIT | {"reasoning_effort": "low", "response_format": {"type": "json_object"}}


async def test_one_that_nothing_cures_is_a_fault_of_that_answer_and_teaches_nothing(service, models):
    service.always(error(400, "Bad request"))
    assert not (await models.call()).outcome.passing
    service.always(None)
    await models.call()
    assert ["reasoning_effort" in body for body in service.bodies] == [True, False, True]


async def test_claude_gets_the_nearest_effort_and_a_limit_that_it_takes(service, models):
    refusal = error(400, "max_tokens: 30200 > 16384, which is the maximum allowed number of output tokens")
    service.answer = lambda body: refusal if body["max_tokens"] > 16384 else None
    for effort in Effort:
        await models.call("sonnet", effort=effort, reasoning_tokens=28_000)
    asked = [(body["output_config"]["effort"], body["max_tokens"]) for body in service.bodies]
    assert asked == [("low", 30200), ("low", 16384), ("low", 16384), ("medium", 16384)]
