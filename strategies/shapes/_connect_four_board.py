"""A connect-four position that is quick to copy and to move on, for users' own searches."""

from __future__ import annotations

from array import array
from functools import cache
from operator import mul
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ...kernels.errors import InputError
from ...kernels.whole_numbers import as_index, whole_setting

_MOST_CELLS = 79

Ray = tuple[int, ...]  # the cells that lead away from one, nearest first


class _Grid(NamedTuple):
    """Tables for one size of board. Cells count row by row, from the top left."""

    columns: tuple[Ray, ...]  # each from the bottom up
    lines: tuple[tuple[tuple[Ray, Ray], ...], ...]  # by cell: both ways, in each direction
    place_values: tuple[int, ...]  # in a board ID


class ConnectFourBoard:
    """A position. Player 1 starts, and columns count from 0."""

    def __init__(self, columns: int = 7, rows: int = 6, in_a_row: int = 4) -> None:
        self.NCOL = whole_setting("columns", columns, 1, _MOST_CELLS)
        self.NROW = whole_setting("rows", rows, 1, _MOST_CELLS // self.NCOL)
        self.in_a_row = whole_setting("in_a_row", in_a_row, 2, max(self.NCOL, self.NROW))
        self.curr_player = 1
        self.state_record: list[int] = []
        self._grid = _grid(self.NCOL, self.NROW, self.in_a_row)
        self._cells = array("q", [0]) * (self.NCOL * self.NROW)
        self._state: NDArray[np.int64] | None = None  # a view of the cells, once it is asked for
        self._id = 0  # not to be trusted once there is a view, which a bot may write to
        self._result: int | None = None

    @property
    def state(self) -> NDArray[np.int64]:
        """(rows, columns), row 0 on top: 0 for empty, else the player. Writing to it works."""
        if self._state is None:
            self._state = np.ndarray((self.NROW, self.NCOL), np.int64, self._cells)
        return self._state

    @state.setter
    def state(self, cells: ArrayLike) -> None:
        self._cells, self._state, self._result = self._cells[:], None, None
        self.state[:] = cells

    def get_move_list(self) -> list[int]:
        """The columns with room: none, once the game is over."""
        if self._result is not None:
            return []
        cells = self._cells
        return [column for column in range(self.NCOL) if not cells[column]]

    def make_move(self, column: int) -> int | None:
        """Drops the current player's stone. Gives the winner, 0 for a draw, or else None."""
        cells, player, index = self._cells, self.curr_player, column
        if type(column) is not int or not 0 <= column < self.NCOL:
            index = as_index(column, self.NCOL)
        if index < 0 or cells[index] or self._result is not None:
            if moves := self.get_move_list():
                raise InputError(f"{column!r} is not a free column: choose from {moves}.")
            raise InputError("The game is over: start a new one.")
        columns, lines, place_values = self._grid
        for cell in columns[index]:
            if not cells[cell]:
                break
        cells[cell] = player
        self._id += place_values[cell] * cells[cell]
        self.state_record.append(self._id if self._state is None else self.get_board_id())
        self.curr_player = 3 - player
        for one_way, other_way in lines[cell]:
            run = 1
            for other in one_way:
                if cells[other] != player:
                    break
                run += 1
            for other in other_way:
                if cells[other] != player:
                    break
                run += 1
            if run >= self.in_a_row:
                self._result = player
                return player
        if cell == index and all(cells[: self.NCOL]):
            self._result = 0
        return self._result

    def clone(self) -> Self:
        """A copy that shares nothing that can change."""
        twin = object.__new__(type(self))
        twin.NCOL, twin.NROW, twin.in_a_row = self.NCOL, self.NROW, self.in_a_row
        twin.curr_player = self.curr_player
        twin.state_record = self.state_record[:]
        twin._grid = self._grid
        twin._cells = self._cells[:]
        twin._state = None
        twin._id = self._id if self._state is None else self.get_board_id()
        twin._result = self._result
        return twin

    def get_board_id(self) -> int:
        """The cells as base-3 digits, row by row, the top left one the most significant."""
        if self._state is None:
            return self._id
        return sum(map(mul, self._cells, self._grid.place_values))

    def get_board_from_id(self, id: int) -> NDArray[np.int64]:
        """The `state` that has this ID. This board does not change."""
        number = whole_setting("A board ID", id, 0, 3 ** len(self._cells) - 1)
        digits = [number // value % 3 for value in self._grid.place_values]
        return np.array(digits, np.int64).reshape(self.NROW, self.NCOL)

    def __copy__(self) -> Self:
        return self.clone()

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self.clone()

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_state": None, "_id": self.get_board_id()}

    def __str__(self) -> str:
        marks = [".XO"[cell] for cell in self._cells]
        rows = [marks[start : start + self.NCOL] for start in range(0, len(marks), self.NCOL)]
        rows.append([str(column + 1) for column in range(self.NCOL)])
        return "\n".join(" ".join(m.rjust(len(str(self.NCOL))) for m in row) for row in rows)


@cache
def _grid(columns: int, rows: int, in_a_row: int) -> _Grid:
    def ray(cell: int, down: int, right: int) -> Ray:
        row, column = divmod(cell, columns)
        places = ((row + k * down, column + k * right) for k in range(1, in_a_row))
        return tuple(r * columns + c for r, c in places if 0 <= r < rows and 0 <= c < columns)

    def lines(cell: int) -> tuple[tuple[Ray, Ray], ...]:
        slants = [(ray(cell, down, 1), ray(cell, -down, -1)) for down in (0, 1, -1)]
        both_ways = [(ray(cell, 1, 0), ()), *slants]  # nothing lies above a new stone
        return tuple((a, b) for a, b in both_ways if len(a) + len(b) + 1 >= in_a_row)

    cells = range(columns * rows)
    return _Grid(
        columns=tuple(tuple(reversed(cells[column::columns])) for column in range(columns)),
        lines=tuple(map(lines, cells)),
        place_values=tuple(3**place for place in reversed(cells)),
    )
