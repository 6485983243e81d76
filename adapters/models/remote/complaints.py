"""A service's error as one text, whichever of the many layouts it came in."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress

import httpx2

# These quote the prompt or the answer, whose words must not pass for the service's own.
_QUOTATIONS = ("flagged_input", "failed_generation", "input", "messages", "prompt")
_DEEPEST = 10
_LONGEST_CHARACTERS = 8000
IN_A_STREAM = 200


class Complaint(Exception):
    """Its text may hold the key, so it never leaves the adapter."""

    def __init__(self, status: int, said: object, headers: Mapping[str, str] | None = None) -> None:
        super().__init__(status)
        self.text = "; ".join(_statements(said))[:_LONGEST_CHARACTERS]
        self.status = self._own_status() if status == IN_A_STREAM else status
        self.headers = headers or {}

    @classmethod
    def of(cls, response: httpx2.Response) -> "Complaint":
        try:
            said = response.text
        except httpx2.ResponseNotRead:  # its body broke off
            said = ""
        return cls(response.status_code, said, response.headers)

    def says(self, pattern: str) -> bool:
        return re.search(pattern, self.text, re.IGNORECASE) is not None

    def _own_status(self) -> int:
        if code := re.search(r"\b(?:code|status|status_code): ([45]\d\d)\b", self.text):
            return int(code[1])
        if self.says("rate_limit"):
            return 429
        return 400 if self.says("invalid_request_error") else IN_A_STREAM


class BrokenStream(Exception):
    """The answer stopped short, or could not be read."""


class NotAnApi(BrokenStream):
    """Something answered, such as a web page, but it was no model."""


def _statements(said: object, name: str = "", depth: int = 0) -> Iterator[str]:
    if depth > _DEEPEST or name in _QUOTATIONS or said in (None, ""):
        return
    if isinstance(said, str) and said.lstrip().startswith(("{", "[")):  # gateways nest one error in another's text
        with suppress(ValueError, RecursionError):
            said = json.loads(said, strict=False)
    if isinstance(said, dict):
        for key, value in said.items():
            yield from _statements(value, key, depth + 1)
    elif isinstance(said, list):
        for value in said:
            yield from _statements(value, name, depth + 1)
    elif said != "error":
        yield str(said) if name in ("", "error", "message") else f"{name}: {said}"
