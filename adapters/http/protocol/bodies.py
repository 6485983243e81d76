"""Reads a request's JSON, whatever its Content-Type. Its connection has bounded its size and time."""

from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from starlette.requests import Request

from hustings.adapters.http.errors import ProtocolError
from hustings.bot.core.input.limits import NAME_CHARACTERS
from hustings.bot.core.input.spelling import nearest
from hustings.bot.core.input.text import one_line, shorten
from hustings.bot.engine.players.json_limits import MAX_DEPTH, TooDeep, read_json

M = TypeVar("M", bound=BaseModel)


def documented(model: type[BaseModel]) -> dict[str, Any]:
    """The OpenAPI entry for a body that the route reads itself, which it does to keep the order of checks."""
    schema = model.model_json_schema(ref_template="#/components/schemas/{model}")
    schema.pop("$defs", None)  # its parts are among the answers' schemas too
    return {"requestBody": {"required": True, "content": {"application/json": {"schema": schema}}}}


async def read_body(request: Request, model: type[M]) -> M:
    return validated(parse_json(await request.body()), model, "The body", "/openapi.json")


def validated(parsed: object, model: type[M], whole: str, reference: str) -> M:
    try:
        return model.model_validate(parsed)
    except ValidationError as error:
        errors = error.errors(include_input=False)
        if unknown := next((each for each in errors if each["type"] == "extra_forbidden"), None):
            raise _unknown_field(str(unknown["loc"][-1]), model) from None
        first = errors[0]
        where = ".".join(map(str, first["loc"])) or whole
        fault = "must be a JSON object" if first["type"] == "model_type" else f"is wrong: {first['msg'].lower()}"
        raise _malformed(f"{where} {fault}. See {reference} for the shape.") from None


def parse_json(body: bytes, whole: str = "The body") -> object:
    try:
        return read_json(body)
    except TooDeep:
        raise _malformed(f"The JSON is nested more than {MAX_DEPTH} deep. Flatten it.") from None
    except UnicodeDecodeError:
        raise _malformed(f"{whole} is not in UTF-8. Encode it as UTF-8.") from None
    except ValueError as error:
        raise _malformed(f"{whole} is not JSON: {error}.") from None


def _unknown_field(name: str, model: type[BaseModel]) -> ProtocolError:
    meant = nearest(name, model.model_fields)
    cure = f"Did you mean `{meant}`?" if meant else f"The fields are: {', '.join(model.model_fields)}."
    return _malformed(f"There is no field `{shorten(one_line(name), NAME_CHARACTERS)}`, so nothing was done. {cure}")


def _malformed(message: str) -> ProtocolError:
    return ProtocolError("INVALID_MESSAGE_FORMAT", message)
