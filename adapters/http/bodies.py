"""Reads a request's JSON, whatever its Content-Type, within the limits on size, depth and time."""

import asyncio
import json
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from starlette.requests import ClientDisconnect, Request

from hustings.adapters.http.errors import ProtocolError

M = TypeVar("M", bound=BaseModel)

MAX_BODY_BYTES = 256 * 1024
MAX_DEPTH = 32
BODY_SECONDS = 30


def documented(model: type[BaseModel]) -> dict[str, Any]:
    """The OpenAPI entry for a body that the route reads itself, which it does to keep the order of checks."""
    schema = model.model_json_schema(ref_template="#/components/schemas/{model}")
    schema.pop("$defs", None)  # its parts are among the answers' schemas too
    return {"requestBody": {"required": True, "content": {"application/json": {"schema": schema}}}}


async def read_body(request: Request, model: type[M]) -> M:
    return validated(parse_json(await _receive(request)), model, "The body", "/openapi.json")


def validated(parsed: object, model: type[M], whole: str, reference: str) -> M:
    try:
        return model.model_validate(parsed)
    except ValidationError as error:
        first = error.errors(include_input=False)[0]
        where = ".".join(map(str, first["loc"])) or whole
        fault = "must be a JSON object" if first["type"] == "model_type" else f"is wrong: {first['msg'].lower()}"
        raise _malformed(f"{where} {fault}. See {reference} for the shape.") from None


async def _receive(request: Request) -> bytes:
    too_large = ProtocolError(
        "REQUEST_TOO_LARGE", f"The body is over the limit of {MAX_BODY_BYTES // 1024} KiB. Send less."
    )
    if int(request.headers.get("content-length", 0)) > MAX_BODY_BYTES:
        raise too_large
    body = bytearray()
    try:
        async with asyncio.timeout(BODY_SECONDS):
            async for chunk in request.stream():
                body += chunk
                if len(body) > MAX_BODY_BYTES:
                    raise too_large
    except (TimeoutError, ClientDisconnect):
        raise _malformed(f"The body did not all arrive within {BODY_SECONDS} s. Send it again.") from None
    return bytes(body)


def parse_json(body: bytes, whole: str = "The body") -> object:
    too_deep = _malformed(f"The JSON is nested more than {MAX_DEPTH} deep. Flatten it.")
    try:
        # Bytes, so that a byte-order mark is understood. Not strict, because shell scripts send raw line breaks.
        parsed = json.loads(body, strict=False)
    except UnicodeDecodeError:
        raise _malformed(f"{whole} is not in UTF-8. Encode it as UTF-8.") from None
    except RecursionError:
        raise too_deep from None
    except ValueError as error:
        raise _malformed(f"{whole} is not JSON: {error}.") from None
    level = [parsed]
    for _ in range(MAX_DEPTH + 1):
        containers = [
            item.values() if isinstance(item, dict) else item for item in level if isinstance(item, dict | list)
        ]
        if not containers:
            return parsed
        level = [item for container in containers for item in container]
    raise too_deep


def _malformed(message: str) -> ProtocolError:
    return ProtocolError("INVALID_MESSAGE_FORMAT", message)
