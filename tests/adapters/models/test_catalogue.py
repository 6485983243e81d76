"""Which model a name means, and who may name it."""

import re
from pathlib import Path

import pytest

from hustings.adapters.models import catalogue
from hustings.adapters.models.catalogue import Catalogue, ModelSetup, full_name
from hustings.adapters.models.embedded.files import LocalSetup
from hustings.bot.core.refusals import Code, Refusal

LOOPBACK = "http://127.0.0.1:9/v1"
CLAUDE = {"anthropic_key": "dummy", "anthropic_url": LOOPBACK}


def models(**setup):
    return Catalogue(ModelSetup(LocalSetup(Path()), **setup))


def outcome(ask, *args):
    try:
        return ask(*args)
    except Refusal as refusal:
        return refusal.code


def test_an_alias_is_the_newest_of_its_line_with_a_price():
    names = [full_name(name) for name in ("Sonnet", "opus", "haiku", "claude-sonnet-5-6", "OpenAI: Qwen/Qwen3:4b")]
    assert names == [
        "claude-sonnet-5-5",
        "claude-opus-5-5",
        "claude-haiku-5-5",
        "claude-sonnet-5-6",
        "openai:Qwen/Qwen3:4b",
    ]


@pytest.mark.parametrize(
    ("setup", "default"),
    [
        ({}, "local"),
        (CLAUDE, "sonnet"),
        (CLAUDE | {"default": "opus"}, "opus"),
        (CLAUDE | {"allowed": ("haiku",)}, "haiku"),
        ({"openai_url": LOOPBACK}, Code.NAME_A_MODEL),
    ],
)
def test_the_default_seat(setup, default):
    assert outcome(models(**setup).default_judge) == default


def test_without_the_extra_there_is_no_local_model(monkeypatch):
    monkeypatch.setattr(catalogue, "find_spec", lambda name: None)
    assert (outcome(models().default_seat), outcome(models().get, "local")) == (Code.NO_MODEL, Code.LOCAL_NOT_INSTALLED)


@pytest.mark.parametrize(
    ("setup", "name", "code"),
    [
        (CLAUDE, "claude-fable-5-2", Code.MODEL_NOT_ALLOWED),
        (CLAUDE | {"allowed": ("haiku",)}, "opus", Code.MODEL_NOT_ALLOWED),
        (CLAUDE | {"allowed": ("haiku",)}, "local", Code.MODEL_NOT_ALLOWED),
        ({"openai_url": LOOPBACK, "default": "openai:cheap"}, "openai:dear", Code.MODEL_NOT_ALLOWED),
        ({}, "sonnet", Code.MISSING_KEY),
        ({}, "openai:any", Code.MISSING_ENDPOINT),
    ],
)
def test_others_may_name_only_what_the_operator_offers(setup, name, code):
    assert outcome(models(**setup).get_allowed, name) is code


def test_what_is_offered():
    assert models(**CLAUDE, judge="none").offered() == ["sonnet", "opus", "haiku", "local"]
    assert models(openai_url=LOOPBACK, default="openai:a", allowed=("openai:b",)).offered() == ["openai:a", "openai:b"]


def test_no_document_names_a_retired_model():
    root = Path(__file__).parents[3]
    documents = [*root.glob("README*.md"), *root.glob("docs/*.md"), root / ".env.example"]
    named = {name for file in documents for name in re.findall(r"deepseek-\w+", file.read_text(encoding="utf-8"))}
    assert named == {"deepseek-flash"}
