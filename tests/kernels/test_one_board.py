"""The forms of the rules that searches use, against plain grids."""

import random

import numba
import numpy as np
import pytest
from reference_boards import Grid

from playout.kernels.games.boards.bitboards import cell_of, stones_from, winning_cells
from playout.kernels.games.boards.board import TIC_TAC_TOE, Board
from playout.kernels.games.boards.one_board import cell_of_known, is_in_line, move_at, threats


def bitboard(board, grid, *players):
    cells = (cell for row in grid.cells for cell in row)
    return sum((cell in players) << bit for cell, bit in zip(cells, board.cell_bits, strict=True))


def answers(board, own, occupied, turn, bits):
    own, occupied = stones_from(board, own), stones_from(board, occupied)
    move = move_at(board, occupied, turn, bits)
    same = threats(board, own, occupied) == winning_cells(board, own, occupied)
    same &= cell_of_known(board, occupied, move) == cell_of(board, occupied, move)
    return is_in_line(board, own), move, same


compiled = numba.njit(answers)


@pytest.mark.parametrize(
    "board",
    [
        TIC_TAC_TOE,
        *(Board(*sizes, gravity=True) for sizes in [(7, 6, 4), (8, 7, 5), (7, 3, 3), (8, 3, 4)]),
        *(Board(*sizes, gravity=True) for sizes in [(9, 1, 2), (1, 40, 33), (10, 7, 4)]),
    ],
    ids=lambda board: f"{board.columns}x{board.rows}",
)
def test_they_find_lines_threats_and_moves_as_the_plain_rules_do(board):
    chance = random.Random(0)
    for _ in range(40):
        grid, turn = Grid(board.columns, board.rows, board.in_a_row, board.gravity), 0
        while grid.winner is None:
            legal, mover = grid.legal(), grid.mover
            occupied, turn = bitboard(board, grid, 1, 2), turn + 1
            bits = chance.choice([0, 2**32 - 1, *(chance.getrandbits(32) for _ in range(6))])
            grid.play(move := legal[bits * len(legal) >> 32])
            stones = bitboard(board, grid, mover), occupied
            expected = grid.winner == mover, move, True
            assert answers(board, *stones, turn, bits) == expected
            if board.width <= 64:
                assert compiled(board, *map(np.uint64, stones), turn, bits) == expected
