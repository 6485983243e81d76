"""No answer is taken from a prompt that its server has cut."""

import pytest

from hustings.bot.core.refusals import Code
from hustings.bot.engine.ports import Effort, Finish, PromptTooLong
from hustings.bot.locales import Words
from tests.support.ollama_server import OllamaStandIn
from tests.support.wire_services import Reply, chunk, counted, error, events, google_error


def of_tokens(tokens):
    return "word" * tokens


@pytest.fixture
async def ollama(models):
    async with OllamaStandIn().running() as ollama:
        models.at(ollama.url)
        yield ollama


async def test_ollama_as_installed_judges_a_default_debate_on_the_whole_prompt(stage, ollama):
    for side in ("pro", "con"):
        ollama.provider.will(side, *(f"{side} {number}. " + "It makes its case. " * 100 for number in range(3)))
    ollama.characters_a_token = 3
    await stage.restart(OPENAI_BASE_URL=ollama.url, OPENAI_API_KEY="", HUSTINGS_MODEL="openai:qwen3:8b")
    state = await stage.finished()
    calls = await stage.host.store.ledger.calls(state.id)
    assert ([len(card.ballots) for card in state.scorecards], ollama.cut) == ([2, 2, 2], [])
    assert max(call.input_tokens for call in calls) > ollama.default_context
    assert len({body["options"]["num_ctx"] for body in ollama.bodies}) <= 2  # each change loads the model again


async def test_so_does_its_anthropic_style_address(ollama, models, tmp_path):
    (tmp_path / "hustings.toml").write_text(f'[models.q]\nprovider = "anthropic"\nurl = "{ollama.url}"')
    assert ((await models.call("q", of_tokens(6000))).usage.input_tokens, ollama.cut) == (6002, [])


async def test_the_context_grows_to_the_models_own_and_no_further(ollama, models):
    ollama.characters_a_token = 0.5
    assert (await models.call(task=of_tokens(4000))).outcome is Finish.DONE
    fault = (await models.call(task=of_tokens(8000))).outcome
    assert (type(fault), ollama.cut) == (PromptTooLong, [])


async def test_an_older_ollama_is_caught_by_its_count(ollama, models):
    ollama.knows_truncate, ollama.characters_a_token, ollama.most_context = False, 0.5, 32_768
    first, second, third = [(await models.call(task=of_tokens(each))).outcome for each in (3000, 3000, 9000)]
    assert (first.passing, second, type(third)) == (True, Finish.DONE, PromptTooLong)


@pytest.mark.parametrize(
    ("family", "capabilities", "sent"),
    [
        ("llama", [], [None] * 3),
        ("qwen3", ["thinking"], [False, False, True]),
        ("gptoss", ["thinking"], ["low", "low", "medium"]),
    ],
)
async def test_ollama_is_asked_to_think_only_as_its_model_can(ollama, models, family, capabilities, sent):
    ollama.family, ollama.capabilities = family, capabilities
    texts = [(await models.call(effort=effort)).text for effort in Effort]
    assert [body.get("think") for body in ollama.bodies] == sent
    assert ({body["options"]["num_predict"] for body in ollama.bodies}, "Hm." in "".join(texts)) == ({5200}, False)


async def test_a_model_that_is_pulled_later_still_gets_the_whole_prompt(ollama, models):
    ollama.pulled = False
    assert (await models.call()).outcome.code is Code.NO_SUCH_MODEL
    ollama.pulled = True
    assert ((await models.call(task=of_tokens(6000))).outcome, ollama.cut) == (Finish.DONE, [])


@pytest.mark.parametrize(("context", "earlier"), [(4096, ()), (2048, ()), (6000, (500, 900, 1500))])
async def test_behind_a_gateway_its_count_gives_the_cut_away(ollama, models, context, earlier):
    ollama.behind_a_gateway, ollama.default_context = True, context
    assert {(await models.call(task=of_tokens(each))).outcome for each in (100, *earlier)} == {Finish.DONE}
    called = await models.call(task=of_tokens(16_000))
    assert "OLLAMA_CONTEXT_LENGTH" in Words().problem(called.outcome.problem)
    assert (called.usage.input_tokens, called.usage.estimated) == (context * len(ollama.cut), False)
    assert (await models.call(task=of_tokens(int(16_000 * called.outcome.share_that_fits)))).outcome is Finish.DONE


@pytest.mark.parametrize(("tokens", "cut"), [(4094, False), (4100, True)])
async def test_a_prompt_that_is_just_as_long_as_a_context_is_told_from_a_cut_one(ollama, models, tokens, cut):
    ollama.behind_a_gateway, ollama.default_context = True, 4096 if cut else 32_768
    called = await models.call(task=of_tokens(tokens))
    assert (isinstance(called.outcome, PromptTooLong), len(ollama.bodies)) == (cut, 2)
    assert 2 * 4096 <= called.usage.tokens <= 4096 + 5200  # both are counted, and the call's limit covers them


@pytest.mark.parametrize("made_up", [9, 100, 1000, 3000])
async def test_a_count_that_never_changes_is_no_cut(service, models, made_up):
    service.always(events(chunk("Yes.", "stop"), counted(made_up, 300)))
    assert {(await models.call(task=of_tokens(each))).outcome for each in (10, 500, 4000, 9000, 40_000)} == {
        Finish.DONE
    }


@pytest.mark.parametrize("last", [chunk(finish="length"), chunk(finish="model_length")])
async def test_an_answer_that_the_context_left_no_room_for(service, models, last):
    service.always(events(chunk("Ye"), last, counted(4000, 96)))
    assert 0.6 < (await models.call(task=of_tokens(4000))).outcome.share_that_fits < 0.8


TOO_LONG = {
    "Claude": error(400, "prompt is too long: 16000 tokens > 8192 maximum"),
    "OpenAI": error(400, "This model's maximum context length is 8192 tokens. Your messages resulted in 16000 tokens."),
    "DeepSeek": error(
        400, "The maximum context length is 8192 tokens. You requested 21200 tokens (16000 in the messages)."
    ),
    "Gemini": google_error(
        400, "The input token count (16000) exceeds the maximum number of tokens allowed (8192).", "INVALID_ARGUMENT"
    ),
    "xAI": error(400, "This model's maximum prompt length is 8192 but the request contains 16000 tokens."),
    "Mistral": error(400, "Prompt contains 16000 tokens, too large for model with 8192 maximum context length"),
    "Groq": error(413, "Request too large for model `m` on tokens per minute (TPM): Limit 8192, Requested 21200"),
    "Qwen": error(400, "Range of input length should be [1, 8192]"),
    "llama.cpp": error(400, "request (16000 tokens) exceeds the available context size (8192 tokens)", n_ctx=8192),
    "LM Studio": events(
        'event: error\ndata: {"message": "Trying to keep the first 16000 tokens when context the overflows. '
        'However, the model is loaded with context length of only 8192 tokens, which is not enough."}'
    ),
}


@pytest.mark.parametrize("reply", TOO_LONG.values(), ids=TOO_LONG)
async def test_a_server_that_says_so_is_asked_once_and_the_share_that_fits_is_known(service, models, reply):
    service.always(reply)
    fault = (await models.call(task=of_tokens(16_000), schema={"type": "object"})).outcome
    assert (type(fault), round(fault.share_that_fits, 2), len(service.bodies)) == (PromptTooLong, 0.43, 1)


async def test_a_gateways_own_limit_has_no_figures(service, models):
    service.always(Reply("<html>413 Request Entity Too Large</html>", 413))
    fault = (await models.call()).outcome
    assert (type(fault), fault.share_that_fits, len(service.bodies)) == (PromptTooLong, None, 1)


@pytest.mark.parametrize(
    ("counts", "limits"), [(lambda limit: 5000, [5200, 3192]), (lambda limit: 8193 - limit, [5200, 4096, 2048])]
)
async def test_a_prompt_that_fits_is_kept_whole_and_the_answer_gives_way(service, models, counts, limits):
    def vllm(body):
        said = f"You passed {counts(body['max_tokens'])} input tokens. However, the context length is only 8192 tokens"
        return error(400, said) if body["max_tokens"] > 3192 else None

    service.answer = vllm
    assert (await models.call(task=of_tokens(5000))).outcome is Finish.DONE
    assert [body["max_tokens"] for body in service.bodies] == limits
