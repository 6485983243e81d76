"""The text of a message. A rich one has none of its own, only a tree that python-telegram-bot leaves unread."""

from typing import Any

from telegram import Message

_INLINE_FIELDS = ("summary", "text", "expression", "alternative_text")


def text_in(message: Message) -> str:
    rich = message.api_kwargs.get("rich_message")
    return (_blocks(rich.get("blocks")) if rich else "") or message.text or message.caption or ""


def _blocks(blocks: Any, separator: str = "\n\n") -> str:
    return separator.join(filter(None, map(_block, blocks or ())))


def _block(block: dict[str, Any]) -> str:
    """By its fields more than its type, so that a kind of block that is new still gives its words."""
    if block.get("type") == "thinking":
        return ""
    if block.get("type") == "pre":
        return f"```{block.get('language') or ''}\n{_inline(block)}\n```"
    items = (f"{item.get('label') or '-'} {_block(item)}" for item in block.get("items") or ())
    rows = (" | ".join(map(_inline, row)) for row in block.get("cells") or ())
    lines = (_inline(block), _blocks(block.get("blocks"), "\n"), *items, *rows, _inline(block.get("caption")))
    return "\n".join(filter(None, lines))


def _inline(text: Any) -> str:
    if isinstance(text, dict):
        return _inline([text.get(name) for name in _INLINE_FIELDS])
    if isinstance(text, list):
        return "".join(map(_inline, text))
    return text if isinstance(text, str) else ""
