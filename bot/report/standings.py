"""Standings as they are shown in a chat, in a terminal and to programs."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from rich.cells import cell_len

from hustings.bot.core.text import one_line
from hustings.bot.locales import Words
from hustings.bot.report.markdown import literal
from hustings.bot.report.ratings import Standing, Table


def figure(number: float) -> str:
    return f"{number:z.1f}"


def as_list(rows: Sequence[Standing], words: Words) -> str:
    """In Markdown, and not as a table, which a phone would wrap."""
    return "\n".join(
        words(
            "standings.line",
            rank=rank,
            name=literal(one_line(row.name)),
            kind=words(f"standings.{row.kind}"),
            rating=figure(row.rating),
            uncertainty=figure(row.uncertainty),
            record=words("standings.record", wins=row.wins, draws=row.draws, losses=row.losses),
        )
        for rank, row in enumerate(rows, 1)
    )


def as_columns(table: Table) -> str:
    rows = [
        (rank, row.name, row.kind, figure(row.rating), figure(row.uncertainty), row.wins, row.draws, row.losses)
        for rank, row in enumerate(table.rows, 1)
    ]
    return columns([("#", "NAME", "KIND", "RATING", "UNCERTAINTY", "WON", "DRAWN", "LOST"), *rows], texts=(1, 2))


def as_data(table: Table) -> dict[str, Any]:
    rows = [{"rank": rank, **asdict(row), "rating": row.rating} for rank, row in enumerate(table.rows, 1)]
    return {"debates": table.debates, "standings": rows}


def columns(rows: Sequence[Sequence[object]], texts: Sequence[int]) -> str:
    """Plain text. Figures are set to the right, and the columns in `texts` to the left."""
    cells = [[one_line(str(value)) for value in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]

    def padded(index: int, cell: str) -> str:
        gap = " " * (widths[index] - cell_len(cell))
        return cell + gap if index in texts else gap + cell

    return "\n".join("  ".join(padded(*each) for each in enumerate(row)).rstrip() for row in cells)
