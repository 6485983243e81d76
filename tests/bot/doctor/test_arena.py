"""The doctor on the arena."""

import pytest

from tests.support.provider import KEY


@pytest.fixture
def arena(provider):
    claude = {"ANTHROPIC_API_KEY": KEY, "ANTHROPIC_BASE_URL": provider.url, "HUSTINGS_ALLOWED_MODELS": "sonnet"}
    return claude | {"HUSTINGS_ARENA": "true", "HUSTINGS_JUDGE": "haiku"}


async def test_the_house_model_is_tried_though_it_is_not_on_offer(doctor, arena):
    printed = await doctor(**arena, HUSTINGS_ARENA_MODEL="opus")
    assert "opus" in printed.said("ok", "Model")
    assert (printed.code, "haiku" in printed.said("ok", "Arena"), printed.said("warning", "Arena")) == (0, True, "")


@pytest.mark.parametrize(
    ("mistake", "outcome", "words"),
    [
        ({"HUSTINGS_ARENA_BUDGET_USD": "0.001"}, "failed", "Raise HUSTINGS_ARENA_BUDGET_USD"),
        ({"ANTHROPIC_API_KEY": ""}, "failed", "no judge"),
        ({"HUSTINGS_ARENA_BUDGET_USD": "0.15", "HUSTINGS_ARENA_MODEL": "opus"}, "warning", "will never play"),
        ({"HUSTINGS_ARENA_BUDGET_USD": "none"}, "warning", "whole daily budget"),
    ],
)
async def test_a_mistaken_setting_is_named(doctor, arena, mistake, outcome, words):
    assert words in (await doctor(**arena | mistake)).said(outcome, "Arena")
