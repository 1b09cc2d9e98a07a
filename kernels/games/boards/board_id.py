"""Board IDs: the cells as base-3 digits, row by row, the top left one the most significant.

A digit is 0 for empty, 1 for the first player and 2 for the second. Kernels hold an ID in 128 bits,
and polars as `Decimal(38, 0)`, which 3^79 fits.
"""

from __future__ import annotations

import operator
from collections.abc import Iterable
from decimal import Decimal
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ...errors import InputError
from ...game import Array
from ...jit.bits import bits_dtype, load, lowest_bit, store
from ...jit.compiling import kernel
from .bitboards import cell_of, stones_from
from .board import MOST_CELLS, Board

if TYPE_CHECKING:
    import polars as pl

ID_TYPE = bits_dtype(128)


def board_ids(boards: ArrayLike) -> pl.Series:
    """The IDs of boards of shape (n, rows, columns), row 0 on top, as `Decimal(38, 0)`."""
    cells = np.asarray(boards)
    if cells.ndim != 3:
        raise InputError(f"Boards must have the shape (n, rows, columns), not {cells.shape}.")
    _check_size(*cells.shape[1:])
    if not ((cells == 0) | (cells == 1) | (cells == 2)).all():
        raise InputError("A cell must be 0 (empty), 1 (first player) or 2 (second player).")
    digits = np.ascontiguousarray(cells, np.int8).reshape(len(cells), np.prod(cells.shape[1:]))
    ids = np.zeros(len(cells), ID_TYPE)
    _read_digits(digits, ids)
    return as_decimals(ids)


def boards_from_ids(ids: Iterable[Any], rows: int = 6, columns: int = 7) -> NDArray[np.int8]:
    """The inverse of `board_ids`. Takes a polars Series, or whole numbers of any type."""
    _check_size(rows, columns)
    numbers = [_whole_id(value, rows, columns) for value in ids]
    limbs = np.frombuffer(b"".join(number.to_bytes(16, "big") for number in numbers), ">u4")
    digits = np.empty((len(numbers), rows * columns), np.int8)
    _write_digits(limbs.astype(np.int64).reshape(-1, 4), digits)
    return digits.reshape(-1, rows, columns)


def ids_from_moves(board: Board, moves: Array, turns: Array, every_move: bool) -> pl.Series:
    """See `Game.board_ids`."""
    ids = np.zeros(moves.size if every_move else len(moves), ID_TYPE)
    _follow_moves(board, place_values(board), moves, turns, every_move, ids)
    return as_decimals(ids)


def place_values(board: Board) -> Array:
    """For each bit of a bitboard, the power of 3 that its cell stands for."""
    values = np.zeros(board.width, ID_TYPE)
    for place in range(board.cells):
        high, low = divmod(3 ** (board.cells - 1 - place), 2**64)
        values[board.bit(*divmod(place, board.columns))] = low, high
    return values


def _check_size(rows: int, columns: int) -> None:
    if min(rows, columns) < 1 or rows * columns > MOST_CELLS:
        raise InputError(f"A board ID holds 1 to {MOST_CELLS} cells, not {rows} x {columns}.")


def _whole_id(value: Any, rows: int, columns: int) -> int:
    try:
        whole = isinstance(value, str) or (isinstance(value, Decimal) and value == int(value))
        number = int(value) if whole else operator.index(value)
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"A board ID must be a whole number, not {value!r}.") from None
    if not 0 <= number < 3 ** (rows * columns):
        raise InputError(
            f"{number} is not the ID of a board with {rows} rows and {columns} columns: "
            "check rows= and columns=."
        )
    return number


def as_decimals(ids: Array) -> pl.Series:
    import polars as pl

    words = pl.DataFrame({name: np.ascontiguousarray(ids[name]) for name in ("word0", "word1")})
    number = pl.col("word1") * pl.lit(2**64, pl.Int128) + pl.col("word0")
    return words.cast(pl.Int128).select(board_id=number.cast(pl.Decimal(38, 0))).to_series()


@kernel
def _read_digits(digits: Array, ids: Array) -> None:
    for i in range(len(digits)):
        number = load(ids, i)
        for digit in digits[i]:
            number = number * 3 + digit
        store(ids, i, number)


@kernel
def _write_digits(limbs: Array, digits: Array) -> None:
    """Long division by 3, on limbs of 32 bits, the most significant first."""
    for i in range(len(digits)):
        for place in range(digits.shape[1] - 1, -1, -1):
            rest = 0
            for k in range(4):
                limbs[i, k], rest = divmod((rest << 32) + limbs[i, k], 3)
            digits[i, place] = rest


@kernel
def _follow_moves(
    board: Board, values: Array, moves: Array, turns: Array, every_move: bool, ids: Array
) -> None:
    for i in range(len(moves)):
        occupied, number = stones_from(board, 0), 0
        for turn in range(turns[i]):
            if board.steal and moves[i, turn] == board.placings:
                number += number  # the one stone's digit goes from 1 to 2
            else:
                cell = cell_of(board, occupied, moves[i, turn])
                occupied |= cell
                number += load(values, lowest_bit(cell)) << turn % 2
            store(ids, i * moves.shape[1] + turn if every_move else i, number)
