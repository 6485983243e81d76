"""Strategies that several parsers share. Set FUZZ_EXAMPLES for a longer run."""

import os

from hypothesis import settings
from hypothesis import strategies as st

examples = settings(max_examples=int(os.environ.get("FUZZ_EXAMPLES", "60")))

WORDS = ["a", "word", "猫", "é", "😀", "👩‍👩‍👧", "𠮷", "3", "。", "e\u0301"]
PINGS = ["@everyone", "@here", "<@1>", "<@&2>", "<#3>", "@someone", "/stop", "&#64;", "@", "everyone"]
MARKS = [
    *" \n*_`~>#[]()|\\<!-.",
    "\n\n",
    "**",
    "__",
    "```",
    "```py\n",
    "\n```\n",
    "\n~~~\n",
    "\n|-|-|\n",
    "\n> ",
    "\n- ",
]
LINKS = ["https://a.example/", "](https://a.example)", "](tg://user?id=1)", "](javascript:x)", "<b>", "</p>", "![", '"']


def made_of(pieces, most=30):
    return st.lists(st.sampled_from(pieces), max_size=most).map("".join)


markdown = made_of(WORDS + PINGS + MARKS + LINKS)


@st.composite
def long_markdown(draw, length):
    """Awkward text at both ends, and a repeated piece that takes it to about this length."""
    piece = draw(made_of(WORDS + PINGS + MARKS + LINKS, 5)) or "x"
    repeats = draw(st.integers(length * 9 // 10, length * 5 // 4)) // len(piece)
    return draw(markdown) + piece * repeats + draw(markdown)


json_values = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.sampled_from(["", "7", "true", "x", "\ud800", 10**400]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["a", "scores"]), inner, max_size=2),
    max_leaves=4,
)
