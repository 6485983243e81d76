"""What a model has written so far, without its private reasoning."""

import re

from hustings.bot.core.text import clean

_TAGS = ("think", "thinking", "thought", "reasoning", "reflection", "scratchpad")
_NAME = "|".join(_TAGS)
# A tag in quotes or code marks is being talked about.
_BLOCK = re.compile(rf"(?<![`\"“'])<({_NAME})>.*?(?:</\1>|\Z)", re.DOTALL | re.IGNORECASE)
# Some chat templates open the tag themselves, so the answer holds only its end.
_UNOPENED = re.compile(rf"\A.*(?<![`\"“'])</(?:{_NAME})>", re.DOTALL | re.IGNORECASE)
_ECHOED_TAG = re.compile(r"\A\s*+<(?:draft|speech|result)\b[^<>]{0,200}>|</(?:draft|speech|result)>\s*+\Z")
_HALF_A_TAG = re.compile(r"</?[a-zA-Z]{0,10}\Z")


def without_reasoning(text: str) -> str:
    """Also without the tags of our own prompt, which a model may copy around its answer."""
    return clean(_ECHOED_TAG.sub("", _UNOPENED.sub("", _BLOCK.sub("", text))))


def reasons_without_opening(text: str) -> bool:
    return bool(_UNOPENED.match(_BLOCK.sub("", text)))


class Draft:
    """Kept in memory only. Readers take the whole text, so a slow one skips ahead and holds nobody up."""

    def __init__(self, *, loading: bool) -> None:
        self.loading = loading
        self.chunks: list[str] = []

    @property
    def text(self) -> str:
        return _HALF_A_TAG.sub("", without_reasoning("".join(self.chunks)))
