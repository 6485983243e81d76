"""What Discord would refuse: by its OpenAPI spec where that is at hand, and by the limits that it omits."""

import json
import re
from functools import cache

from jsonschema_rs import Draft202012Validator

from tests.support.shared import SHARED

SPEC_FILE = SHARED / "specs" / "discord-openapi.json"


@cache
def _spec():
    return json.loads(SPEC_FILE.read_text(encoding="utf-8"))


@cache
def _validator(method, route):
    operation = _spec()["paths"][route][method.lower()]
    if "requestBody" not in operation:
        return None
    schema = operation["requestBody"]["content"]["application/json"]["schema"]
    if operation["operationId"] == "execute_webhook":
        schema = schema["anyOf"][0]  # the other branch is for edits, and looser
    return Draft202012Validator({**schema, "components": _spec()["components"]})


def ids_to_strings(body):
    """discord.py sends these ids as numbers. Discord takes them, though its spec says strings."""
    mentions = body.get("allowed_mentions", {}) if isinstance(body, dict) else {}
    if "users" in mentions:
        mentions["users"] = [str(user) for user in mentions["users"]]
    for attachment in body.get("attachments", []) if isinstance(body, dict) else []:
        attachment["id"] = str(attachment["id"])
    reference = body.get("message_reference", {}) if isinstance(body, dict) else {}
    reference.update({name: str(value) for name, value in reference.items() if name.endswith("_id")})


def schema_faults(method, route, body):
    validator = _validator(method, route) if method != "GET" and SPEC_FILE.exists() else None
    return (
        [f"{route} {error.instance_path}: {error.message[-200:]}" for error in validator.iter_errors(body)]
        if validator
        else []
    )


def _over(limits):
    return [f"{name} has {len(value)}, over {limit}" for name, value, limit in limits if len(value or "") > limit]


def message_faults(message, *, is_edit=False):
    embeds, rows = message.get("embeds") or [], message.get("components") or []
    buttons = [button for row in rows for button in row["components"]]
    limits = [("content", message.get("content"), 2000), ("nonce", message.get("nonce"), 25)]
    limits += [("embeds", embeds, 10), ("rows", rows, 5), *(("row", row["components"], 5) for row in rows)]
    limits += [(name, button[name], limit) for button in buttons for name, limit in (("label", 80), ("custom_id", 100))]
    embed_texts = []
    for embed in embeds:
        embed_texts += [("description", embed.get("description", ""), 4096), ("title", embed.get("title", ""), 256)]
        embed_texts += [("author", embed.get("author", {}).get("name", ""), 256)]
        embed_texts += [("footer", embed.get("footer", {}).get("text", ""), 2048)]
    faults = _over([*limits, *embed_texts, ("all embeds", "".join(text for _, text, _ in embed_texts), 6000)])
    if not (is_edit or (message.get("content") or "").strip() or embeds):
        faults.append("the message is empty")
    if len({button["custom_id"] for button in buttons}) < len(buttons):
        faults.append("a custom_id is repeated")
    if "allowed_mentions" not in message:
        faults.append("allowed_mentions is missing, so anything in it may ping")
    return faults


def modal_faults(modal):
    limits = [("title", modal["title"], 45), ("custom_id", modal["custom_id"], 100)]
    return _over(limits + [("label", label["label"], 45) for label in modal["components"]])


def pinged_by(message):
    allowed, content = message["allowed_mentions"], message.get("content") or ""
    parsed = allowed.get("parse", [])
    users = [
        each for each in re.findall(r"<@!?(\d+)>", content) if "users" in parsed or each in allowed.get("users", [])
    ]
    roles = re.findall(r"<@&\d+>", content) if "roles" in parsed else []
    return users + roles + (re.findall("@everyone|@here", content) if "everyone" in parsed else [])
