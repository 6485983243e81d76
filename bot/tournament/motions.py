"""Reads a file of motions by its extension: a spreadsheet's CSV or TSV, JSON or JSON Lines, or else plain lines."""

import csv
import io
import re
import sys
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from hustings.bot.core.input.limits import TOPIC_CHARACTERS
from hustings.bot.core.input.text import LONGEST_NORMALISED, normalised, one_line
from hustings.bot.core.refusals import SetupError
from hustings.bot.user_files import read_json_values, read_text

_HEADINGS = ("motion", "motions", "motion text", "topic", "topics", "resolution", "辩题", "题目", "议题")  # best first
_DELIMITERS = "\t,;|"  # a spreadsheet's choice depends on its language
_HEADER_WITHIN_LINES = 20
_LONGEST_ROW = 10_000  # that is looked at for columns
_DOCUMENTS = (".xlsx", ".xls", ".ods", ".numbers", ".docx", ".doc", ".rtf", ".pdf")
_LIST_MARK = re.compile(r"\A(?:(?:[-*•]|\d{1,3}[.)])[ \t]+|\d{1,3}、|\d{1,3}\.(?=[\u4e00-\u9fff]))")
_INVISIBLE = re.compile("[\u200b\u2060]")
_JSON_CURE = 'Write each motion as {"motion": "…"}.'

Found = Iterator[tuple[int, str]]  # each with its line's number


def read_motions(path: Path) -> list[str]:
    suffix = path.suffix.casefold()
    if suffix in _DOCUMENTS:
        raise SetupError(f"{path} is not a text file. Save it as CSV UTF-8, or as plain text with one motion a line.")
    read = _table if suffix in (".csv", ".tsv") else _json if suffix in (".json", ".jsonl", ".ndjson") else _lines
    motions = []
    for line, written in read(path):
        motion = one_line(_INVISIBLE.sub("", written))
        motions.append(unicodedata.normalize("NFC", motion) if len(motion) <= LONGEST_NORMALISED else motion)
        if len(motions[-1]) > TOPIC_CHARACTERS:
            raise _fault(path, line, f"has {len(motions[-1]):,} characters. Shorten it to {TOPIC_CHARACTERS}.")
    distinct = list(dict.fromkeys(filter(None, motions)))
    if not distinct:
        raise SetupError(f"{path} holds no motions. Write one a line, or in a column headed `motion`.")
    if repeats := sum(map(bool, motions)) - len(distinct):
        print(f"Repeated motions in {path} are debated once: {repeats:,} left out.", file=sys.stderr)
    return distinct


def _fault(path: Path, line: int, complaint: str) -> SetupError:
    return SetupError(f"Line {line} of {path} {complaint}")


def _heading(cell: str) -> str:
    return one_line(normalised(_INVISIBLE.sub("", cell)).replace("_", " ")).casefold().strip(' :*"')


def _headed_cells(line: str, delimiter: str) -> int:
    """How many cells a header has, or 0 if the line is none."""
    cells = [_heading(cell) for cell in line.split(delimiter)]
    return sum(map(bool, cells)) if set(cells) & set(_HEADINGS) else 0


def _lines(path: Path) -> Found:
    for number, written in enumerate(read_text(path).split("\n"), 1):
        line = _LIST_MARK.sub("", _INVISIBLE.sub("", written).strip())
        if not line or line.startswith(("# ", "## ", "//")) or _heading(line) in _HEADINGS:
            continue
        if re.match(r'\{\s*("|$)|\[\s*([{"]|$)', line):
            raise _fault(path, number, "looks like JSON. Give the file the extension .json or .jsonl.")
        if "\t" in line or (number <= 3 and any(_headed_cells(line, each) for each in _DELIMITERS)):
            raise _fault(path, number, "seems to have columns. If it has, give the file the extension .csv or .tsv.")
        yield number, line


def _json(path: Path) -> Found:
    def under(value: object, heading: str) -> object:
        return {_heading(key): each for key, each in value.items()}.get(heading) if isinstance(value, dict) else None

    for line, value in read_json_values(path, _JSON_CURE):
        listed = under(value, "motions") or value
        for entry in listed if isinstance(listed, list) else [value]:
            motion = next(filter(None, (under(entry, key) for key in _HEADINGS)), entry)
            if not isinstance(motion, str):
                raise _fault(path, line, f"has an entry with no motion. {_JSON_CURE}")
            yield line, motion


def _table(path: Path) -> Found:
    lines = read_text(path).split("\n")
    # A title above the header may itself be "Motions", so the widest header wins.
    candidates = [(at, each) for at in range(min(len(lines), _HEADER_WITHIN_LINES)) for each in _DELIMITERS]
    top, delimiter = max(candidates, key=lambda each: _headed_cells(lines[each[0]], each[1]))
    if not _headed_cells(lines[top], delimiter):
        yield from _single_column(path, lines)
        return
    (_, header), *rows = _rows(path, lines, top, delimiter)
    headings = [_heading(cell) for cell in header]
    column = next((headings.index(each) for each in _HEADINGS if each in headings), None)
    if column is None:
        raise _fault(path, top + 1, "heads no column `motion`. Put that word alone in the cell above the motions.")
    for line, cells in rows:
        if len(cells) > len(header):
            raise _fault(path, line, "has more cells than the header. Head each column, or put the motion in quotes.")
        if len(cells) <= column or not cells[column].strip():
            print(f"Line {line} has no motion, and is left out.", file=sys.stderr)
        elif cells != header:
            yield line, cells[column]


def _single_column(path: Path, lines: list[str]) -> Found:
    """With no heading, a delimiter that most lines have may part columns, or be part of the motions."""
    for delimiter in _DELIMITERS:
        rows = [next(csv.reader([line[:_LONGEST_ROW]], delimiter=delimiter)) for line in lines if line.strip(" \t,;")]
        split = [cells for cells in rows if any(cells[1:])]
        if split and (delimiter == "\t" or len(split) * 2 > len(rows)):
            cure = "Add a first line that heads the motions' column `motion`."
            raise SetupError(f"{path} seems to have several columns, and none is headed `motion`. {cure}")
    return ((line, cells[0]) for line, cells in _rows(path, [each.rstrip(",;") for each in lines], 0, "\t"))


def _rows(path: Path, lines: list[str], top: int, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """From the line at `top`, those with anything in them, and without their empty cells at the end."""
    text = "\n".join(line.rstrip(" ") for line in lines[top:])
    reader, line = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True), top + 1
    try:
        for cells in reader:
            while cells and not cells[-1].strip():
                cells.pop()
            if cells and not cells[0].startswith(("# ", "sep=")):
                yield line, cells
            line = top + reader.line_num + 1
    except csv.Error as error:
        raise _fault(path, line, f"can't be read: {error}. Close each quote, and double one within a cell.") from None
