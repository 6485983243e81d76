"""A Markdown rule that finds a table's extent, and keeps only the cells that are worth a look.

The parser's own rule makes three tokens of every cell and fills out short rows, which takes seconds for a long match.
"""

import re

from markdown_it.rules_block import StateBlock, table

_CELL_BORDER = re.compile(r"(?<!\\)\|")


def sparse_table(wanted: re.Pattern[str], state: StateBlock, first: int, end: int, silent: bool) -> bool:
    if not table(state, first, end, True):
        return False
    if silent:
        return True
    interrupters, parent = state.md.block.ruler.getRules("blockquote"), state.parentType
    state.parentType, last = "table", first + 2
    while last < end and state.sCount[last] >= state.blkIndent and not state.is_code_block(last):
        row = _row(state, last)
        if not row or (row[0] != "|" and any(rule(state, last, end, True) for rule in interrupters)):
            break
        last += 1
    for row in filter(wanted.search, (_row(state, line) for line in range(first, last))):
        for cell in filter(wanted.search, _CELL_BORDER.split(row)):
            state.push("inline", "", 0).content = cell.replace("\\|", "|").strip()
    state.parentType, state.line = parent, last
    return True


def _row(state: StateBlock, line: int) -> str:
    return state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]].strip(" \t")
