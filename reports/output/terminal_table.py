"""Fits a table to a terminal's width."""

import math
import textwrap

from rich.cells import cell_len
from rich.console import Console, JustifyMethod
from rich.table import Table as Grid
from rich.text import Text

from ..wording.text_table import TextTable
from ..wording.user_text import printable

_GAP = 2  # spaces between columns
_NARROWEST_NAMES = 12
_NAMES_BESIDE_INTERVALS = 20  # with less room for names, intervals go under their values
_HEADING = 8  # letters in a line of a heading, where room is short


def side_by_side(table: TextTable, width: int) -> list[TextTable]:
    """A cross table, whose columns are headed by rank, in as many parts as fit the width."""
    if not table.headings[-1].isdigit():
        return [table]
    columns = len(table.headings) - 1
    names = min(max(cell_len(row[0].value) for row in table.rows), 2 * _NAMES_BESIDE_INTERVALS)
    cell = _GAP + max(len(cell.value) for row in table.rows for cell in row[1:])
    parts = math.ceil(columns / max(1, (width - names - _GAP) // cell))
    step = math.ceil(columns / parts)
    return [
        TextTable(
            (table.headings[0], *table.headings[start : start + step]),
            tuple((row[0], *row[start : start + step]) for row in table.rows),
        )
        for start in range(1, columns + 1, step)
    ]


def print_table(console: Console, table: TextTable) -> None:
    """Names may wrap and intervals may go under their values, but no number is ever cut."""

    def lay_out(joint: str) -> tuple[list[list[str]], list[int]]:
        cells = [
            [joint.join(map(printable, filter(None, each))) for each in row] for row in table.rows
        ]
        headings = [
            joint.join(textwrap.wrap(heading, _HEADING, break_long_words=False))
            for heading in table.headings
        ]
        widths = [
            max(cell_len(line) for cell in column for line in cell.split("\n"))
            for column in zip(headings, *cells, strict=True)
        ]
        return [headings, *cells], widths

    def room_for_names(widths: list[int]) -> int:
        return console.width - sum(width + _GAP for width in widths[1:])

    rows, widths = lay_out(" ")
    if room_for_names(widths) < min(widths[0], _NAMES_BESIDE_INTERVALS):
        rows, widths = lay_out("\n")
    widths[0] = min(widths[0], max(room_for_names(widths), _NARROWEST_NAMES))

    total = sum(widths) + _GAP * (len(widths) - 1)
    grid = Grid(box=None, padding=(0, _GAP // 2), pad_edge=False, width=total)
    has_numbers = table.text_columns < len(widths)
    for index, (heading, width) in enumerate(zip(rows[0], widths, strict=True)):
        justify: JustifyMethod = "right" if index and has_numbers else "left"
        grid.add_column(heading, justify=justify, width=width, overflow="fold")
    for row in rows[1:]:
        grid.add_row(*map(Text, row))
    console.print(grid, crop=False)
