"""JSON-RPC over a child's standard streams, among whatever else the child prints."""

import asyncio
import json
import re
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from hustings.adapters.agents.child import Child
from hustings.bot.core.input.json_scanner import scan

_OPENING = re.compile(r'(?=\{\s*"|\[\s*[{\]])')
_MOST_FALSE_STARTS = 200
_ECHOED = ("initialize", "session/new", "session/prompt")


def json_within(text: str) -> Iterator[Any]:
    """Each outermost object, or list of objects."""
    false_starts = 0
    for found in scan(text, _OPENING):
        if not found.error:
            yield found.value
        elif (false_starts := false_starts + 1) == _MOST_FALSE_STARTS:
            return


class Wire:
    """A transport for the ACP package, whose own loses a message that follows noise on the same line."""

    def __init__(self, child: Child) -> None:
        self._child = child
        self._unfinished = bytearray()
        self._messages: deque[dict[str, Any]] = deque()

    async def send(self, message: dict[str, Any]) -> None:
        with suppress(ConnectionError):  # the end of its output tells of that
            if not self._child.stdin.is_closing():
                self._child.stdin.write(json.dumps(message).encode() + b"\n")

    async def receive(self) -> dict[str, Any] | None:
        await asyncio.sleep(0)  # the last message is handled first, and a flood holds up no other match
        while not self._messages:
            if not (chunk := await self._child.read()):
                return None
            self._unfinished += chunk
            if b"\n" in chunk:
                lines, _, self._unfinished = self._unfinished.rpartition(b"\n")
                if b'"jsonrpc"' in lines:
                    self._messages.extend(_messages_in(lines.decode(errors="replace")))
        return self._messages.popleft()

    async def close(self) -> None:
        pass


def _messages_in(lines: str) -> Iterator[dict[str, Any]]:
    for line in lines.split("\n"):
        for value in json_within(line):
            if isinstance(value, dict) and value.get("jsonrpc") == "2.0" and value.get("method") not in _ECHOED:
                if not isinstance(value.get("error", {}), dict):
                    value["error"] = {"message": str(value["error"])}
                yield value
