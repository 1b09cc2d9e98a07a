"""Finds the board in a game's own text, if it has one."""

import re
from collections.abc import Callable, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from ....reports.folder.frames import Cell, Frame, Part, text_part

_MOST_LINES, _LONGEST_LINE, _MOST_COLUMNS, _LONGEST_CELL = 120, 400, 30, 4
_WALL = re.compile(r"[|│┃║]")
_RULE = re.compile(r"[-=+\s\u2500-\u257f]*[-=+\u2500\u2501\u2550][-=+\s\u2500-\u257f]*")
_EMPTY = {"", ".", "-", "_", "·"}
_STONES = dict.fromkeys("xX●", "dark") | dict.fromkeys("oO○", "light")


class _Row(NamedTuple):
    line: int
    cells: list[str]
    shape: object  # equal for the rows of one grid


def parts_in(text: Sequence[str]) -> Frame:
    """The largest grid, between the lines before and after it. With no grid, just the lines."""
    lines = [line.rstrip()[:_LONGEST_LINE] for line in text[:_MOST_LINES]]
    grids = [grid for split in (_walled, _spaced, _packed) for grid in _grids(lines, split)]
    if not grids:
        return [text_part(lines)]
    rows = max(grids, key=lambda grid: len(grid) * len(grid[0].cells))
    above, below = lines[: rows[0].line], lines[rows[-1].line + 1 :]
    for rest, edge in (above, -1), (below, 0):
        if rest and _RULE.fullmatch(rest[edge]) and _WALL.search(lines[rows[0].line]):
            del rest[edge]
    board = _board([row.cells for row in rows], above, below)
    before, after = ([text_part(rest)] * any(rest) for rest in (above, below))
    return [*before, board, *after]


def _grids(lines: list[str], split: Callable[[str], tuple[list[str], object]]) -> list[list[_Row]]:
    rows = [
        _Row(number, *split(line))
        for number, line in enumerate(lines)
        if split is not _walled or not _RULE.fullmatch(line)
    ]
    runs = (list(run) for _, run in groupby(rows, lambda row: row.shape))
    return [
        run
        for run in runs
        if len(run) > 1
        and 1 < len(run[0].cells) <= _MOST_COLUMNS
        and all(len(cell) <= _LONGEST_CELL for row in run for cell in row.cells)
        and not _is_prose([cell for row in run for cell in row.cells])
    ]


def _is_prose(cells: list[str]) -> bool:
    return any(
        cell.endswith((":", ",", "=")) or (len(cell) > 2 and cell.isalpha()) for cell in cells
    )


def _walled(line: str) -> tuple[list[str], object]:
    """`X | | O`, or `|X| |O|`."""
    cells = _WALL.split(line)
    if cells[1:] and not cells[0] and not cells[-1]:
        cells = cells[1:-1]
    elif len(cells) > 3 and not cells[-1]:  # a row's name, and then walls all round
        cells = cells[:-1]
    walls = [wall.start() for wall in _WALL.finditer(line)]
    if any(" " in cell.strip() for cell in cells):
        return [], None
    return [cell.strip() for cell in cells], (walls, len(cells))


def _spaced(line: str) -> tuple[list[str], object]:
    """`X . O`. The cells must stand under each other, or it may be a board of hexagons."""
    found = list(re.finditer(r"[^\s|│┃║]+", line))
    return [each[0] for each in found], [each.end() for each in found]


def _packed(line: str) -> tuple[list[str], object]:
    """`X.O`, perhaps after a row's number. Words are no such row."""
    if not (row := re.fullmatch(r"( *\d+ ?| *)([^\s\d|]+)", line)):
        return [], None
    letters = set(filter(str.isalpha, row[2])) - set("xXoObBwW")
    if len(letters) > (0 if row[2].isalpha() else 2):
        return [], None
    return [*row[1].split(), *row[2]], (row.start(2), len(row[2]), bool(row[1].strip()))


def _board(rows: list[list[str]], above: list[str], below: list[str]) -> Part:
    """The names of its columns, if they are on a line beside it, are taken from there."""
    across: list[str] = []
    down: list[str] = []
    for edge in 0, -1:
        others = rows[1:] if edge == 0 else rows[:-1]
        if not across and len(others) > 1 and _are_names(rows[edge], others):
            across, rows = rows[edge], others
    if len(rows[0]) > 3 and all(row[0] == row[-1] for row in rows):  # named at both ends?
        inner = [row[:-1] for row in rows]
        rows = inner if not across and _has_row_names(inner) else rows
    if not across and _has_row_names(rows):
        down, rows = [row[0] for row in rows], [row[1:] for row in rows]
    for rest, edge in (above, -1), (below, 0):
        for names in (rest[edge].split(), list(rest[edge].strip())) if rest else ():
            if len(names) == len(rows[0]) and across in ([], names) and _are_names(names, []):
                across = names
                del rest[edge]
                break
    cells = [_cell(text) for row in rows for text in row]
    return Part("squares", cells, len(rows[0]), across=tuple(across), down=tuple(down))


def _has_row_names(rows: list[list[str]]) -> bool:
    firsts, rests = [row[0] for row in rows], [row[1:] for row in rows]
    return _are_names(firsts, rests) or _are_names(firsts[::-1], rests)


def _are_names(names: list[str], others: list[list[str]]) -> bool:
    """1 2 3 or a b c. Among other numbers, 1 2 3 may be a row of a puzzle."""
    if len(names) < 3:
        return False
    if all(name.isdecimal() for name in names):
        is_alone = not any(cell.isdecimal() for row in others for cell in row)
        steps = {int(b) - int(a) for a, b in pairwise(names)}
        return is_alone and int(names[0]) < 2 and steps == {1}
    return "abcdefghijklmnopqrstuvwxyz".startswith("".join(names).lower()) and all(names)


def _cell(text: str) -> Cell:
    if text in _EMPTY:
        return Cell()
    return Cell(text, _STONES.get(text, "long" * (len(text) > 2)))
