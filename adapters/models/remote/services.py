"""What sets apart the hosted services that are known by their address."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

from hustings.bot.engine.ports import Effort

# For each field of a request that can be done without, the values to try, best first.
Wishes = Mapping[str, tuple[Any, ...]]

_OFF = ("none", "minimal", "low")
_LOW: Wishes = {"reasoning_effort": ("low",)}
_DISABLED: Wishes = {"thinking": ({"type": "disabled"},)}


def _efforts(least: Wishes, low: Wishes, medium: Wishes) -> Mapping[Effort, Wishes]:
    return {Effort.LEAST: least, Effort.LOW: low, Effort.MEDIUM: medium}


def _levels(least: tuple[str, ...], low: tuple[str, ...], medium: tuple[str, ...]) -> Mapping[Effort, Wishes]:
    return _efforts({"reasoning_effort": least}, {"reasoning_effort": low}, {"reasoning_effort": medium})


_USUAL = _levels(_OFF, ("low",), ("medium", "low"))


@dataclass(frozen=True, slots=True)
class Service:
    efforts: Mapping[Effort, Wishes] = field(default_factory=lambda: _USUAL)
    always: Wishes = field(default_factory=dict)
    limit_name: str = "max_tokens"
    reasoning_limit_name: str | None = None  # where the limit covers only the answer
    takes_schema: bool = True
    counts_unasked: bool = False
    reasoning_apart: bool = True
    shows_all_reasoning: bool = False  # where others hide it, or send a summary


# A server ignores the switches that it doesn't know, or names them in a refusal. vLLM and llama.cpp take the last.
UNKNOWN = Service(
    {
        **_USUAL,
        Effort.LEAST: {"reasoning_effort": _OFF, **_DISABLED, "chat_template_kwargs": ({"enable_thinking": False},)},
    },
    reasoning_apart=False,
)
_BY_HOST = {
    r"api\.anthropic\.com": Service(),
    r"(?:\w+\.)?api\.openai\.com": Service(limit_name="max_completion_tokens"),
    # DeepSeek takes medium as high, and Gemini as 8,000 tokens. Either is more than a prompt has room for.
    r"api\.deepseek\.com": Service(_efforts(_DISABLED, _LOW, _LOW), takes_schema=False, shows_all_reasoning=True),
    r"generativelanguage\.googleapis\.com": Service(_levels(_OFF, ("low",), ("low",))),
    r"(?:[\w-]+\.)?api\.x\.ai": Service(_levels(("none", "low"), ("low",), ("medium", "low"))),
    r"(?:api|codestral)\.mistral\.ai": Service(
        _levels(("none", "low"), ("low", "none"), ("medium", "none")), counts_unasked=True, shows_all_reasoning=True
    ),
    r"api\.groq\.com": Service(
        _levels(("none", "low"), ("low", "none"), ("medium", "none")),
        {"reasoning_format": ("parsed",)},
        limit_name="max_completion_tokens",
    ),
    r"(?:\w+\.)?openrouter\.ai": Service(
        _efforts(
            {"reasoning": tuple({"effort": level} for level in _OFF)},
            {"reasoning": ({"effort": "low"},)},
            {"reasoning": ({"effort": "medium"},)},
        ),
        # Left alone, it drops the middle of a prompt for any model with a small context. The switch has two names.
        {"plugins": ([{"id": "context-compression", "enabled": False}],), "transforms": ([],)},
        reasoning_apart=False,  # that depends on who serves the model
    ),
    r"(?:[\w-]+\.)*(?:dashscope[\w-]*|maas)\.aliyuncs\.com": Service(
        _efforts({"enable_thinking": (False,)}, {}, {}),
        reasoning_limit_name="thinking_budget",
        shows_all_reasoning=True,
    ),
}


def service_at(url: str) -> Service:
    host = urlsplit(url).hostname or ""
    return next((service for pattern, service in _BY_HOST.items() if re.fullmatch(pattern, host)), UNKNOWN)
