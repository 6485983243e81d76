"""A model's reasoning is never shown, stored or passed on, and a speech that only mentions a tag is kept whole."""

import asyncio

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hustings.bot.core.outcomes import Cause
from hustings.bot.engine.calls.reasoning import separate
from hustings.bot.engine.turns.drafts import Draft
from hustings.bot.formats.public_names import Winner
from hustings.bot.report.narration.narrators import narrator_for
from tests.support.clock import until
from tests.support.provider import Say, ballot
from tests.support.rest import SPEECH

MARKED = [
    "<think>secret</think>{}",
    "\n <THINKING>\nsecret\n</THINKING>\n\n{}",
    "<reasoning>secret</reasoning>{}",
    "<thought>secret</thought> {}",
    "<seed:think>secret</seed:think>{}",
    '<think type="plan">secret</think>{}',
    "[THINK]secret[/THINK]{}",
    "◁think▷secret◁/think▷{}",
    "<|begin_of_thought|>secret<|end_of_thought|><|begin_of_solution|>{}<|end_of_solution|>",
    "<|channel|>analysis<|message|>secret<|end|><|start|>assistant<|channel|>final<|message|>{}<|return|>",
    "<|channel>thought\nsecret<channel|>{}",
    '<details type="reasoning" done="true"><summary>Thought</summary>secret</details>\n{}',
    "<think>secret <final>{}</final>",
    "<think>secret</think><final>{}</final>",
    "<think>secret</think>\n<answer>{}</answer>",
    "<think>secret, and `</think>` is how I end, secret</think>\n{}",
    "<think>secret</think><think>secret</think>{}",
    "{}\n<think>secret</think>",
    "{}\n\n<think>\nsecret, and never closed",
]
UNOPENED = [
    "secret</think>{}",
    "secret.\n</think>\n\n{}",
    "secret, as the motion names a <think> tag. secret\n</think>\n{}",
    "analysis secret.assistantfinal{}",
    "secret <final>{}</final>",
]
TALKED_ABOUT = [
    "A model prints its steps in a <think> block, and nobody reads them. That is my first point.",
    "It prints its steps in a `<think>` block. That is my first point.",
    'Models hide their plans between `<think>` and "</think>". That is my first point.',
    "Whatever stands between <think> and </think> is hidden from the user.",
    "The server drops all that comes before </think>, and users never know.",
    "An answer such as <think>hmm</think> proves nothing.",
    "It begins well. <think> tags are no proof of thought.",
    "模型把推理写在<think>标签里，用户看不到。这是第一点。",
    "模型把推理写在<think>和</think>之间，用户看不到。",
    "See:\n```\n<think>\nsteps\n</think>\n```\nThat is all it is.",
    "The <final> tag and the <answer> tag are conventions.",
]


@pytest.mark.parametrize("speech", [SPEECH, "我方认为城市应当禁止汽车。"])
@pytest.mark.parametrize("shape", MARKED + UNOPENED)
def test_reasoning_is_taken_out_however_it_is_marked(shape, speech):
    assert separate(shape.format(speech)).answer == speech


@pytest.mark.parametrize("shape", MARKED + UNOPENED)
def test_no_moment_of_a_stream_shows_it(shape):
    draft = Draft()
    draft.begin("", may_be_reasoning=shape in UNOPENED)
    for character in shape.format(SPEECH):
        draft.chunks.append(character)
        assert "sec" not in draft.text


@pytest.mark.parametrize("text", TALKED_ABOUT)
def test_a_tag_that_is_talked_about_is_kept(text):
    assert separate(text).answer == text
    assert separate(f"<think>secret</think>{text}").answer == text
    quoting = ballot(quotes={"pro": text})
    assert separate(quoting).answer == separate(f"secret</think>\n{quoting}").answer == quoting


@given(st.lists(st.sampled_from(["<think>", "</think>", "<final>", "</final>", "```", "\n", '{"', '"', " a ", "。"])))
def test_any_jumble_of_tags_gives_only_text_that_was_written(pieces):
    for finished in (True, False):
        written = iter("".join(pieces))
        assert all(character in written for character in separate("".join(pieces), finished=finished).answer)


@pytest.mark.parametrize("model", ["sonnet", "openai:m"])
async def test_reasoning_is_not_stored_or_passed_on(stage, provider, model):
    hold = asyncio.Event()
    pieces = ("<thi", "nk>secret plan", "</think>Hello. <th", hold, "ink>secret</think>", SPEECH)
    provider.will("pro", Say(*pieces, thinking="secret"))
    provider.will("con", f"<think>secret <final>{SPEECH}</final>")
    live = await stage.debate(rounds=1, pro=model)
    assert await until(lambda: 1 in live.drafts and live.drafts[1].text) == "Hello."
    hold.set()
    await until(lambda: live.state.ended)
    assert [speech.text for speech in live.state.speeches] == [f"Hello. {SPEECH}", SPEECH]
    assert not any("secret" in request.text for request in provider.requests)
    assert not any(b"secret plan" in file.read_bytes() for file in stage.database.parent.glob("hustings.db*"))


async def test_reasoning_that_a_template_opened_is_not_previewed_even_in_the_first_answer(stage, provider):
    hold = asyncio.Event()
    provider.will("pro", Say("secret", hold, "</think>Shown.", asyncio.Event()))
    live = await stage.debate(pro="openai:m")
    await until(lambda: 1 in live.drafts and live.drafts[1].chunks)
    assert live.drafts[1].text == ""
    hold.set()
    assert await until(lambda: live.drafts[1].text) == "Shown."


async def test_a_model_that_has_answered_without_reasoning_is_previewed_from_then_on(stage, provider):
    provider.will("con", Say("Shown.", asyncio.Event()))
    live = await stage.debate(pro="openai:m", con="openai:m")
    assert await until(lambda: 2 in live.drafts and live.drafts[2].text) == "Shown."


@pytest.mark.parametrize("opening", ["", "<think>"])
async def test_reasoning_that_is_cut_off_is_no_speech_and_no_loss(stage, provider, opening):
    provider.will("pro", *[Say(opening + "My secret plan is this. " * 20, stop="max_tokens")] * 9)
    state = await stage.finished(rounds=3, pro="openai:m")
    assert {miss.cause for miss in state.misses} == {Cause.TOKEN_LIMIT}
    assert state.verdict.winner == Winner.NONE
    assert "doesn't count against Pro" in narrator_for(state).miss(state.misses[0]).body
    assert not any("secret" in request.text for request in provider.requests)


@pytest.mark.parametrize("model", ["sonnet", "openai:m"])
async def test_a_model_that_needs_6000_tokens_to_think_is_given_them(stage, provider, model):
    usual = provider.answer

    def think_first(request):
        if request.limit < 6300:
            return Say(stop="max_tokens", thinking="secret", bill=(1000, request.limit))
        return Say(*usual(request).pieces, thinking="secret", bill=(1000, 6300))

    provider.answer = think_first
    state = await stage.finished(rounds=2, pro=model, con=model, judge=model)
    assert (len(state.speeches), state.misses, state.verdict.problem) == (4, (), None)
    assert ([len(card.ballots) for card in state.scorecards], bool(state.verdict.summary)) == ([2, 2], True)
    assert sum(request.limit < 6300 for request in provider.requests) == 1, "it is learnt once"


async def test_a_speech_about_a_tag_and_a_ballot_that_quotes_it_are_kept_whole(stage, provider):
    text = f"It prints its steps in a <think> block, and nobody reads them. {SPEECH}"
    provider.will("pro", text)
    provider.judge = lambda request: ballot(quotes={"pro": "prints its steps in a <think> block"})
    state = await stage.finished(rounds=1, pro="openai:m", judge="openai:m")
    assert state.speeches[0].text == text
    assert {each.marks[0].quote for each in state.scorecards[0].ballots} == {"prints its steps in a <think> block"}
