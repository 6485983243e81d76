"""An agent's requests for permission: what it wants in plain words, and our reply."""

import json
import shlex
from collections.abc import Mapping
from typing import Any

from hustings.bot.core.meeting.permissions import REQUEST_CHARACTERS
from hustings.bot.engine.ports import AskPermission


async def reply_to(call: Mapping[str, Any], options: object, may: AskPermission | None) -> dict[str, Any]:
    offered = {str(option.get("kind")): option.get("optionId") for option in _objects(options)}
    wish = describe(call)
    allowed = may and "allow_once" in offered and 0 < len(wish) <= REQUEST_CHARACTERS and await may(wish)
    chosen = offered.get("allow_once" if allowed else "reject_once")
    return {"outcome": {"outcome": "cancelled"} if chosen is None else {"outcome": "selected", "optionId": chosen}}


def describe(call: Mapping[str, Any]) -> str:
    """The title is the agent's own account, so all that it would run or write follows, uncut."""
    lines, given = [str(call.get("title") or call.get("kind") or "")], call.get("rawInput")
    if isinstance(given, dict) and (command := given.get("command")):
        lines.append(f"$ {shlex.join(map(str, command)) if isinstance(command, list) else command}")
        given = {name: value for name, value in given.items() if name not in ("command", "description")}
    if given:
        lines.append(given if isinstance(given, str) else json.dumps(given, ensure_ascii=False))
    for part in _objects(call.get("locations")) + _objects(call.get("content")):
        block = part.get("content")
        texts = (part.get("path"), part.get("newText"), block.get("text") if isinstance(block, dict) else None)
        lines += [str(text) for text in texts if text and str(text) not in "\n".join(lines)]
    return "".join(map(_visible, "\n".join(lines))).strip()


def _visible(character: str) -> str:
    """Dropping a control character would show another command than the one that runs."""
    return character if character.isprintable() or character in "\n\t" else ascii(character)[1:-1]


def _objects(value: object) -> list[dict[str, Any]]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []
