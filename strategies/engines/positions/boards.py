"""COLUMNS ROWS IN_A_ROW STEAL CELLS, then the moves so far."""

import sys
from functools import cache, lru_cache
from typing import Any

from ....kernels.games.boards.board import Board
from ....kernels.games.boards.plain import PlainBoard
from ._wording import Wording, listed, read_number

_MARKS = bytes.maketrans(b"\0\1\2", b".01")
_LOW_BYTES = slice(0 if sys.byteorder == "little" else 7, None, 8)  # of `PlainBoard.cells`
_read = lru_cache(maxsize=256)(read_number)


def wording(game: Any, plain: PlainBoard) -> Wording:
    grid = plain.grid
    size, placings, has_steal = _size(grid), grid.placings, grid.steal
    past, told = "", 0

    def write(plain: PlainBoard) -> str:
        nonlocal past, told
        cells, moves = plain.cells.tobytes()[_LOW_BYTES].translate(_MARKS).decode(), plain.moves
        for move in moves[told:]:
            past = f"{past} {move}"
        told = len(moves)
        legal = (
            listed(plain.get_move_list()) if has_steal and told == 1 else _free(cells[:placings])
        )
        return f"{legal} {size} {cells} {told}{past}"

    return Wording(write, _read)


@cache
def _size(grid: Board) -> str:
    return f"{grid.columns} {grid.rows} {grid.in_a_row} {grid.steal:d}"


@lru_cache(maxsize=2**15)
def _free(top: str) -> str:
    return listed([move for move, cell in enumerate(top) if cell == "."])
