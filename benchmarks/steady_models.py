"""Stand-in models that write at a fixed speed, and note when each call was open."""

import asyncio
import time
from dataclasses import dataclass
from typing import Any

from aiohttp import web

from tests.support.provider import KEY, Provider, Request, Say, ballot

FIRST_TOKEN_SECONDS = 0.8
TOKENS_A_SECOND = 50
PIECE_TOKENS = 5  # to an event of the stream
TOKEN_CHARACTERS = 4
SPEECH_CHARACTERS = 1600
SPEED = f"{FIRST_TOKEN_SECONDS} s to the first token, then {TOKENS_A_SECOND} tokens a second"

_QUOTE_CHARACTERS = 200
_PARAGRAPH = (
    "A street that is closed to cars is not an empty street. Trade rose in the towns that tried it, **and the air "
    "was cleaner within a year**. My opponent counts the cost of the change, but never the cost of staying as we are, "
    "which falls on those who own no car at all.\n\n"
)


def speech(opening: str) -> str:
    return f"{opening} {_PARAGRAPH * (SPEECH_CHARACTERS // len(_PARAGRAPH) + 1)}"[: SPEECH_CHARACTERS - 1] + "."


@dataclass
class ModelCall:
    opened: float
    first_words: str  # of a speech, which no other speech has; otherwise empty
    first_token: float = 0.0
    closed: float = 0.0


class WordyModels(Provider):
    """Speeches and ballots of a usual length, at once."""

    def __init__(self) -> None:
        super().__init__()
        self.judge = _ballot_with_quotes

    @property
    def settings(self) -> dict[str, str]:
        return {"ANTHROPIC_API_KEY": KEY, "ANTHROPIC_BASE_URL": self.url, "HUSTINGS_JUDGE": "sonnet"}

    def answer(self, request: Request) -> Say:
        is_speech = request.seat in ("pro", "con")
        return Say(speech(f"Point {len(self.requests)} is")) if is_speech else super().answer(request)


class SteadyModels(WordyModels):
    def __init__(self) -> None:
        super().__init__()
        self.calls: list[ModelCall] = []

    def busy_seconds(self) -> float:
        """The time in which at least one call was open."""
        total = reached = 0.0
        for call in self.calls:
            total += max(0, call.closed - max(call.opened, reached))
            reached = max(reached, call.closed)
        return total

    async def _stream(self, http: web.Request, wire: Any, answer: Say) -> web.StreamResponse:
        text, size = "".join(answer.pieces), PIECE_TOKENS * TOKEN_CHARACTERS
        call = ModelCall(time.monotonic(), text[: text.index(" is") + 3] if text.startswith("Point") else "")
        self.calls.append(call)
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        await response.prepare(http)
        await response.write(wire.start(answer))
        for start in range(0, len(text), size):
            due = call.opened + FIRST_TOKEN_SECONDS + start / TOKEN_CHARACTERS / TOKENS_A_SECOND
            await asyncio.sleep(due - time.monotonic())
            call.first_token = call.first_token or time.monotonic()
            await response.write(wire.text(text[start : start + size]))
        call.closed = time.monotonic()
        await response.write(wire.end(answer))
        return response


def _ballot_with_quotes(request: Request) -> str:
    return ballot(quotes={side: text[:_QUOTE_CHARACTERS] for side, text in request.speeches.items()})
