"""What each service streams, and how it counts tokens."""

import json
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hustings.adapters.models.remote.claude import Claude
from hustings.adapters.models.remote.complaints import Complaint
from hustings.adapters.models.remote.openai_style import OpenAIStyle
from hustings.bot.core.refusals import Code
from hustings.bot.engine.ports import Finish, Prompt, Usage
from tests.support.wire_services import YES, Reply, chunk, claude_events, counted, events

STOP = chunk(finish="stop")
THOUGHT = {"type": "thinking", "thinking": [{"type": "text", "text": "Hm."}]}
WHOLE = {"choices": [{"message": {"content": "Yes.", "reasoning_content": "Hm."}, "finish_reason": "stop"}]}
SAYING_YES = {
    "DeepSeek": events(": keep-alive", "", chunk(reasoning_content="Hm."), chunk("Yes.", reasoning_content=None), STOP),
    "OpenRouter": events(": OPENROUTER PROCESSING", chunk("", reasoning="Hm."), chunk("Yes.", "stop"), chunk("")),
    "Mistral": events(chunk([THOUGHT]), chunk([THOUGHT, {"type": "text", "text": "Ye"}]), chunk("s.", "stop")),
    "Gemini": events(chunk("Hm.", extra_content={"google": {"thought": True}}), chunk("Yes.", "STOP")),
    "Azure": events({"choices": [], "prompt_filter_results": []}, chunk("Yes."), {"choices": [{"delta": None}]}, STOP),
    "Qwen": events(chunk("Ye", "null"), {"choices": None, "usage": None}, chunk("s.", "stop")),
    "no reason for stopping": events(chunk("Yes.")),
    "no end mark": events(chunk("Yes.", "stop"), done=False),
    "dropped before the count": events(chunk("Yes.", "stop"), done=False, drop=True),
    "pings and nulls": events("event: ping\ndata: ping", "data:", None, 7, chunk("Yes.", "stop")),
    "CRLF and no spaces": Reply(YES.body.replace("\n", "\r\n").replace("data: ", "data:")),
    "all at once": Reply("\n\n" + json.dumps(WHOLE, indent=2)),
}


@pytest.mark.parametrize("reply", SAYING_YES.values(), ids=SAYING_YES)
async def test_only_the_answer_is_passed_on(service, models, reply):
    service.always(reply)
    called = await models.call()
    assert (called.outcome, called.text) == (Finish.DONE, "Yes.")
    assert (await models.get()).reasoning_apart == ("Hm." in reply.body)


async def test_any_character_arrives_whole(service, models):
    halves = (f"data: {json.dumps(chunk(half))}" for half in ("\ud83d", "\ude00", "\udc00"))
    service.always(events(chunk("a\u2028b\x85猫"), *halves, STOP))
    assert (await models.call()).text == "a\u2028b\x85猫😀\ufffd"


@pytest.mark.parametrize(
    ("last", "finish"),
    [
        (chunk(finish="length"), Finish.CUT_OFF),
        (chunk(finish="content_filter: PROHIBITED_CONTENT"), Finish.REFUSED),
        (chunk(finish="stop", refusal="I can't."), Finish.REFUSED),
    ],
)
async def test_why_it_stopped(service, models, last, finish):
    service.always(events(chunk("Yes"), last, STOP))
    assert (await models.call()).outcome is finish


@pytest.mark.parametrize(
    "reply",
    [
        events(chunk("Half"), {"error": {"code": "server_error", "message": "Gone"}, **chunk("", "error")}),
        events(chunk("Half"), {"choices": [{"error": {"code": 502, "message": "Gone"}}]}),
        events(chunk("Half"), 'error: {"code": 500, "message": "Gone"}'),
        events(chunk("Half"), "event: error\ndata: Gone"),
        events(chunk("Half"), {"object": "error", "message": "Gone", "code": 500}),
        events(chunk("Half"), chunk(finish="abort")),
        events(chunk("Half"), "data: {not json", STOP),
        events(),
        Reply({"error": "Gone"}),
        Reply('{"choices": [{"mess'),
        Reply(""),
    ],
)
async def test_a_fault_inside_a_200_is_a_passing_one(service, models, reply):
    service.always(reply)
    fault = (await models.call()).outcome
    assert (fault.passing, fault.problem.code, len(service.bodies)) == (True, Code.PROVIDER_DOWN, 1)


async def test_an_endpoint_that_gives_reasons_has_not_finished_without_one(service, models):
    await models.call()
    service.always(events(chunk("Half")))
    assert (await models.call()).outcome.passing


@pytest.mark.parametrize("model", ["sonnet", "openai:m"])
async def test_a_web_page_is_a_wrong_address_unless_a_model_has_answered_there(service, models, model):
    page = Reply("<!doctype html>\n\n<title>Chat</title>", content_type="text/html")
    service.answer = lambda body: None if len(service.bodies) == 2 else page
    wrong, _, outage = [(await models.call(model)).outcome for _ in range(3)]
    assert (wrong.code, outage.passing) == (Code.NOT_AN_API, True)


def reasoning(tokens):
    return {"completion_tokens_details": {"reasoning_tokens": tokens}}


COUNTS = {
    "Gemini": (counted(9, 3, total_tokens=105), (9, 0, 0, 96)),
    "xAI": (counted(9, 300, total_tokens=402, **reasoning(93)), (9, 0, 0, 393)),
    "xAI with no total": (counted(9, 3, **reasoning(93)), (9, 0, 0, 96)),
    "OpenAI": (counted(9, 96, total_tokens=105, **reasoning(93)), (9, 0, 0, 96)),
    "cache": (counted(90, 3, prompt_tokens_details={"cached_tokens": 20, "cache_write_tokens": 60}), (10, 20, 60, 3)),
    "Qwen's cache": (counted(90, 3, prompt_tokens_details={"cache_creation_input_tokens": 60}), (30, 0, 60, 3)),
    "DeepSeek's cache": (counted(90, 3, prompt_cache_hit_tokens=64, prompt_tokens_details=None), (26, 64, 0, 3)),
    "Groq": ({"choices": [], "x_groq": {"usage": counted(9, 3)["usage"]}}, (9, 0, 0, 3)),
}


@pytest.mark.parametrize(("last", "tokens"), COUNTS.values(), ids=COUNTS)
async def test_every_billed_token_is_counted_once(service, models, last, tokens):
    service.always(events(chunk("Yes."), STOP, last))
    usage = (await models.call()).usage
    assert (usage.input_tokens, usage.cache_read_tokens, usage.cache_write_tokens, usage.output_tokens) == tokens
    assert not usage.estimated


@pytest.mark.parametrize("last", [STOP, counted(0, 0), counted(None, None), counted(9, None), counted(-1, 10**30)])
async def test_with_no_usable_count_there_is_an_estimate(service, models, last):
    service.always(events(chunk(reasoning="x" * 400), chunk("Yes."), STOP, last))
    usage = (await models.call()).usage
    assert (usage.estimated, usage.output_tokens, usage.input_tokens > 0) == (True, 101, True)


async def test_a_write_to_the_cache_costs_a_quarter_more(service, models, tmp_path):
    (tmp_path / "hustings.toml").write_text('[models."openai:m"]\nprice = { input = 4, output = 0 }')
    service.always(events(STOP, counted(10**6, 0, prompt_tokens_details={"cache_write_tokens": 10**6})))
    assert (await models.get()).cost((await models.call()).usage) == Decimal(5)


TEXT, THINKING = {"type": "text_delta", "text": "Half"}, {"type": "thinking_delta", "thinking": ""}


@pytest.mark.parametrize(
    ("model", "reply", "known"),
    [
        ("sonnet", claude_events(TEXT, stop=None, drop=True), (900, True, True)),
        ("sonnet", claude_events(THINKING, TEXT, stop=None, drop=True), (900, True, False)),
        ("sonnet", claude_events(stop=None, drop=True), (900, True, False)),
        ("openai:m", events(chunk("Half", usage=counted(900, 1)["usage"]), done=False), (900, True, False)),
        ("openai:m", events(chunk("Half"), done=False), (4, False, False)),
        ("openai:m", events(": keep-alive", done=False, drop=True), (4, False, False)),
    ],
)
async def test_a_cut_stream_keeps_what_it_had_reported(service, models, model, reply, known):
    service.always(reply)
    usage = (await models.call(model)).usage
    assert (usage.input_tokens, usage.input_reported, usage.all_output_seen, usage.estimated) == (*known, True)


_FIELDS = (
    "choices delta message content reasoning text type thinking usage finish_reason prompt_tokens completion_tokens "
    "total_tokens prompt_tokens_details input_tokens output_tokens stop_reason content_block error x_groq"
)
_KINDS = ("message_start", "content_block_start", "content_block_delta", "message_delta", "message", "text", "stop")
JUNK = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3) | st.sampled_from(_KINDS),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(_FIELDS.split()), inner, max_size=4),
    max_leaves=8,
)


@given(JUNK, JUNK, st.sampled_from(_KINDS))
def test_no_shape_of_chunk_ends_in_a_traceback(one, other, kind):
    payloads = [
        {"choices": one, "usage": other},
        {"choices": [{"delta": one, "finish_reason": other}], "usage": {"prompt_tokens": one, "total_tokens": other}},
        {"choices": [{"delta": {"content": one, "reasoning": other}}]},
        {"type": kind, "message": one, "delta": one, "content_block": other, "content": other, "usage": other},
    ]
    for adapter in (OpenAIStyle, Claude):
        usage, pieces = Usage(), []
        reader = adapter.reader(Prompt("", (), "Speak.", 10), usage, pieces.append)
        for payload in payloads:
            reader.read(payload)
        assert isinstance("".join(pieces).encode(), bytes)
        assert 0 <= usage.output_tokens <= usage.tokens < 2**40
    assert isinstance(Complaint(200, one).text, str)
