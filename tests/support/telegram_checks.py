"""What Telegram refuses in a request, and what it would make of a text."""

import itertools
import json
import re
from functools import cache

from tests.support.shared import SHARED

SPEC = SHARED / "specs" / "telegram-bot-api.json"
MAX_ENTITIES = 100
_SCALARS = {"String": str, "Integer": int, "Boolean": bool, "Float": (int, float), "InputFile": bytes}
_VERBATIM = ("code", "pre")
_LIVE = re.compile(
    r"https?://(?:[a-z0-9-]+\.)+[a-z]+/[!-~]*|((?<!\w)@[A-Za-z0-9_]{2,}|(?<![\w/<>])/[A-Za-z0-9_][\w@]*)"
)


def units(text):
    return len(text.encode("utf-16-le")) // 2


def covered(text, entity):
    return text.encode("utf-16-le")[entity["offset"] * 2 : (entity["offset"] + entity["length"]) * 2].decode(
        "utf-16-le"
    )


def pings(text, entities):
    """The ids of the users that it notifies, and the mentions and commands that Telegram would link."""
    verbatim = [_span(entity) for entity in entities if entity["type"] in _VERBATIM]
    found = [each for each in _LIVE.finditer(text) if each[1]]
    live = [each[1] for each in found if not any(units(text[: each.start()]) in span for span in verbatim)]
    return live + [entity["user"]["id"] for entity in entities if entity["type"] == "text_mention"]


def text_faults(text, entities, limit):
    if not text.strip() or text != text.strip() or units(text) > limit:
        yield f"a text of {units(text)} units, or with outer space"
    if len(entities) > MAX_ENTITIES:
        yield f"{len(entities)} entities"
    edges = {0, *itertools.accumulate(map(units, text))}
    for entity in entities:
        if not _span(entity) or not {_span(entity).start, _span(entity).stop} <= edges:
            yield f"an entity out of place: {entity}"
        if entity["type"] == "text_link" and not re.match(r"(?i)https?://[\w-]+\.\w", entity["url"]):
            yield f"a link to {entity['url']}"
    for outer, inner in itertools.combinations(sorted(entities, key=lambda e: (e["offset"], -e["length"])), 2):
        kinds = {outer["type"], inner["type"]}
        if inner["offset"] < _span(outer).stop and (
            _span(inner).stop > _span(outer).stop
            or len(kinds) == 1
            or (kinds & {*_VERBATIM} and "blockquote" not in kinds)
        ):
            yield f"entities that may not overlap: {outer} and {inner}"


def button_faults(markup):
    for button in itertools.chain.from_iterable(markup.get("inline_keyboard", ())):
        if not ("url" in button or 1 <= len(button.get("callback_data", "").encode()) <= 64):
            yield f"a button's data: {button}"
        if "?start=" in button.get("url", "") and not re.search(r"\?start=[\w-]{1,64}$", button["url"], re.ASCII):
            yield f"a deep link: {button}"


def _span(entity):
    return range(entity["offset"], entity["offset"] + entity["length"])


@cache
def _spec():
    return json.loads(SPEC.read_text(encoding="utf-8")) if SPEC.exists() else None


def spec_faults(method, body):
    """None at all where the spec is absent, or leaves the method out."""
    described = _spec() and _spec()["methods"].get(method)
    return list(_field_faults(method, described.get("fields", []), body)) if described else []


def _field_faults(where, fields, given):
    known = {field["name"]: field for field in fields}
    yield from (f"{where} lacks {name}" for name, field in known.items() if field["required"] and name not in given)
    for name, value in given.items():
        if name not in known or not any(_is(kind, value) for kind in known[name]["types"]):
            yield f"{where} can't take {name}={value!r}"
        elif length := known[name].get("length"):
            size = len(value.encode() if length["unit"] == "bytes" else value)
            if not length["min"] <= size <= length["max"]:
                yield f"{where} has a {name} of {size}"


def _is(kind, value):
    if kind.startswith("Array of "):
        return isinstance(value, list) and all(_is(kind.removeprefix("Array of "), each) for each in value)
    if kind in _SCALARS:
        return isinstance(value, _SCALARS[kind])
    described = _spec()["types"].get(kind)
    if described and "subtypes" in described:
        return any(_is(subtype, value) for subtype in described["subtypes"])
    return isinstance(value, dict) and not (described and any(_field_faults(kind, described["fields"], value)))
