"""The JSON objects in an answer, whether it comes as server-sent events, as lines of JSON or all at once."""

import asyncio
import json
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import suppress
from typing import Any

import httpx2

from hustings.adapters.models.remote.complaints import IN_A_STREAM, BrokenStream, Complaint, NotAnApi

_LARGEST_BYTES = 2**23
_PARTING_SECONDS = 0.2  # a connection is only used again if its answer was read to the end
_MOST_TOKENS = 10**9


def part(payload: object, name: str) -> Mapping[str, Any]:
    found = payload.get(name) if isinstance(payload, Mapping) else None
    return found if isinstance(found, Mapping) else {}


def words(value: object) -> str:
    return value if isinstance(value, str) else ""


def count(value: object) -> int:
    """0 for anything that is no count of tokens."""
    if isinstance(value, str) and value.isascii() and value.isdigit():
        value = float(value)
    return int(value) if isinstance(value, int | float) and 0 <= value <= _MOST_TOKENS else 0


async def read_payloads(response: httpx2.Response, read: Callable[[Mapping[str, Any]], None]) -> bool:
    """Whether the service marked the end with `[DONE]`. The SDKs' readers drop or choke on what they don't expect."""
    pending, event, streaming, lines = b"", b"", False, _lines(response)
    async for line in lines:
        field, _, value = line.partition(b":")
        if field in (b"event", b"id", b"retry") or (line and not field):
            event = value.strip() if field == b"event" else event
            continue
        if not line:
            if streaming and pending.strip() and event != b"ping":
                break
            pending, event = b"" if streaming else pending, b""
            continue
        streaming |= field in (b"data", b"error")
        pending += (value if field in (b"data", b"error") else line) + b"\n"
        if pending.strip() == b"[DONE]":
            await _drain(lines)
            return True
        if len(pending) > _LARGEST_BYTES:
            break
        if (payloads := _parsed(pending)) is not None:
            pending = b""
            for payload in payloads:
                if b"error" in (event, field) or _is_error(payload):
                    raise Complaint(IN_A_STREAM, payload.get("error") or payload, response.headers)
                read(payload)
    if text := pending.decode(errors="replace").strip():
        if event == b"error":
            raise Complaint(IN_A_STREAM, text)
        raise (BrokenStream if streaming or text[0] in "{[" else NotAnApi)(f"The answer can't be read: {text}")
    return False


def _parsed(data: bytes) -> list[dict[str, Any]] | None:
    try:
        found = json.loads(data.decode(errors="replace"), strict=False)
    except (ValueError, RecursionError):
        return None
    return [each for each in (found if isinstance(found, list) else [found]) if isinstance(each, dict)]


def _is_error(payload: Mapping[str, Any]) -> bool:
    bare = "code" in payload and ("message" in payload or "msg" in payload) and not payload.get("choices")
    return bool(payload.get("error")) or "error" in (payload.get("object"), payload.get("type")) or bare


async def _lines(response: httpx2.Response) -> AsyncIterator[bytes]:
    """Split as bytes, since a speech may hold characters that end a line of text."""
    rest = b""
    async for received in response.aiter_bytes():
        *lines, rest = (rest + received).split(b"\n")
        for line in lines:
            yield line.removeprefix(b"\xef\xbb\xbf").rstrip(b"\r")
        if len(rest) > _LARGEST_BYTES:
            break
    if rest:
        yield rest


async def _drain(lines: AsyncIterator[bytes]) -> None:
    with suppress(httpx2.HTTPError, OSError):
        async with asyncio.timeout(_PARTING_SECONDS):
            async for _ in lines:
                pass
