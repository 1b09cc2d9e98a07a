"""A connect-four position that is quick to copy and to move on, for users' own searches.

A search makes many boards, and looks at few. So a board holds nothing that changes in place, and a
copy shares it all: an earlier position (its *base*), the stones dropped since, and a tally
(`boards/tallies.py`). `state` and `state_record` are worked out when they are asked for. From then
on they are *lent*: a move is made in them, and a write to them is followed.
"""

from __future__ import annotations

from array import array
from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ...kernels.errors import InputError
from ...kernels.games.boards.board import MOST_CELLS, Board
from ...kernels.games.boards.plain import PlainBoard
from ...kernels.games.boards.tallies import Drop
from ...kernels.whole_numbers import as_index, whole_setting

_new = object.__new__
_ALL_FULL = -1  # a tally with every bit set, which leaves each move to `PlainBoard`


def _without(moves: tuple[int, ...], move: int) -> tuple[int, ...]:
    place = moves.index(move)
    return moves[:place] + moves[place + 1 :]


class ConnectFourBoard(PlainBoard):
    """A position. Player 1 starts, and columns count from 0."""

    # What `clone` copies: slots are quicker to fill.
    __slots__ = (
        *("NCOL", "NROW", "in_a_row", "curr_player", "_columns", "_is_lent"),
        *("_base", "_drops", "_tally", "_open", "_result"),
    )
    _base: PlainBoard
    _drops: tuple[Drop, ...]
    _tally: int  # _ALL_FULL once the game is won, and in a position that no tally describes
    _open: tuple[int, ...]  # the legal moves
    _is_lent: bool
    _state: NDArray[np.int64] | None = None  # a view of `_cells`
    _cells: array[int] | None = None
    _record: list[int] | None = None
    _counted: bytes | None = None  # the cells as the working board last saw them, while it has one

    def __init__(self, columns: int = 7, rows: int = 6, in_a_row: int = 4) -> None:
        columns = whole_setting("columns", columns, 1, MOST_CELLS)
        rows = whole_setting("rows", rows, 1, MOST_CELLS // columns)
        in_a_row = whole_setting("in_a_row", in_a_row, 2, max(columns, rows))
        self._begin(PlainBoard(Board(columns, rows, in_a_row, gravity=True)))

    @classmethod
    def copy_of(cls, board: PlainBoard) -> Self:
        twin = _new(cls)
        twin._begin(board._copy())
        return twin

    @property
    def state(self) -> NDArray[np.int64]:
        """(rows, columns), row 0 on top: 0 for empty, else the player. Writing to it works."""
        if self._state is None:
            self._cells, self._is_lent = self.cells, True
            self._state = np.ndarray((self.NROW, self.NCOL), np.int64, self._cells)
        return self._state

    @state.setter
    def state(self, cells: ArrayLike) -> None:
        self._cells, self._state = self.cells[:], None
        self.state[:] = cells
        self._result = None

    @property
    def state_record(self) -> list[int]:
        """The board ID after each move."""
        if self._record is None:
            self._record, self._is_lent = self._own_record(), True
        return self._record

    @state_record.setter
    def state_record(self, record: list[int]) -> None:
        self._record, self._is_lent = record, True

    def get_move_list(self) -> list[int]:
        """The columns with room: none, once the game is over."""
        if not self._is_lent:
            return [*self._open]
        if self._result is not None:
            return []
        free, cells = [], self._cells or self._own_cells()
        for move in self._columns:  # a comprehension would make each call set up a closure
            if not cells[move]:
                free.append(move)
        may_steal = self._base.grid.steal and len(self.moves) == 1
        return [*free, len(self._columns)] if may_steal else free

    def make_move(self, column: int) -> int | None:
        """Drops the current player's stone. Gives the winner, 0 for a draw, or else None."""
        if self._is_lent:
            return self._make_lent_move(column)
        player, tally = self.curr_player, self._tally
        index = column if type(column) is int else as_index(column, len(self._columns))
        try:
            reach, steps = self._columns[index]
            change, lines, drop, fills = steps[(tally & reach).bit_length()][player]
        except KeyError:
            change = 0
        if not change:
            return self._make_odd_move(column)
        self._tally = tally = tally + change
        self._drops += drop
        self.curr_player = 3 - player
        if tally & lines:
            self._tally, self._open, self._result = _ALL_FULL, (), player
        elif fills:
            self._open = _without(self._open, index)
            self._result = None if self._open else 0
        return self._result

    def clone(self) -> Self:
        """A copy that shares nothing that can change."""
        if self._is_lent:
            self._follow_writes()
        twin = _new(type(self))
        twin.NCOL, twin.NROW, twin.in_a_row = self.NCOL, self.NROW, self.in_a_row
        twin._columns, twin._is_lent, twin.curr_player = self._columns, False, self.curr_player
        twin._base, twin._drops, twin._tally = self._base, self._drops, self._tally
        twin._open, twin._result = self._open, self._result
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
            if self._counted is not None:
                return self._working_board()._id
            self._follow_writes()
            number = self._base._id
            for _, _, _, id_value in self._drops:
                number += id_value
            return number
        cells, other = np.asarray(array, object), PlainBoard(self.grid)
        if cells.shape != (self.NROW, self.NCOL) or any(c not in (0, 1, 2) for c in cells.flat):
            raise InputError(
                f"That is not a board: give {self.NROW} rows of {self.NCOL} cells, each 0, 1 or 2."
            )
        other.set_cells(map(int, cells.flat))
        return other._id

    def get_board_from_id(self, id: int) -> NDArray[np.int64]:
        """The `state` that has this ID. This board does not change."""
        number = whole_setting("A board ID", id, 0, 3**self.grid.cells - 1)
        digits = [number // 3**power % 3 for power in reversed(range(self.grid.cells))]
        return np.array(digits, np.int64).reshape(self.NROW, self.NCOL)

    # What the harness reads of any `PlainBoard`.

    @property
    def grid(self) -> Board:  # type: ignore[override]
        return self._base.grid

    @property
    def cells(self) -> array[int]:  # type: ignore[override]
        return self._cells or self._own_cells()

    @property
    def moves(self) -> tuple[int, ...]:  # type: ignore[override]
        moves = self._base.moves
        for move, _, _, _ in self._drops:
            moves += (move,)
        return moves

    def in_line(self, player: int) -> int:
        return self._copy().in_line(player)

    def set_cells(self, cells: Iterable[int]) -> None:
        self.state.flat[:] = list(cells)

    def _begin(self, plain: PlainBoard) -> None:
        grid = plain.grid
        self.NCOL, self.NROW, self.in_a_row = grid.columns, grid.rows, grid.in_a_row
        self._columns, self._is_lent = plain._tallies.columns, False
        self._rest_on(plain)

    def _rest_on(self, plain: PlainBoard) -> None:
        """Takes this position as its base, so nothing may change it again."""
        may_steal = plain.grid.steal and len(plain.moves) < 2
        is_odd = may_steal or plain._is_odd or plain._result is not None
        self._tally = _ALL_FULL if is_odd else plain._tally
        self.curr_player, self._base, self._drops = plain.curr_player, plain, ()
        self._open, self._result = tuple(plain.get_move_list()), plain._result

    def _make_odd_move(self, column: int) -> int | None:
        """An illegal one, or one in a position that no tally describes."""
        result = (plain := self._copy()).make_move(column)
        self._rest_on(plain)
        return result

    def _own_cells(self) -> array[int]:
        """Without any writes that it has yet to follow."""
        cells = self._base.cells[:]
        for _, place, player, _ in self._drops:
            cells[place] = player
        return cells

    def _own_record(self) -> list[int]:
        record, number = self._base.state_record[:], self._base._id
        for _, _, _, id_value in self._drops:
            record.append(number := number + id_value)
        return record

    def _copy(self) -> PlainBoard:
        """A new one, with any writes."""
        plain = self._base._copy()
        plain.cells = self.cells[:]
        plain.curr_player, plain.moves, plain._result = self.curr_player, self.moves, self._result
        plain.state_record = self._own_record() if self._record is None else self._record[:]
        plain._recount()
        return plain

    def _follow_writes(self) -> None:
        """Leaves a base and a tally that are up to date, and fit to be shared."""
        if (
            self._counted is not None
            or (self._cells is not None and self._cells != self._own_cells())
            or (self._record is not None and self._record != self._own_record())
            or (self._result is None and not self._open)
        ):
            self._rest_on(self._copy())
            self._counted = None

    def _working_board(self) -> PlainBoard:
        """A base that no copy shares, made of the lent cells and record, to move on in place."""
        if self._counted is None:
            self._cells, self._record = self.cells, self.state_record
            own = self._base._copy()
            own.moves, self._base, self._drops = self.moves, own, ()
        plain: Any = self._base
        plain.cells, plain.state_record = self._cells, self._record
        plain.curr_player, plain._result = self.curr_player, self._result
        if (cells := plain.cells.tobytes()) != self._counted:
            plain._recount()
            self._counted = cells
        return self._base

    def _make_lent_move(self, column: int) -> int | None:
        plain = self._working_board()
        self._result = plain.make_move(column)
        self.curr_player, self._counted = plain.curr_player, plain.cells.tobytes()
        return self._result

    def __copy__(self) -> Self:
        return self.clone()

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self.clone()

    def __getstate__(self) -> dict[str, Any]:
        """In the form of release 0.1.0, whose pickles so open too."""
        plain = self._copy()
        state = {k: v for k, v in vars(self).items() if k not in ("_state", "_record", "_counted")}
        for name in "NCOL", "NROW", "in_a_row", "curr_player", "moves", "_result":
            state[name] = getattr(self, name)
        state |= {"state_record": plain.state_record, "_cells": plain.cells}
        return state | {"grid": self.grid} if self.grid.steal else state

    def __setstate__(self, state: dict[str, Any]) -> None:
        grid = Board(state.pop("NCOL"), state.pop("NROW"), state.pop("in_a_row"), gravity=True)
        plain = PlainBoard(state.pop("grid", grid))
        plain.set_cells(state.pop("_cells"))
        plain.moves, plain.state_record = state.pop("moves", ()), state.pop("state_record")[:]
        state.pop("_id", None)
        plain.curr_player, plain._result = state.pop("curr_player"), state.pop("_result")
        self._begin(plain)
        vars(self).update(state)  # any that a bot has added

    def __str__(self) -> str:
        marks = [".XO"[cell] for cell in self.cells]
        rows = [marks[start : start + self.NCOL] for start in range(0, len(marks), self.NCOL)]
        rows.append([str(column + 1) for column in range(self.NCOL)])
        return "\n".join(" ".join(m.rjust(len(str(self.NCOL))) for m in row) for row in rows)
