"""COLUMNS ROWS IN_A_ROW STEAL CELLS, then the moves so far."""

import sys
from functools import lru_cache
from typing import Any

from ....kernels.games.boards.plain import PlainBoard
from ._wording import Wording, first_word, listed, read_number

_MARKS = bytes.maketrans(b"\0\1\2", b".01")
_LOW_BYTES = slice(0 if sys.byteorder == "little" else 7, None, 8)  # of `PlainBoard.cells`
_SPACED = [b" %d" % move for move in range(128)]


def wording(game: Any, plain: PlainBoard) -> Wording:
    grid = plain.grid
    size = b"%d %d %d %d" % (grid.columns, grid.rows, grid.in_a_row, grid.steal)
    top, steals_at = slice(grid.placings), 1 if grid.steal else -1
    past, told = b"", 0

    def write(plain: PlainBoard) -> bytes:
        nonlocal past, told
        cells = plain.cells.tobytes()[_LOW_BYTES].translate(_MARKS)
        for move in plain.moves[told:]:
            past += _SPACED[move]
            told += 1
        legal = _free(cells[top]) if told != steals_at else listed(plain.get_move_list()).encode()
        return b"%b %b %b %d%b" % (legal, size, cells, told, past)

    return Wording(write, _read)


@lru_cache(maxsize=2**15)
def _free(top: bytes) -> bytes:
    return listed([move for move, cell in enumerate(top) if cell == _MARKS[0]]).encode()


@lru_cache(maxsize=256)
def _read(line: bytes) -> int:
    return read_number(first_word(line))
