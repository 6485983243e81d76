"""JSON from outside."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hustings.bot.engine.players.json_limits import MAX_DEPTH, TooDeep, read_json
from tests.end_to_end.properties.texts import examples, made_of


@examples
@given(
    st.lists(st.booleans(), min_size=MAX_DEPTH - 1, max_size=MAX_DEPTH + 1),
    made_of([*'[]{}"\\猫\n'], 8),
    st.sampled_from(["utf-8", "utf-8-sig"]),
)
def test_only_real_nesting_counts_whatever_the_strings_hold(layers, text, encoding):
    value = text
    for is_list in layers:
        value = [text, value] if is_list else {text: value}
    body = json.dumps(value, ensure_ascii=False).encode(encoding)
    if len(layers) <= MAX_DEPTH:
        assert read_json(body) == value
    else:
        with pytest.raises(TooDeep):
            read_json(body)
