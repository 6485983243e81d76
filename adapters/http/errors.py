"""Every error in the protocol's own shape."""

import re
from collections.abc import Mapping

from starlette.responses import Response

from hustings.adapters.http.protocol.schemas import Error, reply
from hustings.bot.core.refusals import Code, Problem
from hustings.bot.engine.money.caps import SHORTFALLS
from hustings.bot.locales import Words

# Each error code with its HTTP status, and whether sending again, mended or later, can succeed.
ERRORS = {
    "MISSING_AUTH": (401, False),
    "INVALID_CREDENTIALS": (401, False),
    "DEBATE_NOT_FOUND": (404, False),
    "NOT_YOUR_TURN": (409, False),  # as published, though the bot may go on
    "no_available_debate": (404, True),
    "debate_full": (409, False),
    "CONTENT_TOO_SHORT": (400, True),
    "CONTENT_TOO_LONG": (400, True),
    "INVALID_MESSAGE_FORMAT": (400, True),
    "DEBATE_ENDED": (409, False),
    "REQUEST_TOO_LARGE": (413, True),
    "RATE_LIMITED": (429, True),
    "OVER_BUDGET": (402, True),
    "FORBIDDEN": (403, False),
    "NOT_FOUND": (404, False),
    "METHOD_NOT_ALLOWED": (405, False),
    "UNAVAILABLE": (503, True),
    "INTERNAL_ERROR": (500, True),
}
# Any other refusal is of something that the request asked for.
_FOR_REFUSAL = {
    Code.ENDED: "DEBATE_ENDED",
    Code.PAUSED: "NOT_YOUR_TURN",
    Code.NOT_YOUR_TURN: "NOT_YOUR_TURN",
    Code.TURN_OVER: "NOT_YOUR_TURN",
    Code.TOO_SHORT: "CONTENT_TOO_SHORT",
    Code.ACKNOWLEDGEMENT: "CONTENT_TOO_SHORT",
    Code.TOO_WORDY: "CONTENT_TOO_LONG",
    Code.TOO_MANY_POINTS: "CONTENT_TOO_LONG",
    Code.TOO_LONG: "CONTENT_TOO_LONG",
    Code.SEAT_TAKEN: "debate_full",
    Code.NO_SEAT_LEFT: "debate_full",
    **dict.fromkeys((Code.NOTHING_WAITING, Code.ONLY_THE_ARENA), "no_available_debate"),
    Code.NOT_FOUND: "DEBATE_NOT_FOUND",
    Code.MODEL_NOT_ALLOWED: "FORBIDDEN",
    Code.AGENT_OVER_HTTP: "FORBIDDEN",
    **dict.fromkeys((Code.NOT_IN_CHARGE, Code.NOT_THE_CAPTAIN, Code.OTHER_TEAMS_GO_ON), "FORBIDDEN"),
    Code.HOST_BUSY: "RATE_LIMITED",
    **dict.fromkeys((Code.ARENA_OFF, Code.ARENA_CLOSED), "DEBATE_NOT_FOUND"),
    Code.ARENA_NAME_TAKEN: "FORBIDDEN",
    **dict.fromkeys(SHORTFALLS, "OVER_BUDGET"),
    Code.STORAGE_DOWN: "UNAVAILABLE",
    Code.INTERNAL: "INTERNAL_ERROR",
}
DEFAULT_RETRY_SECONDS = 5


def echoed(debate_id: str) -> str:
    """What a bot sent as an id, if it is fit to send back."""
    return debate_id if re.fullmatch("[!-~]{1,64}", debate_id) else ""


class ProtocolError(Exception):
    def __init__(self, code: str, message: str, headers: Mapping[str, str] | None = None) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.headers = dict(headers or {})

    @classmethod
    def of(cls, problem: Problem) -> "ProtocolError":
        if seconds := problem.values.get("retry_after"):
            return cls("RATE_LIMITED", Words().problem(problem), {"Retry-After": str(seconds)})
        return cls(_FOR_REFUSAL.get(problem.code, "INVALID_MESSAGE_FORMAT"), Words().problem(problem))

    def body(self, debate_id: str) -> Error:
        return Error(error_code=self.code, message=self.message, debate_id=debate_id, recoverable=ERRORS[self.code][1])

    def response(self, debate_id: str = "") -> Response:
        status = ERRORS[self.code][0]
        retry = {"Retry-After": str(DEFAULT_RETRY_SECONDS)} if status in (429, 503) else {}
        return reply(self.body(debate_id), status, retry | self.headers)
