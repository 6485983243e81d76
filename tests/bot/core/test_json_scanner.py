"""JSON within other text."""

import re

from hustings.bot.core.input.json_scanner import BETWEEN_VALUES, scan

OBJECT = re.compile(r"(?=\{)")
TEXT = 'Say {no} to {"a": {"b": "1\n2"}}.'


def test_each_outermost_value_is_found_with_its_place_and_a_false_start_with_its_error():
    false_start, found = scan(TEXT, OBJECT)
    assert (false_start.place.start, isinstance(false_start.error, ValueError)) == (4, True)
    assert (found.value, TEXT[found.place], found.error) == ({"a": {"b": "1\n2"}}, TEXT[12:-1], None)


def test_inner_values_are_found_when_asked_for():
    assert [each.value for each in scan(TEXT, OBJECT, 5, nested=True)] == [{"a": {"b": "1\n2"}}, {"b": "1\n2"}]


def test_comments_and_commas_between_values_are_passed_over():
    assert [each.value for each in scan('# {"a": 0}\n[1],\n"two" // 3', BETWEEN_VALUES)] == [[1], "two"]
