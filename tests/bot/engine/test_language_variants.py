"""Models are told which script and region to write for."""

import pytest

from hustings.bot.engine.setup.language_variants import language_tag, name_for_models
from hustings.bot.engine.setup.rematch import rematch
from hustings.bot.engine.turns.debate_prompts import common_context
from tests.support.stage import OPERATOR, TOPIC

TRADITIONAL, SIMPLIFIED = "遠端工作比辦公室更好", "远程办公比办公室更好"


@pytest.mark.parametrize(
    ("written", "topic", "named"),
    [
        ("zh-TW", TOPIC, "Traditional Chinese (Taiwan)"),
        ("ZH_hk", SIMPLIFIED, "Traditional Chinese (Hong Kong SAR China)"),
        ("zh-Hant", TOPIC, "Traditional Chinese"),
        ("繁體中文", TOPIC, "Traditional Chinese"),
        ("Chinese (Traditional)", TOPIC, "Traditional Chinese"),
        ("zh-Hans-TW", TOPIC, "Simplified Chinese (Taiwan)"),
        ("zh-CN", TRADITIONAL, "Simplified Chinese (China)"),
        ("简体中文", TRADITIONAL, "Simplified Chinese"),
        ("zh", TRADITIONAL, "Traditional Chinese"),
        ("zh", "貓比狗好", "Traditional Chinese"),
        ("zh", "应该保留“龍”这个写法", "Chinese"),
        ("pt_br", TOPIC, "Portuguese (Brazil)"),
        ("en-UK", TOPIC, "English (United Kingdom)"),
        ("es-419", TOPIC, "Spanish (Latin America)"),
        ("hi-Latn", TOPIC, "Hindi (Latin script)"),
        ("fr-nowhere", TOPIC, "French"),
        ("ja", "遠隔勤務は良い", "Japanese"),
    ],
)
def test_the_name_that_models_get(written, topic, named):
    assert name_for_models(language_tag(written), topic) == named


@pytest.mark.parametrize(("topic", "language"), [(TOPIC, "zh-TW"), (TRADITIONAL, None)])
async def test_every_call_of_a_debate_and_its_rematch_asks_for_traditional(stage, provider, topic, language):
    state = await stage.finished(topic, language=language, rounds=1)
    assert {"Traditional Chinese" in str(request) for request in provider.requests} == {True}
    again = await stage.debate(topic, language=rematch(state, OPERATOR)[0].language)
    assert (state.terms.language, common_context(again.state)["language"][:11]) == ("zh", "Traditional")
