"""A connect-four position that is quick to copy and to move on, for users' own searches."""

from __future__ import annotations

from array import array
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ...kernels.errors import InputError
from ...kernels.games.boards.board import MOST_CELLS, Board
from ...kernels.games.boards.plain import PlainBoard
from ...kernels.whole_numbers import whole_setting

_new, _make_move = object.__new__, PlainBoard.make_move


class ConnectFourBoard(PlainBoard):
    """A position. Player 1 starts, and columns count from 0."""

    _state: NDArray[np.int64] | None = None  # a view of the cells, once it is asked for
    _seen: array[int]  # the cells, when it was last known that a bot had not written to that view

    def __init__(self, columns: int = 7, rows: int = 6, in_a_row: int = 4) -> None:
        self.NCOL = whole_setting("columns", columns, 1, MOST_CELLS)
        self.NROW = whole_setting("rows", rows, 1, MOST_CELLS // self.NCOL)
        self.in_a_row = whole_setting("in_a_row", in_a_row, 2, max(self.NCOL, self.NROW))
        super().__init__(Board(self.NCOL, self.NROW, self.in_a_row, gravity=True))

    @classmethod
    def copy_of(cls, board: PlainBoard) -> Self:
        twin, grid = _new(cls), board.grid
        twin.NCOL, twin.NROW, twin.in_a_row = grid.columns, grid.rows, grid.in_a_row
        twin.grid, twin._by_move, twin.moves = grid, board._by_move, board.moves
        twin.curr_player, twin._result = board.curr_player, board._result
        twin.cells, twin._stones = board.cells[:], board._stones[:]
        twin.state_record = board.state_record[:]
        return twin

    @property
    def state(self) -> NDArray[np.int64]:
        """(rows, columns), row 0 on top: 0 for empty, else the player. Writing to it works."""
        if self._state is None:
            self._state = np.ndarray((self.NROW, self.NCOL), np.int64, self.cells)
            self._seen = self.cells[:]
        return self._state

    @state.setter
    def state(self, cells: ArrayLike) -> None:
        self._follow_writes()
        self.cells, self._state, self._result = self.cells[:], None, None
        self.state[:] = cells

    def make_move(self, column: int) -> int | None:
        """Drops the current player's stone. Gives the winner, 0 for a draw, or else None."""
        if self._state is None:
            return _make_move(self, column)
        self._follow_writes()
        result, self._seen = _make_move(self, column), self.cells[:]
        return result

    def clone(self) -> Self:
        """A copy that shares nothing that can change."""
        if self._state is not None:
            self._follow_writes()
        # Not by `copy_of`: a search spends a third of its time here.
        twin = _new(type(self))
        twin.NCOL, twin.NROW, twin.in_a_row = self.NCOL, self.NROW, self.in_a_row
        twin.grid, twin._by_move, twin.moves = self.grid, self._by_move, self.moves
        twin.curr_player, twin._result = self.curr_player, self._result
        twin.cells, twin._stones = self.cells[:], self._stones[:]
        twin.state_record = self.state_record[:]
        return twin

    def get_new_board(self, column: int) -> NDArray[np.int64]:
        """The `state` after that move. This board does not change."""
        twin = self.clone()
        twin.make_move(column)
        return twin.state

    def get_board_id(self, array: ArrayLike | None = None) -> int:
        """The cells as base-3 digits, row by row, the top left one the most significant.

        They are those of `state`, or of an `array` like it.
        """
        if array is None:
            self._follow_writes()
            return self._stones[0]
        cells, other = np.asarray(array, object), PlainBoard(self.grid)
        if cells.shape != (self.NROW, self.NCOL) or any(c not in (0, 1, 2) for c in cells.flat):
            raise InputError(
                f"That is not a board: give {self.NROW} rows of {self.NCOL} cells, each 0, 1 or 2."
            )
        other.set_cells(map(int, cells.flat))
        return other._stones[0]

    def get_board_from_id(self, id: int) -> NDArray[np.int64]:
        """The `state` that has this ID. This board does not change."""
        number = whole_setting("A board ID", id, 0, 3 ** len(self.cells) - 1)
        digits = [number // 3**power % 3 for power in reversed(range(len(self.cells)))]
        return np.array(digits, np.int64).reshape(self.NROW, self.NCOL)

    def _follow_writes(self) -> None:
        if self._state is not None and self.cells != self._seen:
            self.set_cells(self.cells)
            self._seen = self.cells[:]

    def __copy__(self) -> Self:
        return self.clone()

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self.clone()

    def __getstate__(self) -> dict[str, Any]:
        """In the form of release 0.1.0, whose pickles so open too."""
        derived = "grid", "_by_move", "cells", "_stones", "_state", "_seen"
        state = {k: v for k, v in vars(self).items() if k not in derived} | {"_cells": self.cells}
        return state | {"grid": self.grid} if self.grid.steal else state

    def __setstate__(self, state: dict[str, Any]) -> None:
        ConnectFourBoard.__init__(self, state["NCOL"], state["NROW"], state["in_a_row"])
        self.set_cells(state.pop("_cells"))
        vars(self).update(state)

    def __str__(self) -> str:
        marks = [".XO"[cell] for cell in self.cells]
        rows = [marks[start : start + self.NCOL] for start in range(0, len(marks), self.NCOL)]
        rows.append([str(column + 1) for column in range(self.NCOL)])
        return "\n".join(" ".join(m.rjust(len(str(self.NCOL))) for m in row) for row in rows)
