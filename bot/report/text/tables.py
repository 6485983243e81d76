"""Tables whose columns line up, in Markdown or in plain text."""

from collections.abc import Sequence

from rich.cells import cell_len

from hustings.bot.core.input.text import one_line


def table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """A column of labels, then columns of figures. Each cell is one line of Markdown."""
    widths = [max(3, *map(cell_len, column)) for column in zip(header, *rows, strict=True)]

    def line(cells: Sequence[str]) -> str:
        gaps = [" " * (width - cell_len(cell)) for cell, width in zip(cells, widths, strict=True)]
        figures = (gap + cell for gap, cell in zip(gaps[1:], cells[1:], strict=True))
        return f"| {' | '.join([cells[0] + gaps[0], *figures])} |"

    rule = ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])]
    return "\n".join(map(line, [header, rule, *rows]))


def columns(rows: Sequence[Sequence[object]], texts: Sequence[int]) -> str:
    """Plain text. Figures are set to the right, and the columns in `texts` to the left."""
    cells = [[one_line(str(value)) for value in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]

    def padded(index: int, cell: str) -> str:
        gap = " " * (widths[index] - cell_len(cell))
        return cell + gap if index in texts else gap + cell

    return "\n".join("  ".join(padded(*each) for each in enumerate(row)).rstrip() for row in cells)
