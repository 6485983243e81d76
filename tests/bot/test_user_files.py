"""A user's file is read exactly, or refused."""

import codecs
from pathlib import Path

import pytest

from hustings.bot.core.refusals import SetupError
from hustings.bot.user_files import read_text

TEXT = "Café\n策略者\n"


def read(data, *limit):
    Path("notes.txt").write_bytes(data)
    return read_text(Path("notes.txt"), *limit)


@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_utf_8_is_read_with_any_line_ends(mark, line_end):
    assert read((mark + TEXT.replace("\n", line_end)).encode()) == TEXT


def test_utf_16_is_read_by_its_mark():
    assert read(codecs.BOM_UTF16_LE + TEXT.encode("utf-16-le")) == TEXT
    assert read(codecs.BOM_UTF16_BE + TEXT.encode("utf-16-be")) == TEXT


@pytest.mark.parametrize(
    "data",
    [TEXT.encode("gbk"), "Café".encode("cp1252"), "Tea".encode("utf-16-le"), TEXT.encode("utf-32"), TEXT.encode()[:-2]],
    ids=range(5),
)
def test_anything_else_is_refused(data):
    with pytest.raises(SetupError, match=r"^notes.txt is not in UTF-8. Save it again with the encoding UTF-8.$"):
        read(data)


def test_a_file_over_the_limit_is_refused():
    assert read(b"1234", 4, "4 bytes") == "1234"
    with pytest.raises(SetupError, match="over the limit of 4 bytes"):
        read(b"12345", 4, "4 bytes")
