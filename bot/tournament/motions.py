"""Reads a file of motions as people save it: plain lines, a spreadsheet's CSV or TSV, JSON Lines or a JSON list."""

import csv
import io
import json
import re
import sys
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from hustings.bot.core.input.limits import TOPIC_CHARACTERS
from hustings.bot.core.input.text import LONGEST_NORMALISED, normalised, one_line
from hustings.bot.core.refusals import SetupError
from hustings.bot.user_files import read_text

_HEADINGS = ("motion", "motions", "motion text", "topic", "topics", "resolution", "辩题", "题目", "议题")  # best first
_HEADER_WITHIN_ROWS = 20
_DELIMITERS = "\t,;|"
_DOCUMENTS = (".xlsx", ".xls", ".ods", ".numbers", ".docx", ".doc", ".rtf", ".pdf")
_LIST_MARK = re.compile(r"\A(?:(?:[-*•]|\d{1,3}[.)])[ \t]+|\d{1,3}、|\d{1,3}\.(?=[\u4e00-\u9fff]))")
_INVISIBLE = re.compile("[\u200b\u2060]")

Found = Iterator[tuple[int, str]]  # each with its line's number


class _Unreadable(Exception):
    """At a line, for a reason."""


def read_motions(path: Path) -> list[str]:
    if path.suffix.casefold() in _DOCUMENTS:
        raise SetupError(f"{path} is not a text file. Save it as CSV UTF-8, or as plain text with one motion a line.")
    motions = []
    try:
        for line, written in _found(_INVISIBLE.sub("", read_text(path)), path.suffix.casefold()):
            motion = one_line(written)
            motions.append(unicodedata.normalize("NFC", motion) if len(motion) <= LONGEST_NORMALISED else motion)
            if len(motions[-1]) > TOPIC_CHARACTERS:
                raise _Unreadable(line, f"has {len(motions[-1]):,} characters. Shorten it to {TOPIC_CHARACTERS}.")
    except _Unreadable as error:
        raise SetupError(f"Line {error.args[0]} of {path} {error.args[1]}") from None
    distinct = list(dict.fromkeys(filter(None, motions)))
    if not distinct:
        raise SetupError(f"{path} holds no motions. Write one a line, or in a column headed `motion`.")
    if repeats := sum(map(bool, motions)) - len(distinct):
        print(f"Repeated motions in {path} are debated once: {repeats:,} left out.", file=sys.stderr)
    return distinct


def _found(text: str, suffix: str) -> Found:
    lines = [(number, line.strip()) for number, line in enumerate(text.split("\n"), 1)]
    lines = [(number, line) for number, line in lines if line and not line.startswith(("# ", "## ", "//"))]
    if suffix in (".json", ".jsonl", ".ndjson") or (lines and re.match(r'\{\s*("|$)|\[\s*([{"]|$)', lines[0][1])):
        return _from_json(text, lines)
    lines = [(number, _LIST_MARK.sub("", line)) for number, line in lines]
    tables = {delimiter: _rows(text, delimiter) for delimiter in _DELIMITERS}
    headed = _under_a_heading(tables)
    if headed or suffix in (".csv", ".tsv") or all("\t" in line for _, line in lines):
        _check_quotes(text)
        return headed or _without_a_heading(tables)
    return iter(lines)


def _from_json(text: str, lines: Sequence[tuple[int, str]]) -> Found:
    with suppress(ValueError, RecursionError):
        whole = json.loads(text)
        listed = _under(whole, "motions") or whole
        return ((lines[0][0], _motion_in(each, lines[0][0])) for each in (listed if type(listed) is list else [whole]))
    return ((number, _motion_in(_parsed(line, number), number)) for number, line in lines)


def _parsed(line: str, number: int) -> object:
    try:
        return json.loads(line.removesuffix(","))
    except (ValueError, RecursionError):
        raise _Unreadable(number, 'is not JSON. Write each line as {"motion": "…"}.') from None


def _motion_in(value: object, line: int) -> str:
    motion = value if isinstance(value, str) else next(filter(None, (_under(value, key) for key in _HEADINGS)), None)
    if not isinstance(motion, str):
        raise _Unreadable(line, 'has an entry with no motion. Write each as {"motion": "…"}.')
    return motion


def _under(value: object, heading: str) -> object:
    return {_heading(key): each for key, each in value.items()}.get(heading) if isinstance(value, dict) else None


def _heading(cell: str) -> str:
    return one_line(normalised(cell).replace("_", " ")).casefold().strip(" :*")


Rows = list[tuple[int, list[str]]]


def _rows(text: str, delimiter: str) -> Rows:
    """Those with anything in them, and without their empty cells at the end."""
    reader, rows = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True), []
    with suppress(csv.Error):  # a cell far too long: it is no table with this delimiter
        for cells in reader:
            while cells and not cells[-1].strip():
                cells.pop()
            if cells and not cells[0].startswith(("# ", "sep=")):
                rows.append((reader.line_num, cells))
        return rows
    return []


def _check_quotes(text: str) -> None:
    """An open quote would make one motion of all the lines after it."""
    if unclosed := re.search(rf'(?:^|[{_DELIMITERS}])"[^"]*\Z', text, re.MULTILINE) if text.count('"') % 2 else None:
        raise _Unreadable(text.count("\n", 0, unclosed.start()) + 1, "opens a quote that is never closed. Close it.")


def _under_a_heading(tables: dict[str, Rows]) -> Found | None:
    """A title above the header may itself be "Motions", so the widest header wins."""
    headers = [
        (-len(cells), _HEADINGS.index(_heading(cell)), index, order, column, delimiter)
        for order, (delimiter, rows) in enumerate(tables.items())
        for index, (_, cells) in enumerate(rows[:_HEADER_WITHIN_ROWS])
        if len(cells) == 1 or index == 0 or len(rows[index - 1][1]) < len(cells)
        for column, cell in enumerate(cells)
        if _heading(cell) in _HEADINGS and (len(cells) > 1 or index < 3)
    ]
    if not headers:
        return None
    _, _, index, _, column, delimiter = min(headers)
    (_, header), *rows = tables[delimiter][index:]
    return _column(rows, column, header)


def _column(rows: Rows, column: int, header: list[str]) -> Found:
    for line, cells in rows:
        if len(cells) > len(header):
            raise _Unreadable(line, "has more cells than the header. Head each column, or put the motion in quotes.")
        if len(cells) <= column or not cells[column].strip():
            print(f"Line {line} has no motion, and is left out.", file=sys.stderr)
        elif cells != header:
            yield line, cells[column]


def _without_a_heading(tables: dict[str, Rows]) -> Found:
    """Only a single column is clear. A delimiter that every line has may part columns, or be part of the motions."""
    for delimiter, rows in tables.items():
        split = [line for line, cells in rows if len(cells) > 1]
        if split and (delimiter == "\t" or len(split) * 2 > len(rows)):
            cure = "Add a first line that heads the motions' column `motion`."
            raise _Unreadable(split[0], f"seems to have several columns, and none is headed `motion`. {cure}")
    return ((line, cells[0].rstrip(",;")) for line, cells in tables["\t"])
